import keras
import numpy as np
from support.deploy import export

model = keras.Sequential([keras.layers.Conv2D(2, 3), keras.layers.Flatten(), keras.layers.Dense(1)])
model.compile("sgd", "mse")
model.fit(np.ones((8, 6, 6, 1)), np.zeros(8), batch_size=4, verbose=0)
export(model)
