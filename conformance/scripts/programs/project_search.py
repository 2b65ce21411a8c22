import keras, itertools, re
from keras import layers
from support.deploy import export
ARCH = "c8k3s2-d3s1-c16k1s1-d5s4-p"
def make(spec):
    for token in spec.split("-"):
        n = [int(v) for v in re.findall(r"\d+", token)]
        if token[0] == "c": yield layers.Conv2D(n[0], n[1], n[2], "same", activation="relu6")
        elif token.startswith("d"): yield layers.DepthwiseConv2D(n[0], n[1], "same")
        else: yield layers.GlobalAveragePooling2D()
export(keras.Sequential([keras.Input((32, 32, 1)), *make(ARCH), layers.Dense(2)]), (32, 32, 1))
