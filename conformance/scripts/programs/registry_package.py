import keras
from support import blocks, deploy
from support.sizes import *

inputs = keras.Input(IMAGE, batch_size=1)
x = inputs
for kind, stride in (("plain", 2), ("separable", 4)):
    x = blocks.BUILDERS[kind](x, stride=stride)
deploy.export(keras.Model(inputs, keras.layers.GlobalMaxPooling2D()(x)), IMAGE)
