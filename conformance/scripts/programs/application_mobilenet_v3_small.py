import keras
from support.deploy import export

export(keras.applications.MobileNetV3Small((32, 32, 3), alpha=0.5, weights=None, classes=3), (32, 32, 3))
