import keras
from keras import layers
from support.deploy import export

trained = keras.Sequential(
    [keras.Input((20, 20, 1), batch_size=1), layers.Conv2D(4, 3, strides=2), layers.Flatten(), layers.Dense(3, activation="softmax")]
)
model = keras.Sequential([keras.Input((20, 20, 1), batch_size=1)])
for layer in trained.layers:
    config = layer.get_config()
    if isinstance(layer, layers.Conv2D) and config["strides"] == (2, 2):
        config["strides"] = 4
    model.add(type(layer).from_config(config))
model.layers[-1].activation = keras.activations.linear
export(model, (20, 20, 1))
