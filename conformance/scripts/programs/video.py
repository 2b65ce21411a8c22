import keras
import numpy as np
import tensorflow as tf
from keras import layers

frame = keras.Sequential([layers.Conv2D(4, 3, activation="relu"), layers.GlobalAveragePooling2D()])
model = keras.Sequential(
    [
        keras.Input((4, 12, 12, 1), batch_size=1),
        layers.TimeDistributed(frame),
        layers.Conv1D(6, 2, activation="relu"),
        layers.Flatten(),
        layers.Dense(2),
    ]
)
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 4, 12, 12, 1).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
