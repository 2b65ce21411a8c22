import keras
import numpy as np
import tensorflow as tf
from keras import layers

i = keras.Input((32, 32, 3))
x, boxes, scores = i, [], []
for n, f in enumerate([8, 12, 16]):
    x = layers.SeparableConv2D(f, 3, strides=2, padding="same", name=f"s{n}")(x)
    x = layers.ReLU(6.0)(x)
    if n:
        boxes.append(layers.Reshape((-1, 4))(layers.Conv2D(8, 3, padding="same")(x)))
        scores.append(layers.Reshape((-1, 3))(layers.Conv2D(6, 3, padding="same")(x)))
model = keras.Model(
    i, {"boxes": layers.Concatenate(axis=1)(boxes), "scores": layers.Softmax()(layers.Concatenate(axis=1)(scores))}
)
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([np.random.rand(1, 32, 32, 3).astype(np.float32)] for _ in range(4))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
open("model.tflite", "wb").write(converter.convert())
