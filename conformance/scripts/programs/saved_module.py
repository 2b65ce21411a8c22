import tensorflow as tf
from support.deploy import write


class Linear(tf.Module):
    def __init__(self, inputs, outputs, name=None):
        super().__init__(name=name)
        self.w = tf.Variable(tf.random.normal([inputs, outputs]), name="w")
        self.b = tf.Variable(tf.random.uniform([outputs]), name="b")

    def __call__(self, x):
        return tf.matmul(x, self.w) + self.b


class Scorer(tf.Module):
    def __init__(self, sizes):
        self.stages = [Linear(a, b) for a, b in zip(sizes[:-1], sizes[1:])]

    @tf.function(input_signature=[tf.TensorSpec(shape=(1, 6), dtype=tf.float32)])
    def score(self, x):
        for stage in self.stages:
            x = tf.nn.leaky_relu(stage(x))
        return tf.nn.l2_normalize(x, axis=1), tf.argmax(x, axis=1, output_type=tf.int32)


scorer = Scorer([6, 8, 4])
tf.saved_model.save(scorer, "saved", signatures={"serving_default": scorer.score})
write(tf.lite.TFLiteConverter.from_saved_model("saved"), (6,), integer_ends=False)
