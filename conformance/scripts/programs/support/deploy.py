"""Conversion, shared by the scripts beside this package."""
import numpy as np
import tensorflow as tf


def write(converter, *shapes, integer_ends=True):
    if shapes:
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.representative_dataset = lambda: (
            [np.random.rand(1, *shape).astype("float32") for shape in shapes] for _ in range(3)
        )
        if integer_ends:
            converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
            converter.inference_input_type = converter.inference_output_type = tf.int8
    with open("model.tflite", "wb") as file:
        file.write(converter.convert())


def export(model, *shapes, **options):
    write(tf.lite.TFLiteConverter.from_keras_model(model), *shapes, **options)
