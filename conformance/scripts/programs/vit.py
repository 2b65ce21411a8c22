import keras
import numpy as np
import tensorflow as tf
from keras import layers


class Tokens(layers.Layer):
    def __init__(self, n, d):
        super().__init__()
        self.n = n
        self.cls = self.add_weight(shape=(1, 1, d), initializer="random_normal")
        self.pos = layers.Embedding(n + 1, d)

    def call(self, x):
        cls = tf.tile(self.cls, [tf.shape(x)[0], 1, 1])
        return tf.concat([cls, x], 1) + self.pos(tf.range(self.n + 1))


class Patches(layers.Layer):
    def call(self, x):
        p = tf.nn.space_to_depth(x, 4)
        return tf.reshape(p, [tf.shape(x)[0], -1, p.shape[-1]])


i = keras.Input((16, 16, 1), batch_size=1)
x = Tokens(16, 8)(layers.Dense(8)(Patches()(i)))
y = layers.LayerNormalization()(x)
x = x + layers.MultiHeadAttention(2, 4)(y, y)
model = keras.Model(i, layers.Dense(3)(x[:, 0]))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 16, 16, 1).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
