import keras
import tensorflow as tf
from support.deploy import export


class Heads(keras.layers.Layer):
    def __init__(self, width, heads):
        super().__init__()
        self.heads, self.depth = heads, width // heads
        self.projections = {name: keras.layers.Dense(width) for name in "qkv"}

    def separate(self, x, batch):
        return tf.transpose(tf.reshape(x, (batch, -1, self.heads, self.depth)), perm=[0, 2, 1, 3])

    def call(self, inputs):
        batch = tf.shape(inputs)[0]
        q, k, v = (self.separate(dense(inputs), batch) for dense in self.projections.values())
        scores = tf.matmul(q, k, transpose_b=True) / tf.math.sqrt(tf.cast(self.depth, tf.float32))
        mixed = tf.transpose(tf.matmul(tf.nn.softmax(scores, axis=-1), v), perm=[0, 2, 1, 3])
        return tf.reshape(mixed, (batch, -1, self.heads * self.depth))


export(keras.Sequential([keras.Input((5, 8), batch_size=1), Heads(8, 2)]), (5, 8))
