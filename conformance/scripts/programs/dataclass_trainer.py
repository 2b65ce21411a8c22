import enum
from dataclasses import dataclass, field, replace

import keras
import numpy as np
from support.deploy import export


class Pooling(enum.Enum):
    MAX = enum.auto()
    AVERAGE = enum.auto()


@dataclass(frozen=True)
class Config:
    size: int = 24
    widths: list = field(default_factory=lambda: [4, 8])
    pooling: Pooling = Pooling.MAX

    @property
    def shape(self):
        return self.size, self.size, 1


class Trainer:
    POOLS = {Pooling.MAX: keras.layers.MaxPooling2D, Pooling.AVERAGE: keras.layers.AveragePooling2D}

    def __init__(self, config):
        self.config = config
        self.model = None

    @staticmethod
    def _head(x):
        return keras.layers.Dense(2)(keras.layers.Flatten()(x))

    def build(self):
        x = inputs = keras.Input(self.config.shape)
        for width in self.config.widths:
            x = keras.layers.Conv2D(width, 3, padding="same", activation="relu")(x)
            x = self.POOLS[self.config.pooling](pool_size=4 if self.config.pooling is Pooling.AVERAGE else 2)(x)
        self.model = keras.Model(inputs=inputs, outputs=self._head(x))
        return self

    def train(self):
        self.model.compile("adam", "mse")
        self.model.fit(np.zeros((2, *self.config.shape)), np.zeros((2, 2)), verbose=0)


trainer = Trainer(replace(Config(), size=32, pooling=Pooling.AVERAGE)).build()
trainer.train()
export(trainer.model, trainer.config.shape)
