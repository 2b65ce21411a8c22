import keras, tensorflow as tf
from keras import layers
from support.deploy import export
class VAE(keras.Model):
    def __init__(self, latent):
        super().__init__()
        i = keras.Input((28, 28, 1))
        h = layers.Flatten()(layers.Conv2D(4, 3, 2, "same", activation="relu")(i))
        self.encoder = keras.Model(i, [layers.Dense(latent, name=n)(h) for n in ("mean", "logvar")])
        self.decoder = keras.Sequential([layers.InputLayer((latent,)), layers.Dense(7 * 7 * 4, activation=tf.nn.relu), layers.Reshape((7, 7, 4))]
            + [layers.Conv2DTranspose(f, 3, 2, "same", activation=a) for f, a in ((4, "relu"), (1, None))])
    @tf.function(input_signature=[tf.TensorSpec([1, 28, 28, 1], tf.float32)])
    def score(self, x):
        mean, _ = self.encoder(x)
        return tf.reduce_mean(tf.square(tf.sigmoid(self.decoder(mean)) - x), axis=[1, 2, 3])
vae = VAE(4)
from support.deploy import write
write(tf.lite.TFLiteConverter.from_concrete_functions([vae.score.get_concrete_function()]))
