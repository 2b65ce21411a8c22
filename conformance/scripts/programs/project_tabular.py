import keras, numpy as np
from keras import layers
from support.deploy import export
X = np.random.rand(64, 11).astype("float32")
split = int(0.8 * len(X))
train, test = X[:split], X[split:]
norm = layers.Normalization(); norm.adapt(train)
model = keras.Sequential([keras.Input(train.shape[1:]), norm])
for units in np.linspace(32, 8, 3, dtype=int):
    model.add(layers.Dense(int(units))); model.add(layers.LeakyReLU(negative_slope=.1))
model.add(layers.Dense(train.shape[-1], activation="softplus"))
export(model, (11,))
