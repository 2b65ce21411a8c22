import tensorflow as tf
import tf_keras as keras
from support.deploy import write

model = keras.Sequential([keras.Input((6, 6, 1)), keras.layers.Conv2DTranspose(2, 3)])
model.save("saved")
loaded = tf.saved_model.load("saved")
concrete = loaded.signatures[tf.saved_model.DEFAULT_SERVING_SIGNATURE_DEF_KEY]
concrete.inputs[0].set_shape([1, 6, 6, 1])
write(tf.lite.TFLiteConverter.from_concrete_functions([concrete]), (6, 6, 1))
