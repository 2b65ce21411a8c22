import tf_keras as keras
from support.deploy import export

base = keras.applications.efficientnet.EfficientNetB1(include_top=False, weights=None, input_shape=(64, 64, 3))
inputs = keras.Input((64, 64, 3), batch_size=1)
export(keras.Model(inputs, keras.Model(base.input, base.get_layer("block3a_activation").output)(inputs)), (64, 64, 3))
