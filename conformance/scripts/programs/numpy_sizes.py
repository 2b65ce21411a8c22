import keras
import numpy as np
from keras import layers
from support.deploy import export

x = inputs = keras.Input((32, 2))
for rate, width in zip((2 ** np.arange(3)).tolist(), np.array([2, 3, 4]) * 2):
    x = layers.Conv1D(int(width), 2, dilation_rate=rate, padding="causal", activation="relu")(x)
export(keras.Model(inputs, x), (32, 2))
