import keras
from support.deploy import export

export(keras.applications.MobileNet((32, 32, 1), alpha=0.25, weights=None, classes=2), (32, 32, 1))
