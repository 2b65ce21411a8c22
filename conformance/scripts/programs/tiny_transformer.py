import keras
import tensorflow as tf
from keras import layers
from support.deploy import export


class Positions(layers.Layer):
    def __init__(self, length, width):
        super().__init__()
        self.length, self.table = length, layers.Embedding(length, width)

    def call(self, x):
        return x + self.table(tf.range(start=0, limit=self.length, delta=1))


class Block(layers.Layer):
    def __init__(self, width):
        super().__init__()
        self.attend = layers.MultiHeadAttention(num_heads=2, key_dim=width // 2)
        self.feed = keras.Sequential([layers.Dense(2 * width, activation="gelu"), layers.Dense(width)])
        self.norms = [layers.LayerNormalization(epsilon=1e-6) for _ in range(2)]

    def call(self, x):
        x = self.norms[0](x + self.attend(query=x, value=x, key=x))
        return self.norms[1](x + self.feed(x))


image = keras.Input((16, 16, 1), batch_size=1)
x = layers.Reshape((-1, 8))(layers.Conv2D(8, 4, strides=4)(image))
x = Block(8)(Positions(16, 8)(x))
export(keras.Model(image, layers.Dense(2)(x[:, 0])), (16, 16, 1))
