import keras
import numpy as np
import tensorflow as tf
from keras import layers


class Shuffle(layers.Layer):
    def __init__(self, r, **kw):
        super().__init__(**kw)
        self.r = r

    def call(self, x):
        return tf.clip_by_value(tf.nn.depth_to_space(x, self.r), 0.0, 1.0)


args = dict(activation="tanh", padding="same", kernel_initializer="orthogonal")
i = keras.Input((20, 20, 1))
x = layers.Conv2D(16, 5, **args)(i)
x = layers.Conv2D(9, 3, **args)(x)
model = keras.Model(i, Shuffle(3)(x))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 20, 20, 1).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.uint8
converter.inference_output_type = tf.uint8
open("model.tflite", "wb").write(converter.convert())
