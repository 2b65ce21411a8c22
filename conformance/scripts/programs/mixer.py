import keras
import numpy as np
import tensorflow as tf
from keras import layers

i = keras.Input((16, 16, 3))
x = layers.Conv2D(12, 4, 4)(i)
x = layers.Reshape((16, 12))(x)
for _ in range(2):
    y = layers.Permute((2, 1))(layers.LayerNormalization()(x))
    y = layers.Dense(16)(layers.Dense(8, activation="gelu")(y))
    x = layers.Add()([x, layers.Permute((2, 1))(y)])
model = keras.Model(i, layers.Dense(5, activation="softmax")(layers.GlobalAveragePooling1D()(x)))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 16, 16, 3).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
