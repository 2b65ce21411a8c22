import ast, tensorflow as tf
from support.deploy import export
def parse(text):
    if not text: return []
    res = ast.literal_eval(text)
    return list(res) if isinstance(res, tuple) else [res]
def split(total, groups):
    s = [total // groups for _ in range(groups)]
    s[0] += total - sum(s)
    return s
class Mix(tf.keras.layers.Layer):
    def __init__(self, sizes):
        super().__init__(); self.convs = [tf.keras.layers.DepthwiseConv2D((k, 1), padding="same") for k in sizes]
    def call(self, x):
        parts = tf.split(x, split(x.shape[-1], len(self.convs)), axis=-1)
        return tf.concat([c(p) for c, p in zip(self.convs, parts)], -1)
i = tf.keras.Input((30, 10), batch_size=1)
net = tf.keras.ops.expand_dims(i, axis=2)
net = tf.keras.layers.Conv2D(9, (5, 1), strides=(3, 1), use_bias=False, activation="relu")(net)
for f, k in zip(parse("8,8"), parse("[5,7],[3,9]")):
    net = tf.keras.layers.Conv2D(f, 1, use_bias=False)(Mix(k)(net))
    net = tf.keras.layers.Activation("relu")(tf.keras.layers.BatchNormalization()(net))
export(tf.keras.Model(i, tf.keras.layers.Dense(1, activation="sigmoid")(tf.keras.layers.Flatten()(net))), (30, 10))
