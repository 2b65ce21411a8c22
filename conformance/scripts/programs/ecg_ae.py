import keras
import numpy as np
import tensorflow as tf
from keras import layers

model = keras.Sequential(
    [
        layers.Input((48, 1)),
        layers.Conv1D(8, 7, 2, "same", activation="relu"),
        layers.Dropout(0.2),
        layers.AveragePooling1D(2),
        layers.UpSampling1D(2),
        layers.Conv1DTranspose(8, 7, 2, "same", activation="relu"),
        layers.Cropping1D((1, 1)),
        layers.ZeroPadding1D(1),
        layers.Conv1D(1, 7, padding="same"),
    ]
)
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 48, 1).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
