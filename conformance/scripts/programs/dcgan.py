import keras
import numpy as np
import tensorflow as tf
from keras import layers

model = keras.Sequential()
model.add(layers.Dense(4 * 4 * 8, use_bias=False, input_shape=(10,)))
model.add(layers.BatchNormalization())
model.add(layers.LeakyReLU())
model.add(layers.Reshape((4, 4, 8)))
assert model.output_shape == (None, 4, 4, 8)
model.add(layers.Conv2DTranspose(8, 5, strides=2, padding="same", use_bias=False))
model.add(layers.BatchNormalization())
model.add(layers.LeakyReLU())
model.add(layers.Conv2DTranspose(1, 5, strides=3, padding="same", activation="tanh"))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 10).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
