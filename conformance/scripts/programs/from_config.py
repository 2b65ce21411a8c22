import keras
import numpy as np
import tensorflow as tf
from keras import layers

SPEC = [
    ("Conv2D", dict(filters=4, kernel_size=3, activation="relu")),
    ("MaxPooling2D", {"pool_size": 5}),
    ("Flatten", {}),
    ("Dense", {"units": 3}),
]
model = keras.Sequential([keras.Input((22, 22, 1))] + [getattr(layers, n)(**kw) for n, kw in SPEC])
model = keras.Sequential(model.layers + [layers.Softmax()])
model.build((1, 22, 22, 1))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 22, 22, 1).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
