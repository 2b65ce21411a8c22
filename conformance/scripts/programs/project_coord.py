import keras
from keras import layers, ops
from support.deploy import export
def coord(x, r=2):
    _, h, w, c = x.shape
    a = layers.AveragePooling2D((1, w))(x)
    b = layers.Permute((2, 1, 3))(layers.AveragePooling2D((h, 1))(x))
    y = layers.Conv2D(max(4, c // r), 1)(layers.Concatenate(axis=1)([a, b]))
    y = y * ops.relu6(y + 3) / 6
    a, b = ops.split(y, [h], axis=1)
    return x * layers.Conv2D(c, 1, activation="sigmoid")(a) * layers.Conv2D(c, 1, activation="sigmoid")(ops.transpose(b, (0, 2, 1, 3)))
i = keras.Input((12, 16, 3), batch_size=1)
export(keras.Model(i, coord(layers.Conv2D(8, 3, padding="same")(i))), (12, 16, 3))
