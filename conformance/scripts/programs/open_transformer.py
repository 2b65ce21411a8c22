import keras
from keras import layers
from support.deploy import export

inputs = keras.Input((12, 4))
x = layers.LayerNormalization(epsilon=1e-6)(inputs)
x = layers.Dropout(0.1)(layers.MultiHeadAttention(key_dim=4, num_heads=2, dropout=0.1)(x, x)) + inputs
y = layers.Conv1D(8, 1, activation="relu")(layers.LayerNormalization()(x))
x = layers.Conv1D(inputs.shape[-1], 1)(y) + x
export(keras.Model(inputs, layers.Dense(2)(layers.GlobalAveragePooling1D()(x))), (12, 4))
