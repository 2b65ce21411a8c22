import numpy as np
import tensorflow as tf
from keras import Sequential, layers

model = Sequential([layers.Input((8, 8, 1)), layers.Conv2DTranspose(2, 2, 2)])
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: [[np.random.rand(1, 8, 8, 1).astype("float32")]]
converter.inference_input_type = converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
