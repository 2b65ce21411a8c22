import keras
import tensorflow as tf
from keras import layers

u, m = keras.Input((1,), dtype="int32"), keras.Input((1,), dtype="int32")
a = layers.Flatten()(layers.Embedding(50, 8)(u))
b = layers.Flatten()(layers.Embedding(70, 8)(m))
d = layers.Dot(axes=1, normalize=True)([a, b])
h = layers.Dense(8, activation="relu")(layers.Concatenate()([a, b]))
model = keras.Model([u, m], layers.Dense(1, activation="sigmoid")(layers.Concatenate()([d, h])))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
open("model.tflite", "wb").write(converter.convert())
