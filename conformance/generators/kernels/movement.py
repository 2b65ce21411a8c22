"""Operators that move, pick or make values."""

from __future__ import annotations

import math

from conformance.generators.kernels.draw import Draw, Recipes


def replaced(shape: list[int], axis: int, *sizes: int) -> list[int]:
    axis %= max(len(shape), 1)
    return [*shape[:axis], *sizes, *shape[axis + 1 :]]


def inserted(shape: list[int], axis: int, size: int) -> list[int]:
    axis %= len(shape) + 1
    return [*shape[:axis], size, *shape[axis:]]


def concatenation(draw: Draw) -> None:
    shape, parts = draw.shape(least=1), draw.pick(1, 2, 2, 3, 5, 6, 9)
    axis = draw.axis(len(shape))
    activation = "RELU" if draw.chance(0.1) else "NONE"
    output = replaced(shape, axis, parts * shape[axis])
    draw.op([draw.input(shape) for _ in range(parts)], output, axis=axis, fused_activation_function=activation)


def pack(draw: Draw) -> None:
    shape = draw.shape()
    axis = draw.axis(len(shape) + 1)
    draw.op([draw.input(shape), draw.input(shape)], inserted(shape, axis, 2), axis=axis, values_count=2)


def unpack(draw: Draw) -> None:
    shape = draw.shape(least=1)
    axis = draw.axis(len(shape))
    outputs = [draw.tensor(replaced(shape, axis)) for _ in range(shape[axis])]
    draw.op([draw.input(shape)], outputs, axis=axis, num=len(outputs))


def split(draw: Draw) -> None:
    shape, parts = draw.shape(least=1), draw.pick(1, 2, 2, 3, 4, 5)
    axis = draw.axis(len(shape))
    whole, outputs = draw.input(replaced(shape, axis, parts * shape[axis])), [draw.tensor(shape) for _ in range(parts)]
    if draw.name == "SPLIT":
        draw.op([draw.integers(axis), whole], outputs, num_splits=parts)
    else:
        draw.op([whole, draw.integers([shape[axis]] * parts), draw.integers(axis)], outputs, num_splits=parts)


def reshape(draw: Draw) -> None:
    shape = draw.shape()
    target = draw.pick(shape[::-1], [math.prod(shape)], [1, *shape])
    written = replaced(target, 0, -1) if target and draw.chance(0.4) else target
    if draw.chance(0.2) and len(target) <= 8:
        draw.op([draw.input(shape)], target, table="ReshapeOptions", new_shape=written)
    else:
        draw.op([draw.input(shape), draw.integers(written)], target)


def unit_axis(draw: Draw) -> None:
    shape = draw.shape(most=8)
    axis = draw.axis(len(shape) + 1)
    if draw.name == "SQUEEZE":
        draw.op([draw.input(inserted(shape, axis, 1))], shape, squeeze_dims=[axis])
    else:
        draw.op([draw.input(shape), draw.integers(axis)], inserted(shape, axis, 1))


def transpose(draw: Draw) -> None:
    shape = draw.shape()
    order = draw.rng.sample(range(len(shape)), len(shape))
    draw.op([draw.input(shape), draw.integers(order)], [shape[axis] for axis in order])


def pad(draw: Draw) -> None:
    shape = draw.shape(least=1, most=7)
    paddings = [[draw.pick(0, 0, 1), draw.pick(0, 0, 1)] for _ in shape]
    inputs = [draw.input(shape), draw.integers(paddings), *([draw.filled([])] if draw.name == "PADV2" else [])]
    options = {"mode": draw.pick("REFLECT", "SYMMETRIC")} if draw.name == "MIRROR_PAD" else {}
    draw.op(inputs, [size + sum(pair) for size, pair in zip(shape, paddings, strict=True)], **options)


def slicing(draw: Draw) -> None:
    shape = draw.shape(least=1)
    begin = [draw.rng.randrange(size) for size in shape]
    sizes = [size - start for size, start in zip(shape, begin, strict=True)]
    source = [draw.input(shape), draw.integers(begin)]
    if draw.name == "SLICE":
        draw.op([*source, draw.integers(replaced(sizes, 0, -1) if draw.chance(0.2) else sizes)], sizes)
        return
    strides = replaced([1] * len(shape), 0, draw.pick(1, 1, 1, 1, 2))
    masks = {draw.pick("begin_mask", "end_mask", "shrink_axis_mask", "new_axis_mask", "ellipsis_mask"): draw.pick(0, 1)}
    draw.op([*source, draw.integers(shape), draw.integers(strides)], sizes, **masks)


