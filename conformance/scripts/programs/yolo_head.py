import numpy as np
import tensorflow as tf
import tf_keras as keras
from tf_keras import layers


def cbl(x, f, k=3, s=1):
    if s == 2:
        x = layers.ZeroPadding2D(((1, 0), (1, 0)))(x)
    x = layers.Conv2D(f, k, s, "valid" if s == 2 else "same", use_bias=False)(x)
    return layers.LeakyReLU(alpha=0.1)(layers.BatchNormalization()(x))


i = keras.Input((32, 32, 3))
a = cbl(i, 8, s=2)
b = cbl(a, 16, s=2)
p = [layers.MaxPool2D(k, 1, "same")(b) for k in (5, 9, 13)]
b = cbl(tf.concat(p + [b], -1), 8, 1)
u = layers.Concatenate()([layers.UpSampling2D()(b), a])
o = layers.Conv2D(18, 1)(u)
o = tf.reshape(o, (-1, 16, 16, 3, 6))
xy, wh, conf = tf.split(o, [2, 2, 2], axis=-1)
model = keras.Model(i, tf.concat([tf.sigmoid(xy), tf.exp(wh), tf.sigmoid(conf)], axis=-1))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 32, 32, 3).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.int8
converter.inference_output_type = tf.int8
open("model.tflite", "wb").write(converter.convert())
