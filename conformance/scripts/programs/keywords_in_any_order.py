import tensorflow as tf
from support.deploy import write

kernel = tf.random.normal((3, 3, 2, 4))


@tf.function(input_signature=[tf.TensorSpec((1, 16, 16, 2))])
def run(x):
    y = tf.nn.conv2d(filters=kernel, padding="SAME", strides=1, input=x)
    y = tf.nn.max_pool(ksize=4, strides=4, padding="VALID", input=y)
    y = tf.concat(axis=-1, values=[y, tf.multiply(y=y, x=y)])
    return tf.reshape(shape=(1, -1), tensor=y)


write(tf.lite.TFLiteConverter.from_concrete_functions([run.get_concrete_function()], run), (16, 16, 2))
