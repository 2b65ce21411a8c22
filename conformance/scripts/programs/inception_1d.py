import tf_keras as keras
from support.deploy import export
from tf_keras.layers import AveragePooling1D, Conv1D, Dense, Flatten, Input, Lambda, concatenate

inputs = Input((16, 3))
x = Lambda(lambda t, gain: t * gain, arguments={"gain": 0.5})(inputs)
x = concatenate([Conv1D(2, size, padding="same", activation="relu")(x) for size in (1, 3, 5)], axis=2)
x = Flatten()(AveragePooling1D(pool_size=4)(x))
export(keras.Model(inputs, Dense(3, activation="softmax")(x)), (16, 3))
