import keras
from keras import layers
from support.deploy import export

full = keras.Sequential([
    keras.Input((16, 16, 1)),
    layers.Conv2D(4, 3, activation="tanh"),
    layers.AveragePooling2D(10, 1, "same", name="embedding"),
    layers.Flatten(),
    layers.Dense(2),
])
export(keras.Model(full.inputs, full.get_layer("embedding").output), (16, 16, 1))
