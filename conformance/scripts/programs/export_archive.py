import keras
import tensorflow as tf
from support.deploy import write

model = keras.Sequential([keras.Input((6, 2)), keras.layers.Conv1D(2, 3), keras.layers.Flatten()])
archive = keras.export.ExportArchive()
archive.track(model)
archive.add_endpoint(name="serve", fn=model.call, input_signature=[tf.TensorSpec((1, 6, 2), tf.float32)])
archive.write_out("saved")
write(tf.lite.TFLiteConverter.from_saved_model("saved"), (6, 2))
