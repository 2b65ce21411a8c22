import tensorflow_model_optimization as tfmot
import tf_keras as keras
from support.deploy import export

prune = tfmot.sparsity.keras.prune_low_magnitude
model = keras.Sequential([keras.Input((8,)), prune(keras.layers.Dense(4, "relu")), keras.layers.Dense(2)])
export(tfmot.sparsity.keras.strip_pruning(model), (8,))
