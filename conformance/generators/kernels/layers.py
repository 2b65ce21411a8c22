"""Operators with weights or windows."""

from __future__ import annotations

import struct
from typing import Any

from conformance.builder import TensorSpec
from conformance.generators.kernels.draw import SCALE, ZERO_POINTS, Draw, Recipes

WEIGHT_TYPES = {
    "float32": ("float32", "float32", "float32", "int8", "int8", "int4"),
    "int8": ("int8", "int8", "int8", "int8", "int4"),
    "int16": ("int8",),
}


def weights_and_bias(draw: Draw, shape: list[int], axis: int) -> tuple[TensorSpec, TensorSpec]:
    kind, channels = draw.pick(*WEIGHT_TYPES.get(draw.type, (draw.type,))), shape[axis]
    scales = channels if kind in ("int8", "int4") and draw.chance(0.6) else 1
    details = {"scale": [SCALE] * scales, "zero_point": 0, "axis": axis if scales > 1 else 0}
    weights = draw.filled(shape, kind, **details if kind in ZERO_POINTS else {})
    if draw.type not in ZERO_POINTS:
        return weights, draw.filled([channels])
    return weights, draw.filled([channels], "int64" if draw.type == "int16" else "int32", scale=[SCALE**2] * scales)


def window(draw: Draw) -> dict[str, Any]:
    return {
        "padding": draw.pick("SAME", "VALID"),
        "stride_h": draw.pick(1, 1, 2, 3),
        "stride_w": draw.pick(1, 1, 2),
        "fused_activation_function": draw.activation(),
    }


