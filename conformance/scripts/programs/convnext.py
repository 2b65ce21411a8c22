import keras
import numpy as np
import tensorflow as tf
from keras import layers


class Scale(layers.Layer):
    def build(self, shape):
        self.gamma = self.add_weight(shape=(shape[-1],), initializer=keras.initializers.Constant(0.1))

    def call(self, x):
        return x * self.gamma


def block(x, d):
    y = layers.Conv2D(d, 7, padding="same", groups=d)(x)
    y = layers.LayerNormalization(epsilon=1e-6)(y)
    y = layers.Dense(4 * d)(y)
    y = layers.Activation("gelu")(y)
    y = layers.Dense(d)(y)
    return x + Scale()(y)


i = keras.Input(batch_shape=(1, 32, 32, 3))
x = layers.Conv2D(8, 4, strides=4)(i)
x = block(x, 8)
x = layers.GlobalAveragePooling2D()(x)
x = layers.LayerNormalization()(x)
model = keras.Model(i, layers.Dense(3)(x))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 32, 32, 3).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
