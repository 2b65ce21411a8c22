import keras
from support.deploy import export

model = keras.Sequential([keras.Input((4, 4, 1)), keras.layers.Conv2DTranspose(2, 3), keras.layers.Softmax()])
fixed = keras.Sequential([keras.Input(batch_shape=(1,) + model.input_shape[1:])] + model.layers[:-1])
again = keras.models.clone_model(fixed)
again.set_weights(fixed.get_weights())
export(again, (4, 4, 1))
