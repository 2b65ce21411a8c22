import keras
from keras import layers
from support.deploy import export

inputs = keras.Input((8, 8, 3))
features = [layers.Conv2D(4, 3, padding="same")(inputs)]
while len(features) < 4:
    x = layers.concatenate(features) if len(features) > 1 else features[0]
    x = layers.Activation("relu")(layers.BatchNormalization()(x))
    features.append(layers.Conv2D(4, 3, padding="same")(x))
export(keras.Model(inputs, layers.GlobalAveragePooling2D()(layers.concatenate(features))), (8, 8, 3))
