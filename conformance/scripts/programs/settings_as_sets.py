import keras
import numpy as np
import tensorflow as tf

model = keras.Sequential([keras.Input((8,), batch_size=1), keras.layers.Dense(4, activation="elu")])
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations.add(tf.lite.Optimize.DEFAULT)
converter.representative_dataset = lambda: ([np.random.rand(1, 8).astype("float32")] for _ in range(3))
converter.target_spec.supported_ops = {tf.lite.OpsSet.EXPERIMENTAL_TFLITE_BUILTINS_ACTIVATIONS_INT16_WEIGHTS_INT8}
converter.target_spec.supported_ops.add(tf.lite.OpsSet.TFLITE_BUILTINS)
open("model.tflite", "wb").write(converter.convert())
