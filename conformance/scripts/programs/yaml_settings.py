from pathlib import Path

import yaml
from support.deploy import export
from tensorflow.keras import Input, Sequential, layers

with open(Path(__file__).parent / "support" / "spotter.yaml") as file:
    config = yaml.safe_load(file)
shape = (config["input"]["frames"], config["input"]["bins"], 1)
model = Sequential([Input(shape), *[layers.Conv2D(**block) for block in config["model"]["blocks"]]])
model.add(layers.MaxPool2D(config["model"]["pool"]))
model.add(layers.Flatten())
model.add(layers.Dense(len(config["labels"])))
export(model, shape)
