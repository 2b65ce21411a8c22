"""Data movement."""

from __future__ import annotations

from typing import Any

import numpy as np
import tensorflow as tf

from conformance.generators.converted.drawing import (
    Case,
    Draw,
    Function,
    In,
    Shape,
    family,
    operand,
    table,
    typed,
)


def resize(r: Draw, op: Function) -> Case:
    n, h, w, c = r.nhwc()
    if r.chance(0.12):
        h = w = 1
    align, half = r.pick((False, False), (True, False), (False, True), (False, True))
    factors = r.pair(1, 2, 2, 2, 2, 3, 4, 4, 8, 16, 0.5, 1.5)
    corner = align and r.chance(0.75)
    size = [max(1, int((d - 1) * f + 1 if corner else d * f)) for d, f in zip((h, w), factors, strict=True)]

    def apply(x: Any, s: Any) -> Any:
        return op(images=x, size=s, align_corners=align, half_pixel_centers=half)

    if r.chance(0.08):
        return [In([n, h, w, c]), operand(size)], apply
    return [In([n, h, w, c])], lambda x: apply(x, size)


table(
    resize,
    {"resize_bilinear": tf.raw_ops.ResizeBilinear, "resize_nearest": tf.raw_ops.ResizeNearestNeighbor},
    {"resize_bilinear": 7, "resize_nearest": 6},
)


def padding(r: Draw, modes: list[str]) -> Case:
    shape, mode = r.nhwc() if r.chance(0.55) else r.shape(1), r.choice(modes)
    axes = (
        (1, 2) if len(shape) == 4 and r.chance(0.45) else r.sample(range(len(shape)), r.randint(1, min(2, len(shape))))
    )

    def limit(d: Any) -> Any:
        return {"REFLECT": min(d - 1, 3), "SYMMETRIC": min(d, 3)}.get(mode, 3)

    pads = [
        [r.randint(0, limit(d)), r.randint(min(1, limit(d)), limit(d))] if i in axes else [0, 0]
        for i, d in enumerate(shape)
    ]
    dtype = r.pick(tf.int32, tf.int32, tf.int32, tf.int64)

    def apply(x: Any, p: Any) -> Any:
        return tf.pad(x, p, "CONSTANT", 0.5) if mode == "VALUE" else tf.pad(x, p, mode)

    if r.chance(0.08):
        return [In(shape), operand(pads)], apply
    return [In(shape)], lambda x: apply(x, tf.constant(pads, dtype))


table(
    padding,
    {"pad": ["CONSTANT"], "padv2": ["VALUE"], "mirror_pad": ["REFLECT", "SYMMETRIC"]},
    {"pad": 6, "padv2": 2, "mirror_pad": 3},
)


@family(7)
def transpose(r: Draw) -> Case:
    shape = [d if i == 0 else max(d, 2) for i, d in enumerate(r.shape(2))]
    perm = list(range(len(shape)))
    fixed = 1 if len(shape) > 2 and r.chance(0.6) else 0
    while perm == sorted(perm):
        perm[fixed:] = r.sample(perm[fixed:], len(perm) - fixed)
    if r.chance(0.07):
        return [In(shape), operand(perm)], tf.transpose
    return [typed(shape, r.dtype())], lambda x: tf.transpose(x, perm)


@family(5)
def reshape(r: Draw) -> Case:
    shape = r.shape(1)
    target = r.pick([-1], [1, -1], [-1, shape[-1]], [1, 1, -1, shape[-1]], [1, 1, 1, -1, shape[-1]], shape[::-1])
    after = r.pick(tf.identity, tf.identity, tf.tanh)
    if r.chance(0.18):
        return [In(shape), operand(target)], tf.reshape
    return [In(shape)], lambda x: after(tf.reshape(x, target))


@family(2)
def squeeze(r: Draw) -> Case:
    # With fewer than two unknown dimensions the converter emits RESHAPE instead.
    return [In([None, 1, None, *r.shape(0, 3)])], lambda x: tf.squeeze(x, [1])


@family(2)
def expand_dims(r: Draw) -> Case:
    axis = r.pick(0, 1, -1)
    return [In([None, *r.shape(1, 4)])], lambda x: tf.expand_dims(x, axis)


