"""The functions of `tf`, `tf.nn`, `keras.ops` and the Keras backend, by the last part of their names."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from tflite_lint.model import UNKNOWN, is_known
from tflite_lint.scripts.converter import linear, ops
from tflite_lint.scripts.converter.emit import INTEGERS, emit, emit_many
from tflite_lint.scripts.converter.graph import Value, filled, pairs, scalar, vector, weights
from tflite_lint.scripts.converter.shapes import axis_of, with_size
from tflite_lint.scripts.keras.activations import ACTIVATIONS, one_operator, relu
from tflite_lint.scripts.keras.arguments import dtype_of
from tflite_lint.scripts.keras.layers.core import dot
from tflite_lint.scripts.keras.layers.reshaping import flatten, repeat_vector

# Each takes a tensor first, or a list of them if it is in TAKE_LISTS.
Operation = Callable[..., Any]
TAKE_LISTS = frozenset({"concat", "concatenate", "stack", "add_n"})

_UNARY = {
    **{
        name: name.upper()
        for name in [
            "ceil",
            "cos",
            "exp",
            "floor",
            "log",
            "logical_not",
            "round",
            "rsqrt",
            "sign",
            "sin",
            "sqrt",
            "square",
        ]
    },
    "negative": "NEG",
    "identity": "IDENTITY",
    "stop_gradient": "IDENTITY",
    "dropout": "IDENTITY",
}
_BINARY = {
    **{
        name: name.upper()
        for name in ["add", "equal", "greater", "greater_equal", "less", "less_equal", "logical_and", "logical_or"]
    },
    **{name: name.upper() for name in ["maximum", "minimum", "not_equal", "pow", "squared_difference"]},
    "bias_add": "ADD",
    "subtract": "SUB",
    "multiply": "MUL",
    "scalar_mul": "MUL",
    "power": "POW",
    "floordiv": "FLOOR_DIV",
    "floormod": "FLOOR_MOD",
    "mod": "FLOOR_MOD",
}
_REDUCTIONS = {"mean": "MEAN", "sum": "SUM", "max": "REDUCE_MAX", "min": "REDUCE_MIN", "prod": "REDUCE_PROD"}
_WITHOUT_BUILTIN = "acos acosh asin asinh atan atanh cosh erf sinh tan"


def _binary(name: str) -> Operation:
    return lambda x, y=None, x2=None, bias=None: ops.binary(name, x, next(v for v in (y, x2, bias) if v is not None))


def _reduction(name: str) -> Operation:
    return lambda x, axis=None, keepdims=False: ops.reduce(name, x, axis, keepdims)


def _without_builtin(name: str) -> Operation:
    return lambda x: ops.flex(name.capitalize(), x, shape=x.shape)


def divide(x: Value, y: Any) -> Value:
    if isinstance(y, int | float) and x.dtype in INTEGERS:
        x = ops.cast(x, "float32")
    return ops.divide(x, y)


def _absolute(x: Value) -> Value:
    return emit("COMPLEX_ABS", x, dtype="float32") if x.dtype == "complex64" else emit("ABS", x)


def _variance(x: Value, axis: Any = None, keepdims: Any = False) -> Value:
    return ops.reduce("MEAN", ops.binary("SQUARED_DIFFERENCE", x, ops.reduce("MEAN", x, axis, True)), axis, keepdims)


def _moments(x: Value, axes: Any, shift: Any = None, keepdims: Any = False) -> tuple[Value, ...]:
    return tuple(moment if keepdims else ops.squeeze(moment, axes) for moment in ops.moments(x, axes))


def _norm(x: Value, ord: Any = None, axis: Any = None, keepdims: Any = False) -> Value:
    if ord not in (None, 2, "euclidean"):
        raise ValueError("only the Euclidean norm is followed")
    return emit("SQRT", ops.reduce("SUM", ops.multiply(x, x), [axis] if isinstance(axis, int) else axis, keepdims))


def _index_of(name: str, default_type: str) -> Operation:
    def find(x: Value, axis: Any = None, output_type: Any = None) -> Value:
        dtype = dtype_of(output_type, default_type)
        return emit(name, x, scalar(axis or 0), dtype=dtype, output_type=dtype)

    return find


def _top_k(x: Value, k: Any = 1) -> list[Value]:
    shape = with_size(x.shape, -1, k)
    return emit_many("TOPK_V2", [x, scalar(k)], [(shape, x.dtype), (shape, "int32")])


def _clip(x: Value, low: Any = None, high: Any = None, clip_value_min: Any = None, clip_value_max: Any = None) -> Value:
    return ops.clip(x, clip_value_min if low is None else low, clip_value_max if high is None else high)


def _pad(
    x: Value, paddings: Any = None, mode: Any = "CONSTANT", constant_values: Any = 0, pad_width: Any = None
) -> Value:
    amounts = paddings or pad_width
    if isinstance(amounts, Value):
        amounts = list(zip(amounts.data[::2], amounts.data[1::2], strict=True))
    if mode.upper() != "CONSTANT":
        return emit("MIRROR_PAD", ops.ranked(x, len(amounts)), pairs(amounts), mode=mode.upper())
    if constant_values:
        return emit("PADV2", ops.ranked(x, len(amounts)), pairs(amounts), scalar(constant_values, x.dtype))
    return ops.pad(x, amounts)


def _transpose(x: Value, perm: Any = None, axes: Any = None, pattern: Any = None) -> Value:
    return ops.transpose(
        x, [axis_of(axis, len(order)) for order in [perm or axes or pattern or range(x.rank)[::-1]] for axis in order]
    )


def _split_at(x: Value, indices_or_sections: Any, axis: Any = 0) -> list[Value]:
    if isinstance(indices_or_sections, int):
        return ops.split(x, indices_or_sections, axis)
    bounds = [0, *indices_or_sections, x.shape[axis]]
    return ops.split(x, [end - start for start, end in zip(bounds, bounds[1:], strict=False)], axis)


def _like(fill: float) -> Operation:
    def make(x: Value) -> Value:
        if x.is_static:
            return filled(x.shape, fill, x.dtype)
        return emit("BROADCAST_TO", scalar(fill, x.dtype), ops.shape_of(x)) if fill else emit("ZEROS_LIKE", x)

    return make


def _spatial(given: Any, rank: int) -> tuple[Any, ...]:
    """TensorFlow takes one number, one for each spatial axis, or one for every axis."""
    sizes = [1 if given is None else given] if not isinstance(given, list | tuple) else given
    return tuple(sizes[1:-1] if len(sizes) == rank + 2 else sizes * rank if len(sizes) == 1 else sizes)


def _window(size: Any, strides: Any, padding: Any, dilations: Any, data_format: Any) -> linear.Window:
    if data_format not in (None, "NHWC", "NWC", "channels_last") or padding.upper() not in ("SAME", "VALID"):
        raise ValueError("only channels-last windows with named padding are followed")
    return linear.Window(tuple(size), _spatial(strides, len(size)), padding.upper(), _spatial(dilations, len(size)))


def _kernel_shape(kernel: Any, rank: int) -> tuple[Any, ...]:
    shape = getattr(kernel, "shape", UNKNOWN)
    return tuple(shape) if is_known(shape) else (UNKNOWN,) * rank


def _convolution(
    x: Value,
    filters: Any,
    strides: Any = 1,
    padding: Any = "VALID",
    data_format: Any = None,
    dilations: Any = None,
    stride: Any = None,
) -> Value:
    *size, _, count = _kernel_shape(filters, x.rank if is_known(x.shape) else 4)
    return linear.convolve(x, count, _window(size, stride or strides, padding, dilations, data_format))


def _depthwise(
    x: Value, filter: Any, strides: Any = 1, padding: Any = "VALID", data_format: Any = None, dilations: Any = None
) -> Value:
    *size, _, multiplier = _kernel_shape(filter, 4)
    return linear.convolve_depthwise(x, multiplier, _window(size, strides, padding, dilations, data_format))


def _separable(x: Value, depthwise_filter: Any, pointwise_filter: Any, strides: Any, padding: Any) -> Value:
    return _convolution(_depthwise(x, depthwise_filter, strides, padding), pointwise_filter)


def _transposed(x: Value, filters: Any, output_shape: Any, strides: Any, padding: Any = "SAME") -> Value:
    *size, count, _ = _kernel_shape(filters, 4)
    return linear.convolve_transposed(x, count, ops.sizes(output_shape), _window(size, strides, padding, 1, None))


def _pooling(name: str) -> Operation:
    def pool(x: Value, ksize: Any, strides: Any = None, padding: Any = "VALID", data_format: Any = None) -> Value:
        return linear.pool(name, x, _window(_spatial(ksize, x.rank - 2), strides or ksize, padding, 1, data_format))

    return pool


def _matmul(x: Value, b: Any, transpose_a: Any = False, transpose_b: Any = False) -> Value:
    return linear.matmul(x, b if isinstance(b, Value) else Value(UNKNOWN, data=UNKNOWN), transpose_a, transpose_b)


def _tensordot(x: Value, b: Value, axes: Any = 1) -> Value:
    last = x.rank - 1
    if b.rank == 2 == x.rank and axes == 1:
        return linear.matmul(x, b)
    if not b.is_constant or (axes != 1 and str(axes).translate(_NO_BRACKETS) not in (f"{last}0", "-10")):
        raise ValueError("only a product with weights over the last axis is followed")
    return linear.tensordot(x, b.shape[1]) if b.rank == 2 else ops.squeeze(linear.tensordot(x, 1), -1)


_NO_BRACKETS = str.maketrans("", "", "[](), ")


def _stft(x: Value, frame_length: Any, frame_step: Any, fft_length: Any = None) -> Value:
    *outer, length = x.shape
    frames, piece = (length - frame_length) // frame_step + 1, math.gcd(frame_length, frame_step)
    if length % piece:
        x = ops.subscript(x, (..., slice(length - length % piece)))
    pieces = ops.reshape_open(x, (*outer, length // piece, piece))
    framed = linear.gather(pieces, Value((frames, frame_length // piece), "int32", data=UNKNOWN), len(outer))
    windowed = ops.multiply(ops.reshape_open(framed, (*outer, frames, frame_length)), weights(frame_length))
    return linear.spectrum(windowed, fft_length or 1 << (frame_length - 1).bit_length())


def _patches(x: Value, sizes: Any, strides: Any, rates: Any, padding: Any) -> Value:
    window = _window(sizes[1:3], strides, padding, rates, None)
    return ops.flex("ExtractImagePatches", x, shape=linear.convolve(x, x.shape[3] * math.prod(sizes), window).shape)


def _local_response(x: Value, depth_radius: Any = 5, bias: Any = 1.0, alpha: Any = 1.0, beta: Any = 0.5) -> Value:
    return emit("LOCAL_RESPONSE_NORMALIZATION", x, radius=depth_radius, bias=bias, alpha=alpha, beta=beta)


def _static_sizes(x: Value) -> tuple[Any, ...]:
    return tuple(ops.size_of(x, axis) for axis in range(x.rank))


OPERATIONS: dict[str, Operation] = {
    **ACTIVATIONS,
    **{name: one_operator(operator) for name, operator in _UNARY.items()},
    **{name: _binary(operator) for name, operator in _BINARY.items()},
    **{prefix + name: _reduction(operator) for name, operator in _REDUCTIONS.items() for prefix in ("", "reduce_")},
    **{name: _without_builtin(name) for name in _WITHOUT_BUILTIN.split()},
    **dict.fromkeys(("abs", "absolute"), _absolute),
    **dict.fromkeys(("divide", "truediv", "true_divide", "realdiv"), divide),
    **dict.fromkeys(("reduce_variance", "var"), _variance),
    **dict.fromkeys(
        ("reduce_std", "std"), lambda x, axis=None, keepdims=False: emit("SQRT", _variance(x, axis, keepdims))
    ),
    "reciprocal": lambda x: ops.divide(1.0, x),
    "log1p": lambda x: emit("LOG", ops.add(x, 1.0)),
    "add_n": lambda x: emit("ADD_N", *x) if len(x) > 2 else ops.add(*x),
    "moments": _moments,
    "batch_normalization": lambda x, mean, variance, offset, scale, variance_epsilon: ops.normalize(
        x, mean, variance, offset, scale, variance_epsilon
    ),
    **dict.fromkeys(("l2_normalize", "normalize"), lambda x, axis=-1: ops.l2_normalize(x, axis)),
    "norm": _norm,
    **dict.fromkeys(("local_response_normalization", "lrn"), _local_response),
    "argmax": _index_of("ARG_MAX", "int64"),
    "argmin": _index_of("ARG_MIN", "int64"),
    "top_k": _top_k,
    "cumsum": lambda x, axis=0: emit("CUMSUM", x, scalar(axis)),
    **dict.fromkeys(("clip", "clip_by_value"), _clip),
    "where": lambda condition, x, y: ops.select(condition, x, y),
    **dict.fromkeys(("cast", "astype"), lambda x, dtype: ops.cast(x, dtype_of(dtype, x.dtype))),
    "ensure_shape": lambda x: x,
    "shape": ops.shape_of,
    "int_shape": lambda x: x.shape,
    **dict.fromkeys(("rank", "ndim"), lambda x: x.rank),
    "reshape": lambda x, shape=None, newshape=None: ops.reshape(x, newshape if shape is None else shape),
    "expand_dims": lambda x, axis=-1: ops.expand(x, axis),
    "squeeze": lambda x, axis=None: ops.squeeze(x, axis),
    **dict.fromkeys(("transpose", "permute_dimensions"), _transpose),
    "swapaxes": lambda x, axis1, axis2: ops.transpose(x, ops.swapped(x.rank, axis1, axis2)),
    **dict.fromkeys(("concat", "concatenate"), lambda x, axis=0: ops.concatenate(x, axis)),
    "stack": lambda x, axis=0: ops.pack(x, axis),
    "unstack": lambda x, num=None, axis=0: ops.unpack(x, axis),
    "split": lambda x, num_or_size_splits, axis=0: ops.split(x, num_or_size_splits, axis),
    "slice": lambda x, begin, size: emit("SLICE", x, ops.sizes(begin), ops.sizes(size)),
    "tile": lambda x, multiples=None, repeats=None: emit("TILE", x, ops.sizes(multiples or repeats)),
    "repeat": lambda x, repeats, axis: ops.repeat(x, repeats, axis),
    "broadcast_to": lambda x, shape: emit("BROADCAST_TO", x, ops.sizes(shape)),
    **dict.fromkeys(
        ("reverse", "flip"), lambda x, axis: emit("REVERSE_V2", x, vector([axis] if isinstance(axis, int) else axis))
    ),
    "pad": _pad,
    **dict.fromkeys(("gather", "take"), lambda x, indices, axis=0: linear.gather(x, indices, axis)),
    "embedding_lookup": lambda x, ids: linear.gather(x, ids),
    "one_hot": lambda x, depth=None, num_classes=None: linear.one_hot(x, depth or num_classes),
    "zeros_like": _like(0.0),
    "ones_like": _like(1.0),
    "depth_to_space": lambda x, block_size: emit("DEPTH_TO_SPACE", ops.ranked(x, 4), block_size=block_size),
    "space_to_depth": lambda x, block_size: emit("SPACE_TO_DEPTH", ops.ranked(x, 4), block_size=block_size),
    "resize": lambda x, size, method="bilinear", interpolation=None: ops.resize(x, size, interpolation or method),
    "extract_patches": _patches,
    "rgb_to_grayscale": lambda x: linear.tensordot(x, 1),
    **dict.fromkeys(("conv1d", "conv2d", "convolution", "conv"), _convolution),
    **dict.fromkeys(("depthwise_conv2d", "depthwise_conv"), _depthwise),
    "separable_conv2d": _separable,
    "conv2d_transpose": _transposed,
    **{f"max_pool{suffix}": _pooling("MAX_POOL_2D") for suffix in ("", "1d", "2d")},
    **dict.fromkeys(("avg_pool", "avg_pool1d", "avg_pool2d", "average_pool"), _pooling("AVERAGE_POOL_2D")),
    "matmul": _matmul,
    **dict.fromkeys(("tensordot", "dot"), _tensordot),
    "einsum": lambda equation, left, right: linear.einsum(equation, left, right),
    "rfft": lambda x, fft_length=None: linear.spectrum(x, fft_length[0] if fft_length else x.shape[-1]),
    "stft": _stft,
}
# Where `keras.ops` differs from the function of the same name in `tf`.
KERAS_OPERATIONS: dict[str, Operation] = {
    "shape": _static_sizes,
    "split": _split_at,
    "expand_dims": lambda x, axis=-1: ops.expand(x, axis_of(axis, x.rank + 1)),
    "argmax": _index_of("ARG_MAX", "int32"),
}
# And where the older `keras.backend` does.
BACKEND_OPERATIONS: dict[str, Operation] = {
    "concatenate": lambda x, axis=-1: ops.concatenate(x, axis),
    "argmax": lambda x, axis=-1: OPERATIONS["argmax"](x, axis),
    "relu": lambda x, alpha=0.0, max_value=None, threshold=0.0: relu(x, alpha, max_value, threshold),
    "repeat": repeat_vector,
    "batch_flatten": flatten,
    "batch_dot": lambda x, y, axes=None: dot([x, y], (x.rank - 1, max(y.rank - 2, 1)) if axes is None else axes),
    "l2_normalize": lambda x, axis=None: ops.l2_normalize(x, axis),
}
