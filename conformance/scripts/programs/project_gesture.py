import numpy as np, tensorflow as tf
from support.deploy import export
GESTURES = ["punch", "flex", "wave"]
SAMPLES = 119
ONE_HOT = np.eye(len(GESTURES))
inputs, outputs = [], []
for index, g in enumerate(GESTURES):
    for i in range(4):
        inputs.append(np.random.rand(SAMPLES * 6)); outputs.append(ONE_HOT[index])
inputs, outputs = np.array(inputs), np.array(outputs)
model = tf.keras.Sequential()
model.add(tf.keras.layers.Dense(50, activation="relu", input_shape=(inputs.shape[1],)))
model.add(tf.keras.layers.Dense(15, activation="relu"))
model.add(tf.keras.layers.Dense(outputs.shape[1], activation="softmax"))
model.compile(optimizer="rmsprop", loss="mse")
model.fit(inputs, outputs, epochs=1, batch_size=1, verbose=0)
export(model, (SAMPLES * 6,))