@family(8)
def strided_slice(r: Draw) -> Case:
    shape = [d if i == 0 else max(d, 3) for i, d in enumerate(r.shape(1, huge=False))]
    index = []
    for d in shape:
        start = r.randrange(d)
        index.append(
            r.pick(
                slice(None),
                slice(None),
                slice(None),
                slice(start, None),
                slice(0, start + 1),
                slice(start - d, d),
                slice(None, None, r.pick(2, 2, 3)),
                start if r.chance(0.7) else slice(None, None, -1),
            )
        )
    if r.chance(0.12):
        index.insert(r.randrange(len(index)), tf.newaxis)
    elif r.chance(0.12):
        index = [Ellipsis, index[-1]]
    if r.chance(0.08):
        return [In(shape), operand([0] * len(shape))], lambda x, b: tf.strided_slice(x, b, shape)
    return [typed(shape, r.dtype())], lambda x: x[tuple(index)]


@family(4)
def plain_slice(r: Draw) -> Case:
    shape = r.shape(1)
    begin = [r.randrange(d) for d in shape]
    size = [r.pick(-1, r.randint(1, d - b), r.randint(1, d - b)) for d, b in zip(shape, begin, strict=True)]
    if r.chance(0.18):
        return [In(shape), operand(begin)], lambda x, b: tf.slice(x, b, size)
    return [In(shape)], lambda x: tf.slice(x, begin, size)


def along_axis(r: Draw) -> tuple[Shape, int]:
    shape = r.shape(1)
    return shape, r.randrange(-len(shape), len(shape))


@family(5)
def concatenation(r: Draw) -> Case:
    shape, axis = along_axis(r)
    inputs, act = [], r.activation()
    for _ in range(r.pick(2, 2, 2, 3, 4, 5, 6, 11)):
        part = list(shape)
        part[axis] = r.pick(shape[axis], 1, 3)
        inputs.append(In(part, high=r.pick(1.0, 5.0)))
    return inputs, lambda *xs: act(tf.concat(xs, axis))


@family(3)
def split(r: Draw) -> Case:
    (shape, axis), parts = along_axis(r), r.pick(2, 2, 3, 4, 5, 8)
    shape[axis] = parts * r.randint(1, 3)
    return [In(shape)], lambda x: tf.split(x, parts, axis)


@family(2)
def split_v(r: Draw) -> Case:
    (shape, axis), sizes = along_axis(r), [r.randint(1, 4) for _ in range(r.randint(2, 5))]
    shape[axis] = sum(sizes)
    if r.chance(0.35):
        sizes[-1] = -1
    return [In(shape)], lambda x: tf.split(x, sizes, axis)


@family(2)
def pack(r: Draw) -> Case:
    shape = r.shape(0, 5)
    axis = r.randint(-1, len(shape))
    return [In(shape)] * r.randint(2, 4), lambda *xs: tf.stack(xs, axis)


@family(2)
def unpack(r: Draw) -> Case:
    shape, axis = along_axis(r)
    shape[axis] = r.randint(2, 4)
    return [In(shape)], lambda x: tf.unstack(x, axis=axis)


@family(3)
def gather(r: Draw) -> Case:
    shape, axis = along_axis(r)
    indices = In(r.pick([], [3], [1, 4], [2, 2]), r.pick(tf.int32, tf.int32, tf.int64), 0, shape[axis])
    if r.chance(0.4):
        fixed = r.numpy().integers(0, shape[axis], indices.shape).astype(np.int32)
        return [In(shape)], lambda x: tf.gather(x, fixed, axis=axis)
    return [In(shape), indices], lambda x, i: tf.gather(x, i, axis=axis)


@family(2)
def tile(r: Draw) -> Case:
    shape = r.shape(1, huge=False)
    multiples = [r.pick(1, 1, 2, 3) for _ in shape[:-1]] + [r.pick(1, 2, 2)]
    return [In(shape)], lambda x: tf.tile(x, multiples)


@family(2)
def reverse(r: Draw) -> Case:
    shape, axis = along_axis(r)
    return [In(shape)], lambda x: tf.reverse(x, [axis])


def blocks(r: Draw, entry: tuple[Any, ...]) -> Case:
    op, shape_for = entry
    block = r.pick(2, 2, 3, 4)
    return [In(shape_for(r.batch(), block, r.pick(1, 2, 4)))], lambda x: op(x, block)


table(
    blocks,
    {
        "space_to_depth": (tf.nn.space_to_depth, lambda n, b, c: [n, 2 * b, 3 * b, c]),
        "depth_to_space": (tf.nn.depth_to_space, lambda n, b, c: [n, 3, 4, c * b * b]),
        "space_to_batch": (
            lambda x, b: tf.space_to_batch(x, [b, b], [[0, b], [0, 0]]),
            lambda n, b, c: [n, 2 * b, b, c],
        ),
        "batch_to_space": (
            lambda x, b: tf.batch_to_space(x, [b, b], [[0, 1], [0, 0]]),
            lambda n, b, c: [n * b * b, 3, 2, c],
        ),
    },
    {"space_to_depth": 2, "depth_to_space": 2},
)
