import keras
import numpy as np
import tensorflow as tf
from keras import layers

i = keras.Input((64, 2))
x = layers.Conv1D(8, 1)(i)
skips = []
for d in (2**k for k in range(3)):
    t = layers.Conv1D(8, 2, padding="causal", dilation_rate=d, activation="tanh")(x)
    s = layers.Conv1D(8, 2, padding="causal", dilation_rate=d, activation="sigmoid")(x)
    z = layers.Conv1D(8, 1)(layers.multiply([t, s]))
    skips += [z]
    x = layers.add([x, z])
x = layers.Activation("relu")(layers.add(skips))
model = keras.Model(i, layers.Conv1D(4, 1, activation="softmax")(x))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 64, 2).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
