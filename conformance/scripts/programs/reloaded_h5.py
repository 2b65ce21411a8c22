import tf_keras as keras
from support.deploy import export

model = keras.Sequential([keras.layers.Dense(4, "tanh", batch_input_shape=(1, 5, 3)), keras.layers.Flatten()])
keras.models.save_model(model, "net.h5")
export(keras.models.load_model("net.h5"), (5, 3))
