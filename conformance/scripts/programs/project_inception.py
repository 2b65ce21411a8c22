import functools, keras
from keras import layers
from support.deploy import export
conv = functools.partial(layers.Conv2D, padding="same", activation="relu")
def compose(*fs): return functools.reduce(lambda f, g: lambda *a, **k: g(f(*a, **k)), fs)
def module(x, n):
    towers = {"a": compose(conv(n, 1)), "b": compose(conv(n, 1), conv(n, (1, 7)), conv(n, (7, 1))), "c": compose(layers.AveragePooling2D(9, 1, "same"), conv(n, 1))}
    return layers.Concatenate()([t(x) for _, t in sorted(towers.items())])
i = keras.Input((24, 24, 3))
x = module(layers.ZeroPadding2D(((1, 0), (1, 0)))(layers.Rescaling(1 / 127.5, -1)(i)), 4)
export(keras.Model(i, {"cls": layers.Dense(3)(layers.GlobalMaxPool2D()(x)), "box": layers.Dense(4, "sigmoid")(layers.GlobalAvgPool2D()(x))}), (24, 24, 3))
