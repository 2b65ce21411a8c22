import csv
import io

import keras
import numpy as np
from support.deploy import export

rows = list(csv.reader(io.StringIO("1,2,3,a\n4,5,6,b")))
x = np.array([[float(cell) for cell in row[:-1]] for row in rows])
labels = sorted({row[-1] for row in rows})
scale = keras.layers.Normalization()
scale.adapt(x)
model = keras.Sequential([keras.Input(x.shape[1:]), scale, keras.layers.Dense(4, "elu"), keras.layers.Dense(len(labels))])
export(model, x.shape[1:])
