import tensorflow as tf
from support.deploy import export


class Residual(tf.keras.layers.Layer):
    def __init__(self, filters, stride=1):
        super(Residual, self).__init__()
        self.body = tf.keras.Sequential([
            tf.keras.layers.Conv2D(filters, 3, stride, "same"),
            tf.keras.layers.BatchNormalization(),
            tf.keras.layers.ReLU(),
            tf.keras.layers.Conv2D(filters, 3, 1, "same"),
        ])
        self.skip = tf.keras.layers.Conv2D(filters, 1, stride) if stride > 1 else lambda x: x

    def call(self, x, training=False):
        y = self.body(x, training=training)
        y += self.skip(x)
        return tf.nn.relu(y)


class Net(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.stem = tf.keras.layers.Conv2D(4, 3)
        self.blocks = [Residual(4), Residual(8, 2)]
        self.flat, self.out = tf.keras.layers.Flatten(), tf.keras.layers.Dense(3)

    def call(self, x):
        x = self.stem(x)
        for block in self.blocks:
            x = block(x)
        return tf.nn.softmax(self.out(self.flat(x)))


net = Net()
net(tf.random.normal([1, 10, 10, 1]))
export(net, (10, 10, 1))
