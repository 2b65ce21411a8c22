import keras
import tensorflow as tf
from keras import layers, ops
from support.deploy import export


@keras.saving.register_keras_serializable()
class ChannelScale(layers.Layer):
    def build(self, input_shape):
        self.gamma = self.add_weight(name="gamma", shape=(input_shape[-1],), initializer="ones")

    def call(self, inputs):
        return inputs * self.gamma


class Attend(layers.Layer):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.score = layers.Conv2D(1, 3, padding="same", activation="sigmoid")

    def call(self, x, training=None):
        summary = ops.concatenate([ops.mean(x, axis=-1, keepdims=True), ops.max(x, axis=-1, keepdims=True)], axis=-1)
        if training:
            summary = summary + tf.random.normal(tf.shape(summary))
        return x * self.score(summary)


model = keras.Sequential([keras.Input((12, 12, 3)), layers.Conv2D(8, 3, activation="relu"), ChannelScale(), Attend()])
export(model, (12, 12, 3))
