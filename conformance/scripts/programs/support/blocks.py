from keras import layers

from .sizes import WIDTH

BUILDERS = {}


def register(name):
    def decorate(builder):
        BUILDERS[name] = builder
        return builder

    return decorate


@register("plain")
def plain(x, stride=1):
    return layers.Conv2D(WIDTH, 3, strides=stride, padding="same", activation="relu")(x)


@register("separable")
def separable(x, stride=1):
    x = layers.DepthwiseConv2D(3, strides=stride, padding="same")(x)
    return layers.Conv2D(WIDTH * 2, 1, activation="elu")(x)
