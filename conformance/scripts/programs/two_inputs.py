import keras
from keras import layers
from support.deploy import export

inputs = {"image": keras.Input((8, 8, 1), name="image"), "extra": keras.Input((3,), name="extra")}
seen = layers.Flatten()(layers.Conv2D(2, 3, activation="relu")(inputs["image"]))
both = layers.concatenate([seen, layers.Dense(4, activation="relu")(inputs["extra"])])
outputs = {name: layers.Dense(n, activation=f, name=name)(both) for name, n, f in [("kind", 3, "softmax"), ("box", 4, None)]}
export(keras.Model(list(inputs.values()), outputs))
