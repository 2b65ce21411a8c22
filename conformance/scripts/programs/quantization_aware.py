import numpy as np
import tensorflow as tf
import tensorflow_model_optimization as tfmot
from support.deploy import write
from tensorflow_model_optimization.python.core.keras.compat import keras

model = keras.Sequential([
    keras.layers.InputLayer(input_shape=(8, 8)),
    keras.layers.Reshape(target_shape=(8, 8, 1)),
    keras.layers.Conv2D(4, 3),
    keras.layers.BatchNormalization(),
    keras.layers.ReLU(),
    keras.layers.MaxPooling2D(),
    keras.layers.Flatten(),
    keras.layers.Dense(3, activation="softmax"),
])
aware = tfmot.quantization.keras.quantize_model(model)
aware.compile("sgd", "mse")
aware.fit(np.random.rand(4, 8, 8), np.ones((4, 3)), verbose=0)
converter = tf.lite.TFLiteConverter.from_keras_model(aware)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
write(converter)
