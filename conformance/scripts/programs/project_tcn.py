from dataclasses import dataclass, field
import keras
from keras import layers
from support.deploy import export
@dataclass(frozen=True)
class Cfg:
    steps: int = 64
    channels: int = 3
    filters: tuple = (8, 8, 16)
    @property
    def shape(self): return self.steps, self.channels
def block(x, f, d):
    y = x
    for _ in range(2):
        y = layers.Conv1D(f, 3, padding="causal", dilation_rate=d)(y)
        y = layers.LayerNormalization()(y)
        y = layers.SpatialDropout1D(.1)(layers.Activation("gelu")(y))
    if x.shape[-1] != f:
        x = layers.Conv1D(f, 1)(x)
    return layers.add([x, y])
cfg = Cfg()
x = i = keras.Input(cfg.shape, batch_size=1)
for n, f in enumerate(cfg.filters):
    x = block(x, f, 1 << n)
export(keras.Model(i, layers.Dense(1)(x[:, -1, :])), cfg.shape)
