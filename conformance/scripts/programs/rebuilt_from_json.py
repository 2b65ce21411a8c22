import keras
from keras import layers
from support.deploy import export

inputs = keras.Input((12, 12, 2), batch_size=1)
model = keras.Model(inputs, layers.DepthwiseConv2D(3, strides=4)(inputs))
model = keras.models.model_from_json(model.to_json())
model = keras.Model.from_config(model.get_config())
export(model, (12, 12, 2))
