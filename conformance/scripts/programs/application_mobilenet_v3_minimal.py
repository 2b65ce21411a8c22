import keras
from support.deploy import export

model = keras.applications.MobileNetV3Small((32, 32, 3), 0.35, minimalistic=True, include_top=False, weights=None)
export(model, (32, 32, 3))
