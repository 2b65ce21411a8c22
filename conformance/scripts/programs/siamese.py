import keras
import tensorflow as tf
from keras import layers

tower = keras.Sequential(
    [
        keras.Input((14, 14, 1)),
        layers.Conv2D(4, 3, activation="tanh"),
        layers.AveragePooling2D(2),
        layers.Flatten(),
        layers.Dense(8),
        layers.UnitNormalization(),
    ]
)
a, b = keras.Input((14, 14, 1)), keras.Input((14, 14, 1))


def distance(pair):
    x, y = pair
    return keras.ops.sqrt(
        keras.ops.maximum(keras.ops.sum(keras.ops.square(x - y), axis=1, keepdims=True), keras.backend.epsilon())
    )


d = layers.Lambda(distance, output_shape=(1,))([tower(a), tower(b)])
model = keras.Model([a, b], layers.Dense(1, activation="sigmoid")(layers.BatchNormalization()(d)))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
open("model.tflite", "wb").write(converter.convert())
