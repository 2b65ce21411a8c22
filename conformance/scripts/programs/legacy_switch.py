import numpy as np
import tensorflow as tf
import tf_keras as keras
from support.deploy import export
from tf_keras import backend as K


def hard_swish(x):
    return x * K.relu(x + 3.0, max_value=6.0) / 6.0


shape = (8, 8, 3) if K.image_data_format() == "channels_last" else (3, 8, 8)
inputs = keras.Input(shape)
x = tf.cast(inputs, tf.float32) / 255.0
x = keras.layers.Conv2D(8, 3, activation=hard_swish)(x)
x = tf.nn.depth_to_space(x, 2)
x = keras.layers.Lambda(lambda t: K.clip(t, 0.0, 255.0))(x)
x = keras.layers.Reshape((int(np.prod(K.int_shape(x)[1:])),))(x)
export(keras.Model(inputs, x), shape)
