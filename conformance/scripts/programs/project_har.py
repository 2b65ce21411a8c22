import tf_keras as keras, tensorflow as tf
from tf_keras.layers import *
from support.deploy import write
model = keras.Sequential([Conv1D(8, 5, activation="relu", input_shape=(40, 3)), MaxPooling1D(2), LSTM(8, return_sequences=True), Dropout(.2), LSTM(8), Dense(6, activation="softmax")])
run = tf.function(lambda x: model(x))
concrete = run.get_concrete_function(tf.TensorSpec([1, 40, 3], model.inputs[0].dtype))
model.save("saved", save_format="tf", signatures=concrete)
write(tf.lite.TFLiteConverter.from_saved_model("saved"), (40, 3))
