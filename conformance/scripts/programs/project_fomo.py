import tensorflow as tf
from tensorflow.keras.applications import MobileNetV2
from tensorflow.keras.layers import Conv2D, Softmax
from support.deploy import export
def build(shape, alpha, classes):
    net = MobileNetV2(input_shape=shape, weights=None, alpha=alpha, include_top=True)
    for layer in net.layers:
        if type(layer) == tf.keras.layers.BatchNormalization:
            layer.momentum = 0.9
    cut = net.get_layer("block_6_expand_relu")
    x = Conv2D(filters=32, kernel_size=1, strides=1, activation="relu", name="head")(cut.output)
    return tf.keras.Model(inputs=net.input, outputs=Conv2D(filters=classes, kernel_size=1, name="logits")(x))
m = build((96, 96, 1), 0.35, 3)
m = tf.keras.Model(m.input, Softmax()(m.layers[-1].output))
export(m, (96, 96, 1))
