"""Convolutions and matrix products."""

from __future__ import annotations

from typing import Any

import tensorflow as tf

from conformance.generators.converted.drawing import (
    Case,
    Draw,
    Function,
    In,
    Shape,
    family,
    table,
)

STRIDES = (1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 8)


def window(r: Draw) -> tuple[tuple[int, int], tuple[int, int], tuple[int, int], Shape, str]:
    kernel, stride, dilation = r.pair(1, 2, 3, 3, 3, 5, 7, 9), r.pair(*STRIDES), (1, 1)
    if r.chance(0.25):
        stride, dilation = (1, 1), r.pair(2, 2, 3, 4, 8, 32)
        kernel = r.pair(2, 3, 3)
    elif r.chance(0.14):
        kernel = r.pick((64, 1), (65, 1), (1, 65), (70, 2), (1, 128), (16, 16), (64, 64), (64, 65))
    size = [
        (k - 1) * d + 1 + s * r.randint(1, 4) - r.pick(0, 1) for k, s, d in zip(kernel, stride, dilation, strict=True)
    ]
    return kernel, stride, dilation, size, r.pick("SAME", "VALID")


def weighted(r: Draw, x: Any, weights: Any, apply: Function, channels: int) -> Case:
    """Finish a layer: optional bias and activation, weights sometimes an input."""
    bias, act = r.const(channels) if r.chance(0.75) else None, r.activation()

    def layer(a: Any, w: Any) -> Any:
        y = apply(a, w)
        return act(y if bias is None else y + bias)

    if r.chance(0.1):
        return [In(x), In(list(weights.shape))], layer
    return [In(x)], lambda a: layer(a, weights)


def channels(r: Draw, kernel: tuple[int, int], *options: Any) -> int:
    if kernel[0] * kernel[1] > 100:
        return 1
    return 32 if r.mode == "dynrange" and kernel[0] * kernel[1] < 10 else r.choice(options)


@family(16)
def conv2d(r: Draw) -> Case:
    k, s, d, size, pad = window(r)
    cin, cout = channels(r, k, 1, 2, 3, 4, 8, 16), channels(r, k, 1, 2, 4, 8)

    def conv(x: Any, w: Any) -> Any:
        return tf.nn.conv2d(x, w, s, pad, dilations=d)

    return weighted(r, [r.batch(), *size, cin], r.const(*k, cin, cout), conv, cout)


@family(3)
def conv2d_grouped(r: Draw) -> Case:
    groups, cin, k, s = r.pick(2, 3, 4), r.pick(1, 2, 4), r.pick(1, 3), r.pick(1, 1, 2, 4)
    cout = groups * r.pick(1, 2, 4)

    def conv(x: Any, w: Any) -> Any:
        return tf.nn.conv2d(x, w, s, "SAME")

    return weighted(r, [r.batch(), 8, 8, cin * groups], r.const(k, k, cin, cout), conv, cout)


@family(2)
def conv1d(r: Draw) -> Case:
    k, s, c, pad = r.pick(1, 3, 5, 9, 65), r.pick(*STRIDES), r.pick(1, 2, 4), r.pick("SAME", "VALID")

    def conv(x: Any, w: Any) -> Any:
        return tf.nn.conv1d(x, w, s, pad)

    return weighted(r, [r.batch(), r.pick(72, 128, 1000, 66000), c], r.const(k, c, 4), conv, 4)


@family(2)
def conv3d(r: Draw) -> Case:
    k, s, pad = r.pick(1, 2, 3), r.pick(1, 2), r.pick("SAME", "VALID")
    if r.chance(0.4):
        w = r.const(k, k, k, 2, 3)
        return [In([1, 3, 3, 3, 3])], lambda x: tf.nn.conv3d_transpose(x, w, [1, 3 * s, 3 * s, 3 * s, 2], s)

    def conv(x: Any, w: Any) -> Any:
        return tf.nn.conv3d(x, w, [1, s, s, s, 1], pad)

    return weighted(r, [r.batch(), 4, 6, 6, 2], r.const(k, k, k, 2, 4), conv, 4)


@family(11)
def depthwise(r: Draw) -> Case:
    k, s, d, size, pad = window(r)
    cin, mult = channels(r, k, 1, 1, 3, 4, 8), channels(r, k, 1, 1, 1, 2, 4)

    def conv(x: Any, w: Any) -> Any:
        return tf.raw_ops.DepthwiseConv2dNative(
            input=x, filter=w, strides=[1, *s, 1], padding=pad, dilations=[1, *d, 1]
        )

    return weighted(r, [r.batch(), *size, cin], r.const(*k, cin, mult), conv, cin * mult)


@family(7)
def transpose_conv(r: Draw) -> Case:
    k, s, pad = r.pair(1, 2, 3, 3, 4, 5), r.pair(1, 2, 2, 2, 3, 4, 8), r.pick("SAME", "VALID")
    n, size, cin, cout = r.batch(), r.pair(1, 3, 4, 6), r.pick(1, 4, 8), r.pick(1, 3, 8)
    out = [a * b + (max(c - b, 0) if pad == "VALID" else 0) for a, b, c in zip(size, s, k, strict=True)]

    def conv(x: Any, w: Any) -> Any:
        return tf.nn.conv2d_transpose(x, w, [n, *out, cout], s, pad)

    return weighted(r, [n, *size, cin], r.const(*k, cout, cin), conv, cout)


@family(8)
def fully_connected(r: Draw) -> Case:
    cin, cout = (64, 32) if r.mode == "dynrange" else (r.pick(1, 8, 16, 33, 128), r.pick(1, 4, 10, 16))
    lead = r.pick([1], [1], [1], [4], [7], [1, 5], [2, 3], [1, 3, 3], [1, 2, 2, 2], [66000])
    if lead == [66000]:
        cin = 4
    elif r.mode == "int8" and r.chance(0.05):
        lead, cin, cout = [1], r.pick(65535, 65540), 1
    return weighted(r, [*lead, cin], r.const(cin, cout), tf.matmul, cout)


@family(5)
def batch_matmul(r: Draw) -> Case:
    lead = r.pick([1], [2], [1, 2], [2, 3], [1, 2, 2], [2, 1, 2, 2])
    m, k, n = (r.pick(1, 4, 8, 16) for _ in range(3))
    ta, tb = r.chance(0.2), r.chance(0.3)
    a = lead + ([k, m] if ta else [m, k])
    b = r.pick(lead, lead, [1] * len(lead), lead[1:]) + ([n, k] if tb else [k, n])

    def product(x: Any, y: Any) -> Any:
        return tf.matmul(x, y, adjoint_a=ta, adjoint_b=tb)

    if r.chance(0.25):
        w = r.const(*b)
        return [In(a)], lambda x: product(x, w)
    return [In(a), In(b)], product


def pool(r: Draw, op: Function) -> Case:
    k, s = r.pair(1, 2, 2, 3, 3, 5, 7, 8, 9, 16), r.pair(*STRIDES)
    if r.chance(0.18):
        k = r.pick((256, 1), (257, 1), (1, 300), (64, 64), (256, 256), (256, 257))
    size = [a + b * r.randint(0, 4) for a, b in zip(k, s, strict=True)] if r.chance(0.85) else k
    pad, act = r.pick("SAME", "VALID"), r.activation()
    return [In([r.batch(), *size, r.pick(1, 3, 8)])], lambda x: act(op(x, k, s, pad))


table(pool, {"avg_pool": tf.nn.avg_pool2d, "max_pool": tf.nn.max_pool2d}, {"avg_pool": 8, "max_pool": 7})