def repeat(draw: Draw) -> None:
    shape = [1, *draw.shape(most=8)]
    target = replaced(shape, 0, 2)
    draw.op(
        [draw.input(shape), draw.integers(replaced([1] * len(shape), 0, 2) if draw.name == "TILE" else target)], target
    )


def reverse(draw: Draw) -> None:
    shape = draw.shape(least=1)
    axes = draw.rng.sample(range(len(shape)), min(draw.pick(1, 2), len(shape)))
    draw.op([draw.input(shape), draw.integers(axes)], shape)


def reverse_sequence(draw: Draw) -> None:
    draw.op([draw.input([2, 3, 2]), draw.integers([1, 3])], [2, 3, 2], seq_dim=1, batch_dim=0)


def blocks(draw: Draw) -> None:
    block = draw.pick(1, 2, 2, 3)
    space, depth, batch = [1, 2 * block, 2 * block, 1], [1, 2, 2, block**2], [block**2, 2, 2, 1]
    other = depth if "DEPTH" in draw.name else batch
    source, target = (space, other) if draw.name.startswith("SPACE") else (other, space)
    if "DEPTH" in draw.name:
        draw.op([draw.input(source)], target, block_size=block)
    else:
        draw.op([draw.input(source), draw.integers([block, block]), draw.integers([[0, 0], [0, 0]])], target)


def gather(draw: Draw) -> None:
    shape = draw.shape(least=1)
    if draw.name == "GATHER":
        axis = draw.axis(len(shape))
        draw.op([draw.input(shape), draw.integers([0, 0])], replaced(shape, axis, 2), axis=axis, batch_dims=0)
    else:
        draw.op([draw.input(shape), draw.integers([[0], [0]])], replaced(shape, 0, 2))


def scatter(draw: Draw) -> None:
    if draw.name == "SCATTER_ND":
        draw.op([draw.integers([[0], [2]]), draw.input([2, 3]), draw.integers([4, 3])], [4, 3])
    elif draw.name == "SPARSE_TO_DENSE":
        draw.op([draw.integers([0, 2]), draw.integers([4]), draw.input([2]), draw.filled([])], [4])
    else:
        draw.op([draw.input([4, 3]), draw.input([2, 3]), draw.integers([1, 0])], [4, 3])


def diagonal(draw: Draw) -> None:
    square = [draw.input([3, 3])] if draw.name == "MATRIX_SET_DIAG" else []
    draw.op([*square, draw.input([3])], [3, 3])


def one_hot(draw: Draw) -> None:
    draw.op([draw.input([3], "int32"), draw.integers(4), draw.filled([]), draw.filled([])], [3, 4], axis=-1)


def fill(draw: Draw) -> None:
    shape = draw.shape()
    draw.op([draw.integers(shape), draw.input([])], shape)


def counting(draw: Draw) -> None:
    draw.op([draw.input([]), draw.filled([]), draw.filled([])], [1])


def describe(draw: Draw) -> None:
    shape = draw.shape()
    if draw.name == "SHAPE":
        draw.op([draw.input(shape)], draw.tensor([len(shape)], "int32"), out_type="int32")
    elif draw.name == "WHERE":
        draw.op([draw.input(shape)], draw.tensor([1, len(shape)], "int64"))
    else:
        draw.op([draw.input([4])], [draw.tensor([1]), draw.tensor([4], "int32")], idx_out_type="int32")


RECIPES: Recipes = {
    "CONCATENATION": concatenation,
    "PACK": pack,
    "UNPACK": unpack,
    "SPLIT SPLIT_V": split,
    "RESHAPE": reshape,
    "SQUEEZE EXPAND_DIMS": unit_axis,
    "TRANSPOSE": transpose,
    "PAD PADV2 MIRROR_PAD": pad,
    "SLICE STRIDED_SLICE": slicing,
    "TILE BROADCAST_TO": repeat,
    "REVERSE_V2": reverse,
    "REVERSE_SEQUENCE": reverse_sequence,
    "SPACE_TO_DEPTH DEPTH_TO_SPACE SPACE_TO_BATCH_ND BATCH_TO_SPACE_ND": blocks,
    "GATHER GATHER_ND": gather,
    "SCATTER_ND SPARSE_TO_DENSE DYNAMIC_UPDATE_SLICE": scatter,
    "MATRIX_DIAG MATRIX_SET_DIAG": diagonal,
    "ONE_HOT": one_hot,
    "FILL": fill,
    "RANGE": counting,
    "SHAPE WHERE UNIQUE": describe,
}
