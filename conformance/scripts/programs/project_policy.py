import tensorflow as tf, numpy as np
from support.deploy import write
class Linear(tf.Module):
    def __init__(self, i, o):
        self.w = tf.Variable(tf.random.normal([i, o]) * np.sqrt(2 / i)); self.b = tf.Variable(tf.random.normal([o]))
    def __call__(self, x): return x @ self.w + self.b
class Policy(tf.Module):
    def __init__(self, sizes, limit):
        self.layers = [Linear(a, b) for a, b in zip(sizes, sizes[1:])]; self.limit = limit
    @tf.function
    def __call__(self, obs):
        *hidden, last = self.layers
        obs = tf.clip_by_value(obs, -5., 5.)
        for l in hidden: obs = tf.nn.elu(l(obs))
        return self.limit * tf.tanh(last(obs))
p = Policy([12, 16, 16, 4], 2.0)
tf.saved_model.save(p, "p", signatures=p.__call__.get_concrete_function(tf.TensorSpec([1, 12])))
write(tf.lite.TFLiteConverter.from_saved_model("p"), (12,), integer_ends=False)
