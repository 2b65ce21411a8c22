"""Reductions and normalisations."""

from __future__ import annotations

import tensorflow as tf

from conformance.generators.converted.drawing import (
    Case,
    Draw,
    Function,
    In,
    operand,
    table,
)


def reduction(r: Draw, op: Function) -> Case:
    shape = r.shape(1)
    axes = sorted(r.sample(range(len(shape)), min(len(shape), r.pick(1, 1, 1, 2, 2, 3, 6))))
    if r.chance(0.4):
        size = r.pick((7, 7), (8, 8), (16, 16), (64, 64), (65, 65), (256, 257), (1, 4096), (1, 4097), (5000, 2))
        shape, axes = [r.batch(), *size, r.pick(1, 4)], r.pick([1, 2], [1, 2], [1, 2], [1], [2], [3])
    if r.chance(0.15):
        axes = [a - len(shape) for a in axes]
    keep = r.chance(0.5)
    if op in (tf.reduce_any, tf.reduce_all):
        return [In(shape, tf.bool, 0, 2)], lambda x: op(x, axes, keep)
    if r.chance(0.07):
        return [In(shape), operand(axes)], lambda x, a: op(x, a, keep)
    return [In(shape)], lambda x: op(x, axes, keep)


table(
    reduction,
    {
        "mean": tf.reduce_mean,
        "sum": tf.reduce_sum,
        "reduce_max": tf.reduce_max,
        "reduce_min": tf.reduce_min,
        "reduce_prod": tf.reduce_prod,
        "reduce_any": tf.reduce_any,
        "reduce_all": tf.reduce_all,
    },
    {"mean": 10, "sum": 3, "reduce_max": 2},
)


def arg_reduction(r: Draw, op: Function) -> Case:
    shape = r.shape(1)
    if r.chance(0.4):
        shape = [min(d, 8) for d in shape[:-1]] + [r.pick(10, 127, 128, 1000)]
    axis, out = r.pick(-1, len(shape) - 1, r.randrange(len(shape))), r.pick(tf.int32, tf.int64)
    return [In(shape)], lambda x: op(x, axis, out)


table(arg_reduction, {"arg_max": tf.argmax, "arg_min": tf.argmin}, {"arg_max": 4})


def last_axis(r: Draw, op: Function) -> Case:
    shape = r.shape(1)
    axis = r.randrange(len(shape)) if r.chance(0.15) else -1
    return [In(shape, low=-4, high=4)], lambda x: op(x, axis)


table(
    last_axis,
    {
        "softmax": tf.nn.softmax,
        "log_softmax": tf.nn.log_softmax,
        "l2_normalization": tf.math.l2_normalize,
        "cumsum": tf.cumsum,
    },
    {"softmax": 5},
)
