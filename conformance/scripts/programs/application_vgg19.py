import keras
from support.deploy import export

model = keras.applications.VGG19(weights=None, input_shape=(32, 32, 3), include_top=False, pooling="avg")
export(model, (32, 32, 3))
