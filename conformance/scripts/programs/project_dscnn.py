import argparse, math
import numpy as np, tensorflow as tf
from tensorflow.keras import layers, regularizers, Model
def prepare(label_count, args):
    samples = int(args.sample_rate * args.clip_ms / 1000)
    window = int(args.sample_rate * args.window_ms / 1000); stride = int(args.sample_rate * args.stride_ms / 1000)
    length = 0 if samples < window else 1 + int((samples - window) / stride)
    return {"spectrogram_length": length, "dct": args.dct, "label_count": label_count}
def get_model(args):
    s = prepare(12, args)
    shape = [s["spectrogram_length"], s["dct"], 1]
    reg = regularizers.l2(1e-4)
    inputs = layers.Input(shape=shape)
    x = layers.Conv2D(16, (10, 4), strides=(2, 2), padding="same", kernel_regularizer=reg)(inputs)
    x = layers.Activation("relu")(layers.BatchNormalization()(x))
    for _ in range(2):
        x = layers.DepthwiseConv2D(depth_multiplier=1, kernel_size=(3, 3), padding="same")(x)
        x = layers.Activation("relu")(layers.BatchNormalization()(x))
        x = layers.Conv2D(16, (1, 1), padding="same")(x)
        x = layers.Activation("relu")(layers.BatchNormalization()(x))
    x = layers.AveragePooling2D(pool_size=(int(shape[0] / 2), int(shape[1] / 2)))(layers.Dropout(rate=0.4)(x))
    return Model(inputs=inputs, outputs=layers.Dense(s["label_count"], activation="softmax")(layers.Flatten()(x)))
p = argparse.ArgumentParser()
for name, default in [("sample_rate", 16000), ("clip_ms", 1000), ("window_ms", 30.0), ("stride_ms", 20.0), ("dct", 10)]:
    p.add_argument(f"--{name}", type=type(default), default=default)
flags, _ = p.parse_known_args([])
model = get_model(flags)
from support.deploy import export
export(model, model.input_shape[1:])
