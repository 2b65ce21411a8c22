import tensorflow as tf
from support.deploy import export
IMG = (96, 96)
base = tf.keras.applications.MobileNetV2(input_shape=IMG + (3,), alpha=0.35, include_top=False, weights=None)
base.trainable = False
for layer in base.layers[:100]:
    layer.trainable = False
aug = tf.keras.Sequential([tf.keras.layers.RandomFlip("horizontal"), tf.keras.layers.RandomRotation(0.2)])
inputs = tf.keras.Input(shape=IMG + (3,))
x = tf.keras.applications.mobilenet_v2.preprocess_input(aug(inputs))
x = tf.keras.layers.GlobalAveragePooling2D()(base(x, training=False))
model = tf.keras.Model(inputs, tf.keras.layers.Dense(1)(tf.keras.layers.Dropout(0.2)(x)))
export(model, (96, 96, 3))
