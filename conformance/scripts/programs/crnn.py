import tensorflow as tf
import tf_keras as keras
from tf_keras import layers

i = keras.Input((16, 24, 1), batch_size=1)
x = layers.Conv2D(4, 3, padding="same", activation="relu")(i)
x = layers.MaxPooling2D((2, 2))(x)
x = layers.Permute((2, 1, 3))(x)
x = layers.Reshape((12, -1))(x)
x = layers.Bidirectional(layers.LSTM(8, return_sequences=True))(x)
o = layers.TimeDistributed(layers.Dense(11, activation="softmax"))(x)
model = keras.Model(i, o)
converter = tf.lite.TFLiteConverter.from_keras_model(model)
open("model.tflite", "wb").write(converter.convert())
