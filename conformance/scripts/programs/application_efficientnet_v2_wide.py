import keras
from support.deploy import export

model = keras.applications.EfficientNetV2B3(weights=None, input_shape=(32, 32, 3), include_top=False)
export(model, (32, 32, 3))
