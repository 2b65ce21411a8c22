import keras
import numpy as np
from support.deploy import export

x = np.random.rand(40, 64).astype("float32").reshape(-1, 8, 8)[..., np.newaxis]
model = keras.Sequential([keras.layers.Conv2D(2, 3), keras.layers.Flatten(), keras.layers.Dense(1)])
model.compile("sgd", "mse")
model.fit(x, np.zeros(40), verbose=0)
export(model)
