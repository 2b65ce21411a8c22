"""Element-wise operators."""

from __future__ import annotations

from typing import Any

import numpy as np
import tensorflow as tf

from conformance.generators.converted.drawing import (
    Case,
    Draw,
    Function,
    In,
    family,
    relu_n1_to_1,
    table,
    typed,
)


def unary(r: Draw, op: Function) -> Case:
    span = r.pick(1.0, 4.0, 8.0)
    return [In(r.shape(), low=-span, high=span)], op


table(
    unary,
    {
        "abs": tf.abs,
        "neg": tf.negative,
        "exp": tf.exp,
        "sin": tf.sin,
        "cos": tf.cos,
        "ceil": tf.math.ceil,
        "floor": tf.floor,
        "round": tf.round,
        "sign": tf.sign,
        "square": tf.square,
        "tanh": tf.tanh,
        "logistic": tf.sigmoid,
        "elu": tf.nn.elu,
        "relu": tf.nn.relu,
        "relu6": tf.nn.relu6,
        "relu_n1_to_1": relu_n1_to_1,
        "relu_0_to_1": lambda x: tf.minimum(tf.maximum(x, 0.0), 1.0),
        "hard_swish": lambda x: x * tf.nn.relu6(x + 3.0) * (1.0 / 6.0),
        "swish": lambda x: x * tf.sigmoid(x),
        "softplus": tf.nn.softplus,
        "gelu": tf.nn.gelu,
        "gelu_tanh": lambda x: tf.nn.gelu(x, approximate=True),
    },
    {"abs": 2, "exp": 2, "tanh": 2, "logistic": 2, "hard_swish": 2},
)
table(
    lambda r, op: ([In(r.shape(), low=0.1, high=4.0)], op),
    {"log": tf.math.log, "sqrt": tf.sqrt, "rsqrt": tf.math.rsqrt},
    {"rsqrt": 2},
)


@family(3)
def leaky_relu(r: Draw) -> Case:
    alpha = r.pick(0.01, 0.1, 0.2, 0.3, 1.5, -0.5)
    return [In(r.shape())], lambda x: tf.nn.leaky_relu(x, alpha)


@family(3)
def prelu(r: Draw) -> Case:
    shape = r.shape(2, 5, huge=False)
    alpha = r.const(*r.pick(shape[-1:], shape[1:], [1] * (len(shape) - 2) + shape[-1:]))
    return [In(shape)], lambda x: tf.nn.relu(x) + (-alpha) * tf.nn.relu(-x)


def binary(r: Draw, entry: tuple[Any, ...]) -> Case:
    op, low, fuses, integer = entry
    shape, dtype = r.shape(), r.dtype() if integer else tf.float32
    shapes = [r.broadcast(shape) if r.chance(0.2) else shape, r.broadcast(shape)]
    r.shuffle(shapes)
    act = r.activation() if fuses and dtype == tf.float32 else tf.identity
    if dtype != tf.float32:
        return [typed(s, dtype) for s in shapes], op
    if r.chance(0.3) and np.prod(shapes[1]) < 2000:
        c = np.asarray(np.abs(r.const(*shapes[1])) + 0.1, np.float32)
        return [In(shapes[0], low=low)], lambda x: act(op(x, c))
    inputs = [In(shapes[0], low=low), In(shapes[1], low=low, high=r.pick(1.0, 3.0, 200.0))]
    return inputs, lambda x, y: act(op(x, y))


table(
    binary,
    {
        "add": (tf.add, -1, True, True),
        "sub": (tf.subtract, -1, True, True),
        "mul": (tf.multiply, -1, True, True),
        "div": (tf.divide, 0.2, True, False),
        "minimum": (tf.minimum, -1, False, True),
        "maximum": (tf.maximum, -1, False, True),
        "squared_difference": (tf.math.squared_difference, -1, False, False),
        "pow": (tf.pow, 0.2, False, False),
        "atan2": (tf.atan2, -1, False, False),
        "floor_div": (tf.math.floordiv, 0.2, False, True),
        "floor_mod": (tf.math.floormod, 0.2, False, True),
        "equal": (tf.equal, -1, False, True),
        "not_equal": (tf.not_equal, -1, False, True),
        "less": (tf.less, -1, False, True),
        "less_equal": (tf.less_equal, -1, False, True),
        "greater": (tf.greater, -1, False, True),
        "greater_equal": (tf.greater_equal, -1, False, True),
    },
    {"add": 7, "sub": 4, "mul": 6, "div": 2, "minimum": 2, "maximum": 2, "squared_difference": 2},
)


def exact_binary(r: Draw, entry: tuple[Any, ...]) -> Case:
    op, dtypes = entry
    shape, dtype = r.shape(), r.choice(dtypes)
    return [In(shape, dtype, 0, 2), In(r.broadcast(shape), dtype, 0, 2)], op


table(
    exact_binary,
    {
        "logical_and": (lambda x, y: tf.logical_and(x, tf.logical_not(y)), [tf.bool]),
        "logical_or": (tf.logical_or, [tf.bool]),
        "bitwise_xor": (tf.bitwise.bitwise_xor, [tf.int8, tf.int16, tf.int32, tf.uint32]),
        "right_shift": (tf.bitwise.right_shift, [tf.int8, tf.int16, tf.int32, tf.uint8]),
    },
)


@family(2)
def select(r: Draw) -> Case:
    shape = r.shape()
    return [In(r.broadcast(shape), tf.bool, 0, 2), In(shape), In(r.broadcast(shape))], tf.where


@family(2)
def cast(r: Draw) -> Case:
    source, target = r.sample([tf.float32, tf.float32, tf.int32, tf.int64, tf.bool, tf.uint8, tf.int8, tf.int16], 2)
    return [typed(r.shape(), source)], lambda x: tf.cast(x, target)
