"""Steps with kernels or weights."""

import math
from collections.abc import Sequence
from typing import Any

from conformance.builder import TensorSpec
from conformance.generators.ethos_u.draw import Draw, Step, dims

STRIDES = (1, 1, 1, 1, 2, 2, 3, 4, 4, 5, 8)
MOST_CHANNELS = 200


def _window(
    draw: Draw, x: TensorSpec, kernel: Sequence[int], dilation: Sequence[int] = (1, 1), padding: str | None = None
) -> tuple[list[int], dict[str, Any]]:
    """The output's batch, height and width, and the options."""
    batch, *plane, _ = dims(x)
    stride = draw.pair(*STRIDES) if max(plane) < 100 else draw.pair(1, 2, 3)
    reach = [(size - 1) * gap + 1 for size, gap in zip(kernel, dilation, strict=True)]
    fits = all(size >= needed for size, needed in zip(plane, reach, strict=True))
    padding = (padding or draw.pick("SAME", "VALID")) if fits else "SAME"
    starts = plane if padding == "SAME" else [size - needed + 1 for size, needed in zip(plane, reach, strict=True)]
    output = [math.ceil(size / step) for size, step in zip(starts, stride, strict=True)]
    return [batch, *output], {"stride_h": stride[0], "stride_w": stride[1], "padding": padding, **draw.activation()}


def _weights(draw: Draw, x: TensorSpec, shape: list[int], axis: int = 0) -> list[TensorSpec | None]:
    """Weights and a bias, to suit the type of `x`."""
    channels = shape[axis]
    if x.type == "float32":
        return [draw.constant(shape, "float32"), draw.constant([channels], "float32")]
    type = "uint8" if x.type == "uint8" else "int8"
    if draw.chance(0.05):
        weights = draw.graph.input(shape, type)
    elif draw.chance(0.03):
        weights = draw.reshaped(draw.constant([math.prod(shape)], type, scale=0.1), shape)
    else:
        is_per_axis = type == "int8" and draw.chance(0.6)
        weights = draw.constant(shape, type, scale=[0.01] * (channels if is_per_axis else 1), axis=axis * is_per_axis)
    bias_type = "int64" if x.type == "int16" and draw.chance(0.8) else "int32"
    if draw.chance(0.02):
        return [weights, draw.graph.input([channels], bias_type, scale=0.001)]
    return [weights, None if draw.chance(0.1) else draw.constant([channels], bias_type, scale=0.001)]


