import keras
import numpy as np
import tensorflow as tf
from support.deploy import write

converter = tf.lite.TFLiteConverter.from_keras_model(keras.Sequential([keras.Input((4,)), keras.layers.Dense(2)]))
converter.representative_dataset = lambda: [[np.ones((1, 4), "float32")]]
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
write(converter)
