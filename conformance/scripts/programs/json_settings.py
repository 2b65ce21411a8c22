import json
import os
from types import SimpleNamespace

import tf_keras as keras
from support.deploy import export

HERE = os.path.dirname(os.path.abspath(__file__))
cfg = SimpleNamespace(**json.load(open(os.path.join(HERE, "support/spotter.json"))))
model = keras.Sequential()
for i, filters in enumerate(cfg.filters):
    first = dict(input_shape=(cfg.window, cfg.channels)) if i == 0 else {}
    model.add(keras.layers.Conv1D(filters, 3, activation="relu", name=f"conv_{i:02d}", **first))
    model.add(keras.layers.MaxPooling1D(cfg.pool))
model.add(keras.layers.GlobalAveragePooling1D())
model.add(keras.layers.Dense(cfg.classes, "softmax"))
export(model, (cfg.window, cfg.channels))