def _shallow(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = draw.image(x)
    batch, height, width, channels = dims(x)
    return x if channels <= MOST_CHANNELS else draw.reshaped(x, [batch, height * width, channels, 1])


def conv(draw: Draw, x: TensorSpec, padding: str | None = None) -> TensorSpec:
    x = _shallow(draw, x)
    channels, kernel = dims(x)[3], draw.pair(1, 2, 3, 3, 3, 5)
    dilation = draw.pair(2, 2, 3, 4) if draw.chance(0.15) and not padding else (1, 1)
    output, options = _window(draw, x, kernel, dilation, padding)
    options |= {"dilation_h_factor": dilation[0], "dilation_w_factor": dilation[1]}
    if draw.chance(0.35):
        multiplier = draw.pick(1, 1, 1, 2, 4)
        inputs = [x, *_weights(draw, x, [1, *kernel, channels * multiplier], axis=3)]
        result = draw.result(x, [*output, channels * multiplier])
        return draw.graph.op("DEPTHWISE_CONV_2D", inputs, result, depth_multiplier=multiplier, **options)
    groups = draw.choice([n for n in (1, 2, 3, 4) if channels % n == 0]) if draw.chance(0.2) else 1
    filters = groups * draw.pick(1, 2, 4)
    inputs = [x, *_weights(draw, x, [filters, *kernel, channels // groups])]
    return draw.graph.op("CONV_2D", inputs, draw.result(x, [*output, filters]), **options)


def padded_conv(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = _shallow(draw, x)
    paddings = [(0, 0), draw.pair(0, 1, 1, 2, 3), draw.pair(0, 1, 1, 2, 3), (0, draw.chance(0.1))]
    shape = [size + sum(added) for size, added in zip(dims(x), paddings, strict=True)]
    return conv(draw, draw.graph.op("PAD", [x, draw.graph.constant(paddings)], draw.graph.like(x, shape)), "VALID")


def folded_conv(draw: Draw, x: TensorSpec) -> TensorSpec:
    """A dilated convolution as the converter writes it when the batch size is open."""
    x, graph = _shallow(draw, x), draw.graph
    batch, *plane, channels = dims(x)
    block = draw.pair(2, 2, 3, 4)
    spare = [-size % step for size, step in zip(plane, block, strict=True)]
    paddings = [(step, step + extra) for step, extra in zip(block, spare, strict=True)]
    folded = [batch * math.prod(block), *(math.ceil(size / step) for size, step in zip(plane, block, strict=True))]
    inner = graph.like(x, [folded[0], folded[1] + 2, folded[2] + 2, channels])
    graph.op("SPACE_TO_BATCH_ND", [x, graph.constant(block), graph.constant(paddings)], inner)
    options = {"padding": "VALID", **(draw.activation() if draw.chance(0.3) else {})}
    inputs = [inner, *_weights(draw, x, [4, 3, 3, channels])]
    y = graph.op("CONV_2D", inputs, draw.result(x, [*folded, 4]), **options)
    if draw.chance(0.15):
        y = graph.unary("RELU", y)
    crops = graph.constant([(0, extra) for extra in spare])
    return graph.op("BATCH_TO_SPACE_ND", [y, graph.constant(block), crops], graph.like(y, [batch, *plane, 4]))


def transpose_conv(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = _shallow(draw, x)
    batch, *plane, channels = dims(x)
    kernel, stride, padding = draw.pair(1, 2, 3, 4), draw.pair(1, 2, 2, 2, 3), draw.pick("SAME", "VALID")
    output = [
        size * step + (max(reach - step, 0) if padding == "VALID" else 0) - (step > 1 and draw.chance(0.05))
        for size, step, reach in zip(plane, stride, kernel, strict=True)
    ]
    shape = [batch, *output, 2]
    weights, bias = _weights(draw, x, [2, *kernel, channels])
    inputs = [draw.parameter(shape), weights, x, *([bias] if bias else [])]
    options = {"stride_h": stride[0], "stride_w": stride[1], "padding": padding, **draw.activation()}
    return draw.graph.op("TRANSPOSE_CONV", inputs, draw.result(x, shape), **options)


def pool(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = draw.image(x)
    kernel = draw.pair(1, 2, 2, 3, 3, 8, 9) if draw.chance(0.85) else [min(size, 257) for size in dims(x)[1:3]]
    output, options = _window(draw, x, kernel)
    options |= {"filter_height": kernel[0], "filter_width": kernel[1]}
    name = draw.pick("AVERAGE_POOL_2D", "MAX_POOL_2D")
    return draw.graph.op(name, [x], draw.graph.like(x, [*output, dims(x)[3]]), **options)


def dense(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = draw.ranked(x if x.type not in ("bool", "int32", "int64") else draw.converted(x, "int8"))
    *leading, depth = dims(x)
    units, keeps = draw.pick(1, 4, 10) if depth < MOST_CHANNELS else 1, draw.chance(0.5)
    result = draw.result(x, [*leading, units] if keeps else [math.prod(leading), units])
    inputs = [x, *_weights(draw, x, [units, depth])]
    return draw.graph.op("FULLY_CONNECTED", inputs, result, keep_num_dims=keeps, **draw.activation())


def matmul(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = draw.ranked(x if x.type not in ("bool", "int32", "int64") else draw.converted(x, "int8"), 2)
    *leading, rows, depth = dims(x)
    adj_x, adj_y, columns = draw.chance(0.2), draw.chance(0.3), draw.pick(1, 4)
    rows, depth = (depth, rows) if adj_x else (rows, depth)
    shape = [*draw.pick(leading, leading[1:], [1] * len(leading)), *((columns, depth) if adj_y else (depth, columns))]
    other = (draw.constant if draw.chance(0.3) else draw.input)(shape, str(x.type))
    return draw.graph.op(
        "BATCH_MATMUL", [x, other], draw.result(x, [*leading, rows, columns]), adj_x=adj_x, adj_y=adj_y
    )


def resize(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = draw.image(x)
    batch, *plane, channels = dims(x)
    aligns, centers = draw.pick((False, False), (True, False), (False, True), (False, True))
    corner = aligns and draw.chance(0.8)
    halves = draw.pair(1, 2, 3, 4, 4, 4, 4, 6, 8, 8, 16, 32)
    size = [max((old - corner) * factor // 2 + corner, 1) for old, factor in zip(plane, halves, strict=True)]
    name, result = draw.pick("RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR"), draw.graph.like(x, [batch, *size, channels])
    return draw.graph.op(name, [x, draw.parameter(size)], result, align_corners=aligns, half_pixel_centers=centers)


STEPS: dict[Step, int] = {
    conv: 12,
    padded_conv: 4,
    folded_conv: 2,
    transpose_conv: 3,
    pool: 6,
    dense: 4,
    matmul: 3,
    resize: 7,
}
