import keras
import numpy as np
import tensorflow as tf
from keras import layers

from keras.constraints import max_norm

i = keras.Input((8, 64, 1))
x = layers.Conv2D(4, (1, 32), padding="same", use_bias=False)(i)
x = layers.BatchNormalization()(x)
x = layers.DepthwiseConv2D((8, 1), use_bias=False, depth_multiplier=2, depthwise_constraint=max_norm(1.0))(x)
x = layers.BatchNormalization()(x)
x = layers.Activation("elu")(x)
x = layers.AveragePooling2D((1, 4))(x)
x = layers.SpatialDropout2D(0.25)(x)
x = layers.SeparableConv2D(8, (1, 16), use_bias=False, padding="same")(x)
x = layers.BatchNormalization()(x)
x = layers.Activation("elu")(x)
x = layers.AveragePooling2D((1, 8))(x)
model = keras.Model(i, layers.Activation("softmax")(layers.Dense(4)(layers.Flatten()(x))))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 8, 64, 1).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
