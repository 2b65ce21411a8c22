import keras
from support.deploy import export

NAME = "net"
model = keras.Sequential([keras.layers.Conv2D(2, 3, input_shape=(8, 8, 1)), keras.layers.Flatten()])
model.save(f"{NAME}.keras")
export(keras.models.load_model(NAME + ".keras", compile=False), (8, 8, 1))
