import keras
import numpy as np
import tensorflow as tf
from keras import layers

import math


def divisible(v, d=4):
    return max(d, int(v + d / 2) // d * d)


def ghost(x, out):
    a = layers.Conv2D(math.ceil(out / 2), 1, activation="hard_silu")(x)
    b = layers.DepthwiseConv2D(3, padding="same")(a)
    b = layers.Activation(keras.activations.hard_sigmoid)(b)
    return layers.Concatenate()([a, b])[..., :out]


i = keras.Input((16, 16, 3))
x = layers.Rescaling(1 / 127.5, -1)(i)
x = ghost(x, divisible(9) - 1)
x = layers.ReLU(max_value=4)(x)
x = layers.ReLU(negative_slope=0.1)(layers.Conv2D(4, 1)(x))
model = keras.Model(i, layers.GlobalAvgPool2D()(x))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 16, 16, 3).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
