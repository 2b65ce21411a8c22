import keras, tensorflow as tf
from keras import layers
from support.deploy import export
class Reflect(layers.Layer):
    def __init__(self, padding=(1, 1)):
        super().__init__(); self.padding = tuple(padding)
    def call(self, x):
        w, h = self.padding
        return tf.pad(x, [[0, 0], [h, h], [w, w], [0, 0]], mode="REFLECT")
class Like(layers.Layer):
    def call(self, inputs):
        x, ref = inputs
        return tf.image.resize(x, ref.shape[1:3], method="nearest")
i = keras.Input((24, 32, 3), batch_size=1)
a = layers.PReLU(shared_axes=[1, 2])(layers.Conv2D(4, 3)(Reflect()(i)))
b = layers.Conv2D(4, 3, 3, activation="hard_swish")(a)
y = layers.Conv2D(1, 3, activation="sigmoid")(Reflect()(a + Like()([b, a])))
export(keras.Model(i, layers.Lambda(lambda d: 1. / (10 * d + .01))(y)), (24, 32, 3))
