import numpy as np
import tensorflow as tf
import tf_keras as keras
from tf_keras import layers


class InstanceNorm(layers.Layer):
    def build(self, s):
        self.g = self.add_weight("g", (s[-1],), initializer="ones")
        self.b = self.add_weight("b", (s[-1],), initializer="zeros")

    def call(self, x):
        m, v = tf.nn.moments(x, axes=[1, 2], keepdims=True)
        return self.g * (x - m) * tf.math.rsqrt(v + 1e-5) + self.b


i = keras.Input((16, 16, 3))
x = layers.Lambda(lambda t: tf.pad(t, [[0, 0], [1, 1], [1, 1], [0, 0]], "REFLECT"))(i)
x = layers.Conv2D(8, 3)(x)
x = tf.nn.relu(InstanceNorm()(x))
x = layers.Conv2D(3, 3, padding="same")(x)
model = keras.Model(i, (tf.tanh(x) + 1) * 127.5)
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 16, 16, 3).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
