import keras
import tensorflow as tf
from support.deploy import write

model = keras.Sequential([keras.Input((6, 6, 1), batch_size=1), keras.layers.Conv2D(2, 3), keras.layers.Flatten()])
model.export("saved")
write(tf.lite.TFLiteConverter.from_saved_model("saved"), (6, 6, 1))
