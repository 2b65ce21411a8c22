import keras
from keras import layers
from support.deploy import export

x = inputs = keras.Input((16, 16, 1))
skips = []
for width in 2, 4:
    skips += [layers.Conv2D(width, 3, padding="same", activation="relu")(x)]
    x = layers.MaxPooling2D()(skips[-1])
while skips:
    x = layers.Concatenate()([layers.UpSampling2D()(x), skips.pop()])
    x = layers.Conv2D(4, 3, padding="same", activation="relu")(x)
export(keras.Model(inputs, layers.Conv2D(1, 1, activation="sigmoid")(x)), (16, 16, 1))
