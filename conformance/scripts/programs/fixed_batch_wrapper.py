import keras
from keras import layers
from support.deploy import export

encoder = keras.Sequential([keras.Input((8, 8, 1)), layers.Conv2D(4, 3, dilation_rate=2), layers.Flatten()])
features = keras.Input(encoder.output_shape[1:])
head = keras.Model(features, layers.Dense(3)(features))
fixed = keras.Input(batch_shape=(1, 8, 8, 1))
export(keras.Model(fixed, layers.Softmax()(head(encoder(fixed)))), (8, 8, 1))
