import keras
import tensorflow as tf
from keras import layers

i = keras.Input((20,), dtype="int32")
e = layers.Embedding(100, 8, mask_zero=True)(i)
e = layers.SpatialDropout1D(0.1)(e)
x = layers.Concatenate()([layers.GlobalMaxPool1D()(layers.Conv1D(4, k, activation="relu")(e)) for k in (2, 3, 4)])
model = keras.Model(i, layers.Dense(1, activation="sigmoid")(x))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
open("model.tflite", "wb").write(converter.convert())
