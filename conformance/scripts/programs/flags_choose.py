import argparse

import keras
from keras import layers
from support.deploy import export

parser = argparse.ArgumentParser()
parser.add_argument("-a", "--architecture", choices=["dense", "conv", "gru"], default="conv")
parser.add_argument("--widths", type=int, nargs="+", default=[4, 6])
parser.add_argument("--no-norm", dest="norm", action="store_false")
args, _ = parser.parse_known_args()

model = keras.Sequential([keras.Input((32, 2))])
if args.architecture == "dense":
    model.add(layers.Flatten())
elif args.architecture == "conv":
    for width in args.widths:
        model.add(layers.SeparableConv1D(width, 5, strides=4, padding="same"))
        if args.norm:
            model.add(layers.BatchNormalization())
    model.add(layers.GlobalMaxPool1D())
else:
    model.add(layers.GRU(4, unroll=True))
model.add(layers.Dense(2))
export(model, (32, 2))
