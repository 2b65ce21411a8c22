import keras
from keras import layers
from support.deploy import export

inputs = keras.Input((8, 8, 1))
x = layers.Conv2D(4, 3, strides=2, padding="same", activation=layers.LeakyReLU(0.2))(inputs)
before = x.shape[1:]
code = layers.Dense(2)(layers.Flatten()(x))
x = layers.Dense(before[0] * before[1] * before[2], activation=keras.activations.get("relu"))(code)
x = layers.Conv2DTranspose(1, 3, strides=2, padding="same", activation="sigmoid")(layers.Reshape(before)(x))
export(keras.Model(inputs, [x, code]), (8, 8, 1))
