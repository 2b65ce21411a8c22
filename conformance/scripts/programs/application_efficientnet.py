import keras
from support.deploy import export

export(keras.applications.EfficientNetB0(weights=None, input_shape=(32, 32, 3), classes=2), (32, 32, 3))
