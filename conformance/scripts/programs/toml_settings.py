import pathlib
import tomllib

import keras
from support.deploy import export

text = pathlib.Path(__file__).with_name("support").joinpath("spotter.toml").read_text()
settings = tomllib.loads(text)["model"]
hidden = [keras.layers.Dense(n, activation=settings["activation"]) for n in settings["units"]]
export(keras.Sequential([keras.Input([settings["features"]])] + hidden + [keras.layers.Dense(1)]), (10,))