def slid(options: dict[str, Any], size: int, kernel: int) -> list[int]:
    reach = 1 if options["padding"] == "SAME" else kernel
    return [max((size - reach) // options[stride] + 1, 0) for stride in ("stride_h", "stride_w")]


def convolution(draw: Draw) -> None:
    kernel, dilation, factor = draw.pick(1, 2, 3), draw.pick(1, 1, 1, 2), draw.pick(1, 1, 2)
    options = window(draw) | {"dilation_h_factor": dilation, "dilation_w_factor": dilation}
    if draw.name == "CONV_2D":
        operands = weights_and_bias(draw, [4 * factor, kernel, kernel, 4 // factor], 0)
    else:
        operands = weights_and_bias(draw, [1, kernel, kernel, 4 * factor], 3)
        options["depth_multiplier"] = factor
    image = slid(options, 6, (kernel - 1) * dilation + 1)
    draw.op([draw.input([1, 6, 6, 4]), *operands], [1, *image, 4 * factor], **options)


def transposed_convolution(draw: Draw) -> None:
    kernel, size, options = draw.pick(1, 2, 3), draw.pick(5, 6), window(draw)
    weights, bias = weights_and_bias(draw, [2, kernel, kernel, 4], 0)
    shape = [1, size, size, 2]
    inputs = [draw.integers(shape), weights, draw.input([1, *slid(options, size, kernel), 4]), bias]
    draw.op(inputs[: draw.pick(3, 4)], shape, **options)


def convolution_3d(draw: Draw) -> None:
    shape = [1, 3, 3, 3, 2]
    operands = [draw.input(shape), draw.filled([2, 2, 2, 2, 2]), draw.filled([2])]
    if draw.name == "CONV_3D_TRANSPOSE":
        operands = [draw.integers(shape), operands[1], operands[0], operands[2]]
    draw.op(operands, shape)


def fully_connected(draw: Draw) -> None:
    batch, depth, keep = draw.shape(most=7), draw.pick(4, 4, 5), draw.chance(0.5)
    weights, bias = weights_and_bias(draw, [3, depth], 0)
    inputs = [draw.input([*batch, depth]), weights, draw.pick(bias, bias, None)]
    draw.op(inputs, [*batch, 3] if keep else [1, 3], keep_num_dims=keep, fused_activation_function=draw.activation())


def matrix_product(draw: Draw) -> None:
    batch, adj_x, adj_y = draw.shape(most=5)[1:], draw.chance(0.3), draw.chance(0.3)
    shape = [*draw.pick(batch, []), *([3, 4] if adj_y else [4, 3])]
    if draw.chance(0.5):
        right = draw.input(shape, zero_point=draw.pick(0, ZERO_POINTS.get(draw.type, 0)))
    else:
        right, _ = weights_and_bias(draw, shape, len(shape) - 1 - adj_y)
    draw.op([draw.input([*batch, *([4, 2] if adj_x else [2, 4])]), right], [*batch, 2, 3], adj_x=adj_x, adj_y=adj_y)


def pool(draw: Draw) -> None:
    kernel, options = draw.pick(1, 2, 3, 7), window(draw)
    draw.op(
        [draw.input([1, 6, 6, 2])],
        [1, *slid(options, 6, kernel), 2],
        filter_height=kernel,
        filter_width=kernel,
        **options,
    )


def resize(draw: Draw) -> None:
    size = draw.pick(1, 3, 8)
    options = {"align_corners": draw.chance(0.3), "half_pixel_centers": draw.chance(0.4)}
    draw.op([draw.input([1, 4, 4, 2]), draw.integers([size, size])], [1, size, size, 2], **options)


def response_normalization(draw: Draw) -> None:
    draw.op([draw.input([1, 2, 2, 4])], [1, 2, 2, 4], radius=1, bias=1.0, alpha=1.0, beta=0.5)


def embedding(draw: Draw) -> None:
    table, _ = weights_and_bias(draw, [4, 2], 0)
    draw.op([draw.input([3], "int32"), table if draw.type == "float32" else draw.filled([4, 2])], [3, 2])


def recurrent(draw: Draw) -> None:
    steps = [] if draw.name == "RNN" else [1]
    kind = draw.pick(draw.type, draw.type, "int8")
    weights = [draw.filled([2, depth], kind, zero_point=0) for depth in (3, 2)]
    inputs = [draw.input([*steps, 1, 3]), *weights, draw.filled([2]), draw.tensor([1, 2], variable=True)]
    draw.op(inputs, [*steps, 1, 2], table="SequenceRNNOptions" if steps else "RNNOptions")


def svdf(draw: Draw) -> None:
    is_integer = draw.type == "int8"
    memory = draw.pick("int16", "int16", "int8") if is_integer else draw.type
    inputs = [
        draw.input([1, 3]),
        draw.filled([4, 3], zero_point=0),
        draw.filled([4, 5], memory, zero_point=0),
        draw.filled([2], "int32" if is_integer else None),
        draw.tensor([1, 20], memory, variable=True),
    ]
    draw.op(inputs, [1, 2], rank=2, fused_activation_function=draw.pick("RELU", "RELU", "NONE"))


def lstm(draw: Draw) -> None:
    steps, is_integer = [] if draw.name == "LSTM" else [1], draw.type in ("int8", "int16")
    kind = "int8" if is_integer else draw.pick(draw.type, draw.type, "int8")
    weights = [draw.filled([2, depth], kind, zero_point=0) for depth in (3, 2) for _ in range(4)]
    biases = [draw.filled([2], "int32" if is_integer else None) for _ in range(4)]
    cell = (
        draw.tensor([1, 2], "int16", scale=2**-11, variable=True) if is_integer else draw.tensor([1, 2], variable=True)
    )
    inputs = [
        draw.input([*steps, 1, 3]),
        *weights,
        *[None] * 3,
        *biases,
        None,
        None,
        draw.tensor([1, 2], variable=True),
    ]
    intermediates = [draw.tensor([], "int16") for _ in range(5 * is_integer)]
    draw.op(
        [*inputs, cell, *[None] * draw.pick(0, 4)],
        [*steps, 1, 2],
        intermediates=intermediates,
        fused_activation_function="TANH",
    )


def mediapipe(draw: Draw) -> None:
    """Their options are the C structures of the matching builtins; padding 1 is SAME and 2 is VALID."""
    small, large = [1, 2, 2, 2], [1, 4, 4, 2]
    padding, stride = draw.pick(1, 2), draw.pick(2, 2, 2, 1)
    pooling = struct.pack("<10i", padding, stride, stride, 2, 2, 0, 0, 0, 0, 0)
    if draw.name.endswith("TransposeBias"):
        inputs = [draw.input(small), draw.filled([2, 2, 2, 2]), draw.filled([2])]
        draw.op(inputs, large, custom_options=struct.pack("<3i", padding, stride, stride))
    elif draw.name.endswith("Argmax2D"):
        draw.op([draw.input(large)], [draw.tensor(small), draw.tensor(small)], custom_options=pooling)
    else:
        zeros = draw.graph.constant([[[[0, 0]] * 2] * 2], "float32")
        draw.op([draw.input(small), zeros], large, custom_options=pooling)


RECIPES: Recipes = {
    "CONV_2D DEPTHWISE_CONV_2D": convolution,
    "TRANSPOSE_CONV": transposed_convolution,
    "CONV_3D CONV_3D_TRANSPOSE": convolution_3d,
    "FULLY_CONNECTED": fully_connected,
    "BATCH_MATMUL": matrix_product,
    "AVERAGE_POOL_2D MAX_POOL_2D L2_POOL_2D": pool,
    "RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR": resize,
    "LOCAL_RESPONSE_NORMALIZATION": response_normalization,
    "EMBEDDING_LOOKUP": embedding,
    "RNN UNIDIRECTIONAL_SEQUENCE_RNN": recurrent,
    "SVDF": svdf,
    "LSTM UNIDIRECTIONAL_SEQUENCE_LSTM": lstm,
    "CUSTOM:Convolution2DTransposeBias CUSTOM:MaxPoolingWithArgmax2D CUSTOM:MaxUnpooling2D": mediapipe,
}
