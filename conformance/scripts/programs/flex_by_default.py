import keras
import tensorflow as tf
from support.deploy import write

model = keras.Sequential([keras.Input((4, 2)), keras.layers.LSTM(2)])
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS, tf.lite.OpsSet.SELECT_TF_OPS]
write(converter)
