import tensorflow as tf
import tf_keras
from support.deploy import export


class Autoencoder(tf_keras.Model):
    def __init__(self):
        super().__init__()
        self.encoder = tf_keras.Sequential([tf_keras.layers.Flatten(), tf_keras.layers.Dense(4, activation="relu")])
        self.decoder = tf_keras.Sequential([tf_keras.layers.Dense(36, "sigmoid"), tf_keras.layers.Reshape((6, 6))])

    def call(self, x):
        return tf.reduce_mean(tf.square(self.decoder(self.encoder(x)) - x), axis=[1, 2])


model = Autoencoder()
model(tf.ones((4, 6, 6)))
export(model, (6, 6))
