import keras
from keras import layers as L
from support.deploy import export
class Down(L.Layer):
    def __init__(self, n, **kw):
        super().__init__(**kw)
        self.body = keras.Sequential([L.SeparableConv2D(n, 3, padding="same", use_bias=False), L.BatchNormalization(), L.ReLU(6.)])
        self.pool = L.MaxPool2D()
    def call(self, x):
        y = self.body(x)
        return self.pool(y), y
class UNet(keras.Model):
    def __init__(self, widths=(4, 8)):
        super().__init__()
        self.downs = [Down(w) for w in widths]
        self.ups = [(L.UpSampling2D(interpolation="bilinear"), L.Conv2D(w, 3, padding="same", activation="relu")) for w in widths[::-1]]
        self.head = L.Conv2D(1, 1, activation="sigmoid")
    def call(self, x, training=None):
        skips = []
        for d in self.downs:
            x, s = d(x)
            skips.append(s)
        for up, conv in self.ups:
            x = conv(keras.ops.concatenate([up(x), skips.pop()], axis=-1))
        return self.head(x)
    def graph(self):
        i = keras.Input((32, 32, 3), batch_size=1)
        return keras.Model(i, self.call(i))
export(UNet().graph(), (32, 32, 3))
