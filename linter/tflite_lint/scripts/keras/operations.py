"""The functions of `tf`, `tf.nn`, `keras.ops` and the Keras backend, by the last part of their names."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

from tflite_lint.scripts.converter import linear, ops
from tflite_lint.scripts.converter.emit import INTEGERS, emit, emit_many
from tflite_lint.scripts.converter.graph import Value, filled, pairs, scalar, vector, weights
from tflite_lint.scripts.converter.shapes import axis_of, with_size
from tflite_lint.scripts.keras.activations import ACTIVATIONS, one_operator, relu
from tflite_lint.scripts.keras.arguments import dtype_of
from tflite_lint.scripts.keras.layers.core import dot
from tflite_lint.scripts.keras.layers.reshaping import flatten, repeat_vector
from tflite_lint.scripts.keras.linear_operations import LINEAR_OPERATIONS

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
_REDUCTIONS = {
    "mean": "MEAN",
    "sum": "SUM",
    "max": "REDUCE_MAX",
    "min": "REDUCE_MIN",
    "prod": "REDUCE_PROD",
    "any": "REDUCE_ANY",
    "all": "REDUCE_ALL",
}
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


def _standardized_image(x: Value) -> Value:
    mean, variance = ops.moments(x, (-1, -2, -3))
    return ops.divide(ops.subtract(x, mean), ops.binary("MAXIMUM", emit("SQRT", variance), weights()))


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
    return ops.split(x, [end - start for start, end in itertools.pairwise(bounds)], axis)


def _like(fill: float) -> Operation:
    def make(x: Value) -> Value:
        if x.is_static:
            return filled(x.shape, fill, x.dtype)
        return emit("BROADCAST_TO", scalar(fill, x.dtype), ops.shape_of(x)) if fill else emit("ZEROS_LIKE", x)

    return make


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
    "divide_no_nan": lambda x, y: ops.select(ops.binary("EQUAL", y, 0.0), 0.0, ops.divide(x, y)),
    "log1p": lambda x: emit("LOG", ops.add(x, 1.0)),
    "add_n": lambda x: emit("ADD_N", *x) if len(x) > 2 else ops.add(*x),
    "moments": _moments,
    "batch_normalization": lambda x, mean, variance, offset, scale, variance_epsilon: ops.normalize(
        x, mean, variance, offset, scale, variance_epsilon
    ),
    **dict.fromkeys(("l2_normalize", "normalize"), lambda x, axis=-1: ops.l2_normalize(x, axis)),
    "norm": _norm,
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
    "flip_left_right": lambda x: emit("REVERSE_V2", x, vector([x.rank - 2])),
    "flip_up_down": lambda x: emit("REVERSE_V2", x, vector([x.rank - 3])),
    "per_image_standardization": _standardized_image,
    "pad": _pad,
    **dict.fromkeys(("gather", "take"), lambda x, indices, axis=0: linear.gather(x, indices, axis)),
    "embedding_lookup": lambda x, ids: linear.gather(x, ids),
    "one_hot": lambda x, depth=None, num_classes=None: linear.one_hot(x, depth or num_classes),
    "zeros_like": _like(0.0),
    "ones_like": _like(1.0),
    "depth_to_space": lambda x, block_size: emit("DEPTH_TO_SPACE", ops.ranked(x, 4), block_size=block_size),
    "space_to_depth": lambda x, block_size: emit("SPACE_TO_DEPTH", ops.ranked(x, 4), block_size=block_size),
    "resize": lambda x, size, method="bilinear", interpolation=None: ops.resize(x, size, interpolation or method),
    "rgb_to_grayscale": lambda x: linear.tensordot(x, 1),
    **LINEAR_OPERATIONS,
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
