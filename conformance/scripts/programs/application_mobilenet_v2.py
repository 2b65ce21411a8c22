import tensorflow as tf
from support.deploy import export
from tensorflow.keras.applications.mobilenet_v2 import MobileNetV2, preprocess_input

base = MobileNetV2(input_shape=(35, 35, 3), alpha=0.35, include_top=False, weights=None, pooling="avg")
inputs = tf.keras.Input((35, 35, 3))
export(tf.keras.Model(inputs, tf.keras.layers.Dense(2)(base(preprocess_input(inputs), training=False))), (35, 35, 3))
