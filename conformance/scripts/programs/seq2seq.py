import numpy as np
import tensorflow as tf
import tf_keras as keras
from tf_keras import layers

model = keras.Sequential(
    [
        layers.InputLayer(batch_input_shape=(1, 10, 3)),
        layers.LSTM(8),
        layers.RepeatVector(10),
        layers.LSTM(8, return_sequences=True),
        layers.TimeDistributed(layers.Dense(3)),
    ]
)
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 10, 3).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
