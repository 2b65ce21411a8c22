import math
from collections import namedtuple
from itertools import product

import tensorflow as tf
from support.deploy import export

L = tf.keras.layers
Stage = namedtuple("Stage", ["expand", "width", "stride", "squeeze"])
STAGES = (Stage(1, 8, 1, False), Stage(expand=2, width=8, stride=1, squeeze=True), Stage(2, 12, 2, False))


def divisible(value, by=4):
    return max(by, int(math.ceil(value / by)) * by)


def bottleneck(x, stage, name):
    channels = tf.keras.backend.int_shape(x)[-1]
    y = L.Conv2D(divisible(channels * stage.expand), 1, use_bias=False, name=name + "_expand")(x)
    y = L.Activation(tf.nn.relu6)(L.BatchNormalization(momentum=0.9)(y))
    if stage.stride == 2:
        y = L.ZeroPadding2D(((0, 1), (0, 1)))(y)
    y = L.DepthwiseConv2D(3, stage.stride, "same" if stage.stride == 1 else "valid", name="%s_depthwise" % name)(y)
    if stage.squeeze:
        gate = L.Dense(y.shape[3], activation=tf.keras.activations.sigmoid)(L.GlobalAvgPool2D()(y))
        y = y * gate[:, tf.newaxis, tf.newaxis, :]
    y = L.Conv2D(stage.width, 1, kernel_regularizer=tf.keras.regularizers.l2(1e-4), name="{}_out".format(name))(y)
    return x + y if stage.stride == 1 and channels == stage.width else y


x = inputs = tf.keras.Input(shape=(16, 16, 3))
for index, (stage, _) in enumerate(product(STAGES, range(1))):
    x = bottleneck(x, stage, "block" + str(index))
export(tf.keras.Model(inputs, x), (16, 16, 3))
