import keras
import numpy as np
import tensorflow as tf
from keras import layers


def shuffle(x, groups):
    _, h, w, c = x.shape
    x = layers.Reshape((h, w, groups, c // groups))(x)
    x = layers.Permute((1, 2, 4, 3))(x)
    return layers.Reshape((h, w, c))(x)


def unit(x):
    a, b = keras.ops.split(x, 2, axis=-1)
    b = layers.Conv2D(8, 1, use_bias=False)(b)
    b = layers.BatchNormalization()(b)
    b = layers.ReLU()(b)
    b = layers.DepthwiseConv2D(3, padding="same")(b)
    return shuffle(layers.concatenate([a, b]), 2)


i = keras.Input((24, 24, 3), batch_size=1)
x = layers.Conv2D(16, 3, 2, "same")(i)
for _ in range(2):
    x = unit(x)
model = keras.Model(i, layers.Dense(4)(layers.GlobalMaxPool2D()(x)))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 24, 24, 3).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
