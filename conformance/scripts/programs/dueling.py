import keras
import numpy as np
import tensorflow as tf
from keras import layers


class Dueling(keras.Model):
    def __init__(self, n):
        super().__init__()
        self.body = [layers.Dense(u, activation="relu") for u in (16, 16)]
        self.v, self.a = layers.Dense(1), layers.Dense(n)

    def call(self, x, training=False):
        for l in self.body:
            x = l(x)
        a = self.a(x)
        return self.v(x) + (a - tf.reduce_mean(a, axis=1, keepdims=True))


model = Dueling(3)
model(np.zeros((1, 6), "float32"))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 6).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
