from functools import partial, reduce

from support.deploy import export
from tensorflow import keras
from tensorflow.keras.layers import *

Conv = partial(Conv2D, kernel_size=3, padding="same", use_bias=False)


def block(filters, *extra, **options):
    def apply(x):
        for layer in (Conv(filters, **options), BatchNormalization(), LeakyReLU(0.1), *extra):
            x = layer(x)
        return x

    return apply


stages = [block(4), block(8, MaxPool2D(), strides=2), block(8, UpSampling2D(interpolation="bilinear"))]
image = Input((16, 16, 3))
export(keras.Model(image, reduce(lambda x, stage: stage(x), stages, image)), (16, 16, 3))
