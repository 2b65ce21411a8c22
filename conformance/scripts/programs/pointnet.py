import keras
import numpy as np
import tensorflow as tf
from keras import layers


def conv_bn(x, f):
    return layers.Activation("relu")(layers.BatchNormalization(momentum=0.0)(layers.Conv1D(f, 1)(x)))


def tnet(inp, n):
    x = layers.GlobalMaxPooling1D()(conv_bn(inp, 8))
    x = layers.Dense(n * n, bias_initializer=keras.initializers.Constant(np.eye(n).flatten()))(x)
    return layers.Dot(axes=(2, 1))([inp, layers.Reshape((n, n))(x)])


i = keras.Input((32, 3))
x = conv_bn(tnet(i, 3), 16)
model = keras.Model(i, layers.Dense(4, activation="softmax")(layers.GlobalMaxPooling1D()(x)))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 32, 3).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
