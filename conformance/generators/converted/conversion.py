"""Picks model n of a seed and converts it."""

from __future__ import annotations

import dataclasses
import random
from importlib import import_module
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.lite.python import schema_py_generated as schema

from conformance.generators.converted.drawing import (
    FAMILIES,
    Draw,
    Function,
    In,
)

MODES = {"int8": 52, "int16x8": 17, "float32": 18, "fp16": 4, "dynrange": 4, "uint8io": 5}
CALIBRATED = ("int8", "int16x8", "uint8io")
MAX_FILE_BYTES = 150_000
MAX_INPUT_ELEMENTS = 1_200_000

# The order in which families register decides which one model n is.
for _module in ("convolutions", "elementwise", "reductions", "movement", "rare", "patterns"):
    import_module(f"{__package__}.{_module}")


def sample(spec: In, rng: np.random.Generator) -> Any:
    dtype = spec.dtype.as_numpy_dtype
    if spec.value is not None:
        return np.asarray(spec.value, dtype)
    shape = [d or 1 for d in spec.shape]
    if spec.dtype.is_floating:
        return np.asarray(rng.uniform(spec.low, spec.high, shape), dtype)
    return np.asarray(rng.integers(int(spec.low), int(spec.high), shape)).astype(dtype)


def convert(r: Draw, inputs: list[In], function: Function, integer_io: bool) -> bytes:
    signature = [tf.TensorSpec(i.shape, i.dtype, f"input_{k}") for k, i in enumerate(inputs)]

    def model(*xs: Any) -> Any:
        return function(*xs)

    concrete = tf.function(model, autograph=False).get_concrete_function(*signature)
    owner = function if isinstance(function, tf.Module) else None  # layers hold variables
    converter = tf.lite.TFLiteConverter.from_concrete_functions([concrete], owner)
    if r.mode != "float32":
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
    if r.mode == "fp16":
        converter.target_spec.supported_types = [tf.float16]
    if r.mode in CALIBRATED:
        rng = r.numpy()
        converter.representative_dataset = lambda: ([sample(i, rng) for i in inputs] for _ in range(4))
        ops = tf.lite.OpsSet
        wide = r.mode == "int16x8"
        quantized = (
            ops.EXPERIMENTAL_TFLITE_BUILTINS_ACTIVATIONS_INT16_WEIGHTS_INT8 if wide else ops.TFLITE_BUILTINS_INT8
        )
        converter.target_spec.supported_ops = [quantized, ops.TFLITE_BUILTINS]
        converter._experimental_disable_per_channel = r.chance(0.15)
        if integer_io:
            io = {"int8": tf.int8, "int16x8": tf.int16, "uint8io": tf.uint8}[r.mode]
            converter.inference_input_type = converter.inference_output_type = io
    return bytes(converter.convert())


def plan(seed: int, n: int) -> str:
    """The family of model n: each round holds every family `weight` times."""
    names = [name for name, (_, weight) in FAMILIES.items() for _ in range(weight)]
    round_number, place = divmod(n, len(names))
    random.Random(f"{seed}/round/{round_number}").shuffle(names)
    return names[place]


def build(seed: int, n: int) -> tuple[str, bytes]:
    """Return the file name and the bytes of model n."""
    name, r = plan(seed, n), Draw(f"{seed}/{n}")
    r.mode = r.choices(list(MODES), list(MODES.values()))[0]
    inputs, function = FAMILIES[name][0](r)
    if max(np.prod([d or 1 for d in i.shape]) for i in inputs) > MAX_INPUT_ELEMENTS:
        raise ValueError("input too large")
    if len(inputs[0].shape) > 1 and inputs[0].shape[0] == 1 and r.chance(0.1):
        inputs[0] = dataclasses.replace(inputs[0], shape=[None, *inputs[0].shape[1:]])
    if not any(i.dtype.is_floating for i in inputs) and name != "embedding":
        r.mode = "float32"  # nothing to quantize
    data = convert(r, inputs, function, integer_io=r.mode == "uint8io" or r.chance(0.92))
    if not schema.Model.GetRootAs(data).Subgraphs(0).OperatorsLength():
        raise ValueError("folded to no operators")
    if len(data) > MAX_FILE_BYTES:
        raise ValueError("file too large")
    return f"{name}_{r.mode}_{n:04d}.tflite", data
