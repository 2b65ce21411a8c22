import keras
import tensorflow as tf
from support.deploy import write

model = keras.Sequential([keras.Input((4, 4, 2)), keras.layers.Conv2DTranspose(2, 3, 2), keras.layers.Flatten()])


@tf.function(input_signature=[tf.TensorSpec((1, *model.input_shape[1:]))])
def serve(x):
    return {"scores": model(x * 2.0 - 1.0, training=False)}


write(tf.lite.TFLiteConverter.from_concrete_functions([serve.get_concrete_function()]), (4, 4, 2))
