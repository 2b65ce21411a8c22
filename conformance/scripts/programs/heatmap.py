import numpy as np
import tensorflow as tf


class Peaks(tf.Module):
    def __init__(self):
        self.k = tf.Variable(tf.random.normal([3, 3, 3, 4]))

    @tf.function(input_signature=[tf.TensorSpec([1, 16, 16, 3])])
    def __call__(self, x):
        h = tf.sigmoid(tf.nn.conv2d(x, self.k, 1, "SAME"))
        m = tf.nn.max_pool2d(h, 3, 1, "SAME")
        h = h * tf.cast(tf.equal(h, m), tf.float32)
        s, idx = tf.math.top_k(tf.reshape(h, [1, -1]), k=5)
        y = idx // 64
        xx = (idx // 4) % 16
        return s, tf.stack([y, xx], axis=-1)


m = Peaks()
converter = tf.lite.TFLiteConverter.from_concrete_functions([m.__call__.get_concrete_function()], m)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 16, 16, 3).astype(np.float32)] for _ in range(4))
open("model.tflite", "wb").write(converter.convert())
