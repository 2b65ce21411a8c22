import keras
from keras import layers
from support.deploy import export


class Pointwise(layers.Conv2D):
    def __init__(self, filters, **kwargs):
        super().__init__(filters, kernel_size=1, **kwargs)


class Unit(keras.Sequential):
    def __init__(self, filters, activation="relu"):
        super().__init__([layers.DepthwiseConv2D(3), Pointwise(filters)])
        self.add(getattr(layers, "Activation")(activation))


class Net(keras.Model):
    def __init__(self, shape):
        inputs = layers.Input(shape)
        super().__init__(inputs=inputs, outputs=Unit(4, "elu")(Unit(4)(inputs)))


export(Net((8, 8, 2)), (8, 8, 2))
