import tensorflow as tf
from support.deploy import write
class Config:
    vocab, length, dim = 200, 16, 8
    heads = dim // 4
class Block(tf.keras.layers.Layer):
    def __init__(self, c):
        super().__init__()
        self.att = tf.keras.layers.MultiHeadAttention(num_heads=c.heads, key_dim=c.dim)
        self.ffn = tf.keras.Sequential([tf.keras.layers.Dense(2 * c.dim, activation="relu"), tf.keras.layers.Dense(c.dim)])
        self.n1, self.n2 = (tf.keras.layers.LayerNormalization(epsilon=1e-6) for _ in range(2))
    def call(self, x):
        x = self.n1(x + self.att(x, x))
        return self.n2(x + self.ffn(x))
class Embed(tf.keras.layers.Layer):
    def __init__(self, c):
        super().__init__(); self.t = tf.keras.layers.Embedding(c.vocab, c.dim); self.p = tf.keras.layers.Embedding(c.length, c.dim)
    def call(self, x):
        return self.t(x) + self.p(tf.range(start=0, limit=tf.shape(x)[-1], delta=1))
m = tf.keras.Sequential([tf.keras.Input((Config.length,), dtype="int32", batch_size=1), Embed(Config), Block(Config), tf.keras.layers.GlobalAveragePooling1D(), tf.keras.layers.Dense(2, activation="softmax")])
c = tf.lite.TFLiteConverter.from_keras_model(m); c.optimizations = [tf.lite.Optimize.DEFAULT]
write(c)
