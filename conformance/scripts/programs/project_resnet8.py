import keras
from keras.layers import Input, Dense, Activation, Flatten, BatchNormalization, Conv2D, AveragePooling2D
import numpy as np
from support.deploy import export
def layer(inputs, n=8, k=3, s=1, act="relu", bn=True, conv_first=True):
    conv = Conv2D(n, kernel_size=k, strides=s, padding="same", kernel_initializer="he_normal")
    x = conv(inputs) if conv_first else inputs
    if bn: x = BatchNormalization()(x)
    if act is not None: x = Activation(act)(x)
    return x if conv_first else conv(x)
def resnet(shape, depth):
    if (depth - 2) % 6 != 0: raise ValueError("depth")
    n, inputs = 8, Input(shape=shape)
    x = layer(inputs)
    for stack in range(3):
        for b in range(int((depth - 2) / 6)):
            s = 2 if stack > 0 and b == 0 else 1
            y = layer(layer(x, n, s=s), n, act=None)
            if s == 2: x = layer(x, n, 1, s, None, False)
            x = Activation("relu")(keras.layers.add([x, y]))
        n *= 2
    x = AveragePooling2D(pool_size=int(np.amin(x.shape[1:3])))(x)
    return keras.Model(inputs, Dense(10, activation="softmax")(Flatten()(x)))
export(resnet((48, 48, 3), 8), (48, 48, 3))
