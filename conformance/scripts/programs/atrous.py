import numpy as np
import tensorflow as tf

k1, k2 = tf.random.normal([3, 3, 2, 4]), tf.random.normal([2, 2, 2, 4])


@tf.function(input_signature=[tf.TensorSpec([1, 16, 16, 2])])
def net(x):
    x = tf.nn.leaky_relu(tf.nn.atrous_conv2d(x, k1, 2, "SAME"))
    x = tf.nn.local_response_normalization(x, 2)
    x = tf.nn.avg_pool(x, 2, 2, "VALID")
    return tf.nn.conv2d_transpose(x, k2, [1, 16, 16, 2], 2)


converter = tf.lite.TFLiteConverter.from_concrete_functions([net.get_concrete_function()], net)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 16, 16, 2).astype(np.float32)] for _ in range(4))
open("model.tflite", "wb").write(converter.convert())
