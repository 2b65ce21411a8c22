import keras, tensorflow as tf
from keras import layers
from support.deploy import export
BINS = 128 // 2 + 1
mag = keras.Input(batch_shape=(1, 1, BINS)); state = keras.Input(batch_shape=(1, 2, 8, 2))
x, hs, cs = mag, [], []
for i in range(2):
    x, h, c = layers.LSTM(8, return_sequences=True, unroll=True, return_state=True)(x, initial_state=[state[:, i, :, 0], state[:, i, :, 1]])
    hs.append(h); cs.append(c)
mask = layers.Activation("sigmoid")(layers.Dense(BINS)(x))
out = keras.ops.stack([keras.ops.stack(hs, axis=1), keras.ops.stack(cs, axis=1)], axis=-1)
export(keras.Model([mag, state], [mask, out]))
