import tf_keras as keras
from support.deploy import export

export(keras.Sequential([keras.Input((1, 4), batch_size=1), keras.layers.GRU(3, stateful=True, unroll=True)]))
