import keras
import numpy as np
import tensorflow as tf
from keras import layers


class Glu(layers.Layer):
    def call(self, x):
        a, b = tf.split(x, 2, axis=-1)
        return a * tf.sigmoid(b)


i = keras.Input((20, 8), batch_size=1)
x = layers.RMSNormalization()(i)
x = Glu()(layers.Conv1D(16, 1)(x))
x = layers.DepthwiseConv1D(7, padding="same")(x)
x = layers.Activation("swish")(layers.BatchNormalization()(x))
x = layers.SeparableConv1D(8, 3, padding="same")(x)
x = layers.Attention()([x, i])
model = keras.Model(i, i + 0.5 * x)
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 20, 8).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
