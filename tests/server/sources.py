"""Scripts for the protocol tests, and ways to read the answers."""

CREATED, CHANGED, DELETED = 1, 2, 3

SCRIPT = """\
import keras  # tflite-lint: quantization=int8
from keras import layers

inputs = keras.Input((96, 96, 3), batch_size=1)
x = layers.Conv2D(16, 3, padding="same")(inputs)  # stem
x = layers.DepthwiseConv2D(3, name="🐦é", strides=4)(x)
x = layers.Conv2D(32, 1)(x)
model = keras.Model(inputs, x)
"""
STRIDE = (5, 42), (5, 51)  # of `strides=4`, in UTF-16

HELPER = """\
from keras import layers

def shrink(x, stride):
    return layers.DepthwiseConv2D(3, strides=stride)(x)
"""
IMPORTER = """\
import keras  # tflite-lint: quantization=int8
from blocks import shrink

inputs = keras.Input((96, 96, 3), batch_size=1)
model = keras.Model(inputs, shrink(inputs, 4))
"""


def places(diagnostics):
    return [
        tuple((end["line"], end["character"]) for end in (d["range"]["start"], d["range"]["end"])) for d in diagnostics
    ]


def codes(diagnostics):
    return [diagnostic["code"] for diagnostic in diagnostics]


def pull(editor, uri):
    return editor.ask("diagnostic", uri)["items"]


def report(editor, uri, kind):
    editor.notify("workspace/didChangeWatchedFiles", changes=[{"uri": uri, "type": kind}])
