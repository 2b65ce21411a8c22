import keras
from support.deploy import export

model = keras.Sequential([keras.layers.Conv2D(2, 3), keras.layers.Flatten(), keras.layers.Dense(1)])
model.build((1, 8, 8, 1))
export(model, (8, 8, 1))
