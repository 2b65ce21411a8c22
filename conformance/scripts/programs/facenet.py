import numpy as np
import tensorflow as tf
import tf_keras as keras
from tf_keras import layers

import tf_keras.backend as K

i = keras.Input((24, 24, 3))
x = layers.Lambda(lambda t: (t - 127.5) / 128.0)(i)
x = layers.Conv2D(8, 3, 2, "same")(x)
x = layers.PReLU(shared_axes=[1, 2])(x)
x = layers.DepthwiseConv2D(K.int_shape(x)[1:3])(x)
x = layers.Flatten()(layers.Conv2D(16, 1)(x))
model = keras.Model(i, layers.Lambda(lambda t: K.l2_normalize(t, axis=1))(x))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 24, 24, 3).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = tf.uint8
converter.inference_output_type = tf.uint8
open("model.tflite", "wb").write(converter.convert())
