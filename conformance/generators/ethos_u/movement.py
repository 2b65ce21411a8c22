"""Steps that move data without changing it."""

import math

from conformance.builder import TensorSpec
from conformance.generators.ethos_u.draw import Draw, Step, dims


def reshape(draw: Draw, x: TensorSpec) -> TensorSpec:
    shape, graph = dims(x), draw.graph
    if draw.chance(0.2):
        return graph.op("EXPAND_DIMS", [x, draw.parameter(0)], graph.like(x, [1, *shape]))
    if 1 in shape and draw.chance(0.3):
        return graph.op("SQUEEZE", [x], graph.like(x, [size for size in shape if size != 1]))
    return draw.reshaped(x, draw.pick([math.prod(shape)], [1, math.prod(shape)], [1, *shape[::-1]]))


def flatten(draw: Draw, x: TensorSpec) -> TensorSpec:
    """As the converter writes it when the batch size is open."""
    x, graph = draw.ranked(x), draw.graph
    batch, *rest = dims(x)
    sizes = graph.op("SHAPE", [x], graph.tensor([len(rest) + 1], "int32"), out_type="int32")
    bounds = [graph.constant([value]) for value in (0, 1, 1)]
    first = graph.op("STRIDED_SLICE", [sizes, *bounds], graph.tensor([], "int32"), shrink_axis_mask=1)
    shape = graph.op("PACK", [first, graph.constant(math.prod(rest))], graph.tensor([2], "int32"), values_count=2)
    signature = draw.pick([-1, math.prod(rest)], [-1, math.prod(rest)], [-1, -1])
    return graph.op("RESHAPE", [x, shape], graph.like(x, [batch, math.prod(rest)], signature=signature))


def transpose(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = draw.ranked(x, 2)
    shape, fixed = dims(x), draw.pick(0, 1)
    order = [*range(fixed), *draw.sample(range(fixed, len(shape)), len(shape) - fixed)]
    return draw.graph.op("TRANSPOSE", [x, draw.parameter(order)], draw.graph.like(x, [shape[axis] for axis in order]))


def pad(draw: Draw, x: TensorSpec) -> TensorSpec:
    x, graph = draw.ranked(x), draw.graph
    name = draw.pick("PAD", "PAD", "PADV2", "MIRROR_PAD")
    paddings = [draw.pair(0, min(size - 1, 2), min(size - 1, 1)) if draw.chance(0.6) else (0, 0) for size in dims(x)]
    inputs = [x, draw.parameter(paddings, draw.pick("int32", "int32", "int64"))]
    if name == "PADV2":
        inputs.append(draw.constant([], str(x.type), scale=x.scales, zero_point=x.zero_points))
    return graph.op(name, inputs, graph.like(x, [size + sum(p) for size, p in zip(dims(x), paddings, strict=True)]))


def cut(draw: Draw, x: TensorSpec) -> TensorSpec:
    x, graph = draw.ranked(x), draw.graph
    begin = [draw.pick(0, draw.randrange(size)) for size in dims(x)]
    end = [draw.pick(size, draw.randint(start + 1, size)) for start, size in zip(begin, dims(x), strict=True)]
    sizes = [stop - start for start, stop in zip(begin, end, strict=True)]
    if draw.chance(0.35):
        return graph.op("SLICE", [x, draw.parameter(begin), graph.constant(sizes)], graph.like(x, sizes))
    steps = [draw.pick(1, 1, 1, 1, 2, 3) for _ in sizes]
    shape = [math.ceil(size / step) for size, step in zip(sizes, steps, strict=True)]
    shrunk = draw.randrange(len(shape)) if draw.chance(0.2) else None
    result = graph.like(x, [size for axis, size in enumerate(shape) if axis != shrunk])
    inputs = [x, draw.parameter(begin), graph.constant(end), graph.constant(steps)]
    return graph.op("STRIDED_SLICE", inputs, result, shrink_axis_mask=0 if shrunk is None else 1 << shrunk)


def join(draw: Draw, x: TensorSpec) -> TensorSpec:
    x, graph = draw.ranked(x), draw.graph
    shape = dims(x)
    other = x if draw.chance(0.3) else graph.input(shape, x.type, scale=x.scales, zero_point=x.zero_points)
    if draw.chance(0.3):
        axis = draw.randint(0, len(shape))
        return graph.op("PACK", [x, other], graph.like(x, [*shape[:axis], 2, *shape[axis:]]), values_count=2, axis=axis)
    axis = draw.axis(len(shape))
    shape[axis] *= 2
    return graph.op("CONCATENATION", [x, other], graph.like(x, shape), axis=axis)


def split(draw: Draw, x: TensorSpec) -> TensorSpec:
    x, graph = draw.ranked(x), draw.graph
    shape = dims(x)
    axis = draw.axis(len(shape))
    size = shape[axis]
    if size <= 4 and draw.chance(0.4):
        del shape[axis]
        return graph.op("UNPACK", [x], [graph.like(x, shape) for _ in range(size)], num=size, axis=axis)[0]
    count = next(count for count in (2, 3, 1) if size % count == 0)
    shape[axis] = size // count
    parts = [graph.like(x, shape) for _ in range(count)]
    if draw.chance(0.5):
        return graph.op("SPLIT", [draw.parameter(axis), x], parts, num_splits=count)[0]
    inputs = [x, draw.parameter([size // count] * count), draw.parameter(axis)]
    return graph.op("SPLIT_V", inputs, parts, num_splits=count)[-1]


def tile(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = draw.ranked(x)
    multiples = [draw.pick(1, 1, 2, 3) for _ in dims(x)]
    shape = [size * times for size, times in zip(dims(x), multiples, strict=True)]
    return draw.graph.op("TILE", [x, draw.parameter(multiples)], draw.graph.like(x, shape))


def reverse(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = draw.ranked(x)
    return draw.graph.op("REVERSE_V2", [x, draw.parameter([draw.axis(len(dims(x)))])], draw.graph.like(x))


def gather(draw: Draw, x: TensorSpec) -> TensorSpec:
    x, graph = draw.ranked(x), draw.graph
    shape, type, picked = dims(x), draw.pick("int32", "int32", "int64"), draw.pick([], [3], [1, 2])
    axis = draw.pick(0, draw.randrange(len(shape)))
    indices = graph.input(picked, type) if draw.chance(0.5) else graph.weights(picked, type)
    return graph.op("GATHER", [x, indices], graph.like(x, [*shape[:axis], *picked, *shape[axis + 1 :]]), axis=axis)


def scatter(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = draw.ranked(x)
    rows, *rest = dims(x)
    indices = draw.parameter([[row // draw.pick(1, 1, 1, 2)] for row in range(rows)])
    shape = [rows + 1, *rest]
    return draw.graph.op("SCATTER_ND", [indices, x, draw.parameter(shape)], draw.graph.like(x, shape))


def state(draw: Draw, x: TensorSpec) -> TensorSpec:
    """Swaps `x` for what the previous inference stored."""
    graph = draw.graph
    handle = graph.op("VAR_HANDLE", [], graph.tensor([], "resource"), shared_name=f"state{len(graph.tensors)}")
    stored = graph.op("READ_VARIABLE", [handle], graph.like(x))
    graph.op("ASSIGN_VARIABLE", [handle, x], [])
    return stored


STEPS: dict[Step, int] = {
    reshape: 5,
    flatten: 2,
    transpose: 6,
    pad: 5,
    cut: 6,
    join: 4,
    split: 4,
    tile: 2,
    reverse: 2,
    gather: 2,
    scatter: 1,
    state: 1,
}
