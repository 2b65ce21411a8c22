import keras
import tensorflow as tf
from keras import layers
from support.deploy import export


class Pool(layers.Layer):
    def build(self, shape):
        self.w = self.add_weight(shape=(shape[-1], 1), initializer="random_normal")
        self.b = self.add_weight(shape=(shape[1], 1), initializer="zeros")
        super().build(shape)

    def call(self, x):
        scores = tf.nn.softmax(tf.tanh(tf.matmul(x, self.w) + self.b), axis=1)
        return tf.reduce_sum(x * scores, axis=1)


export(keras.Sequential([keras.Input((8, 2)), layers.Conv1D(4, 3, activation="relu"), Pool(), layers.Dense(2)]), (8, 2))
