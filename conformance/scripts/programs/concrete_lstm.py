import tensorflow as tf
import tf_keras as keras
from support.deploy import write

model = keras.Sequential([keras.layers.Input((6, 4)), keras.layers.LSTM(4, return_sequences=True), keras.layers.Flatten()])
run = tf.function(lambda x: model(x))
concrete = run.get_concrete_function(tf.TensorSpec([1, 6, 4], model.inputs[0].dtype))
model.save("saved", save_format="tf", signatures=concrete)
write(tf.lite.TFLiteConverter.from_saved_model("saved"), (6, 4))
