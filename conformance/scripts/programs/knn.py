import numpy as np
import tensorflow as tf


class Knn(tf.Module):
    def __init__(self, n=10, d=6):
        super().__init__()
        self.c = tf.constant(np.random.randn(n, d), tf.float32)
        self.labels = tf.constant(np.arange(n) % 3, tf.int32)

    @tf.function
    def predict(self, x):
        d = tf.reduce_sum((x[:, tf.newaxis, :] - self.c) ** 2, axis=-1)
        best = tf.argmin(d, axis=1)
        return {"label": tf.one_hot(tf.gather(self.labels, best), 3), "d": tf.reduce_min(d, 1)}


m = Knn()
tf.saved_model.save(m, "sm", signatures=m.predict.get_concrete_function(tf.TensorSpec([1, 6], tf.float32)))
converter = tf.lite.TFLiteConverter.from_saved_model("sm")
open("model.tflite", "wb").write(converter.convert())
