import tf_keras as keras
from support.deploy import export

base = keras.applications.MobileNetV2((32, 32, 3), 0.35, include_top=False, weights=None)
for layer in base.layers[:-4]:
    layer.trainable = False
export(keras.Model(base.input, keras.layers.Conv2D(2, 1)(base.get_layer("block_6_expand_relu").output)), (32, 32, 3))
