import tensorflow as tf
import tf_keras as keras
from tf_keras import layers


def blaze(x, f, s=1):
    y = layers.Conv2D(f, 1)(layers.DepthwiseConv2D(5, s, "same")(x))
    if s == 2:
        x = layers.MaxPool2D()(x)
    extra = f - x.shape[-1]
    if extra:
        x = tf.pad(x, [[0, 0], [0, 0], [0, 0], [0, extra]])
    return layers.ReLU()(x + y)


i = keras.Input((32, 32, 3))
x = layers.Conv2D(8, 5, 2, "same", activation="relu")(i)
for spec in [(8,), (12, 2), (16,)]:
    x = blaze(x, *spec)
model = keras.Model(i, x)
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.target_spec.supported_types = [tf.float16]
open("model.tflite", "wb").write(converter.convert())
