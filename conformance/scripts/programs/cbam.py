import keras
import numpy as np
import tensorflow as tf
from keras import layers

from keras import ops


def cbam(x):
    c = x.shape[-1]
    mlp = keras.Sequential([layers.Dense(c // 2, activation="relu"), layers.Dense(c)])
    a = mlp(layers.GlobalAveragePooling2D()(x)) + mlp(layers.GlobalMaxPooling2D()(x))
    x = x * layers.Reshape((1, 1, c))(layers.Activation("sigmoid")(a))
    s = ops.concatenate([ops.mean(x, axis=-1, keepdims=True), ops.max(x, axis=-1, keepdims=True)], axis=-1)
    return x * layers.Conv2D(1, 7, padding="same", activation="sigmoid")(s)


i = keras.Input((16, 16, 3))
x = cbam(layers.Conv2D(8, 3, activation="relu")(i))
model = keras.Model(i, layers.Dense(2)(layers.Flatten()(x)))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 16, 16, 3).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
