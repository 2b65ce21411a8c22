import os
import tempfile

import keras
import tensorflow as tf
from support.deploy import write

model = keras.Sequential([keras.Input((6, 6, 1)), keras.layers.Conv2D(2, 3), keras.layers.Flatten()])
folder = os.path.join(tempfile.mkdtemp(), "saved")
model.export(folder, input_signature=[tf.TensorSpec((1, 6, 6, 1))])
write(tf.lite.TFLiteConverter.from_saved_model(folder), (6, 6, 1))
