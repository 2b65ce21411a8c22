import numpy as np
import tensorflow as tf
from support.deploy import write

random = np.random.RandomState(0)
weights = {name: tf.constant(random.randn(*shape).astype(np.float32)) for name, shape in dict(x=(3, 4), h=(4, 4)).items()}


@tf.function
def run(steps):
    hidden = tf.zeros((1, 4))
    for time in range(steps.shape[1]):
        hidden = tf.tanh(steps[:, time] @ weights["x"] + tf.matmul(hidden, weights["h"]))
    return hidden / tf.sqrt(tf.cast(tf.shape(hidden)[-1], tf.float32))


concrete = run.get_concrete_function(steps=tf.TensorSpec([1, 3, 3], "float32"))
write(tf.lite.TFLiteConverter.from_concrete_functions([concrete], run), (3, 3))
