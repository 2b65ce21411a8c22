"""A well-formed use of each operator that TFLite Micro has a kernel for, in any type and at any rank that fits."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from conformance.builder import Graph, TensorSpec

Recipe = Callable[[Graph, str, TensorSpec], object]  # adds the named operator on the given input
RECIPES: dict[str, Recipe] = {}
RANKS: dict[str, int] = {}  # for those that need one

# Scale and zero point that an output must have.
_FIXED = {
    ("SOFTMAX", "int8"): (1 / 256, -128),
    ("LOGISTIC", "int8"): (1 / 256, -128),
    ("LOG_SOFTMAX", "int8"): (1 / 16, 127),
    **{(name, "int16"): (1 / 32768, 0) for name in ("SOFTMAX", "LOGISTIC", "TANH")},
}


def recipe(names: str, rank: int | None = None) -> Callable[[Recipe], Recipe]:
    def register(build: Recipe) -> Recipe:
        RECIPES.update(dict.fromkeys(names.split(), build))
        RANKS.update(dict.fromkeys(names.split(), rank) if rank else {})
        return build

    return register


def _weights(g: Graph, x: TensorSpec, shape: list[int]) -> TensorSpec:
    return g.weights(shape, "int8" if x.type == "int16" else x.type)


def _bias(g: Graph, x: TensorSpec, size: int) -> TensorSpec:
    if not x.scales:
        return g.weights([size], x.type)
    return g.weights([size], "int64" if x.type == "int16" else "int32", scale=0.01)


@recipe("""
    ABS CAST CEIL COS ELU EXP FLOOR HARD_SWISH L2_NORMALIZATION LEAKY_RELU LOG LOG_SOFTMAX LOGICAL_NOT LOGISTIC NEG RELU
    RELU6 ROUND RSQRT SIN SOFTMAX SQRT SQUARE TANH ZEROS_LIKE
""")
def _unary(g: Graph, name: str, x: TensorSpec) -> None:
    scale, zero_point = _FIXED.get((name, x.type), (x.scales, 0))
    g.op(name, [x], g.like(x, scale=scale, zero_point=zero_point))


@recipe("ADD ADD_N DIV FLOOR_DIV FLOOR_MOD LOGICAL_AND LOGICAL_OR MAXIMUM MINIMUM MUL SQUARED_DIFFERENCE SUB")
def _binary(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x, g.weights(x.shape, x.type)], g.like(x))


@recipe("EQUAL NOT_EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL")
def _comparison(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x, g.weights(x.shape, x.type)], g.tensor(x.shape, "bool"))


@recipe("QUANTIZE DEQUANTIZE")
def _conversion(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x], g.tensor(x.shape, "int8" if name == "QUANTIZE" else "float32"))


@recipe("PRELU")
def _prelu(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x, _weights(g, x, x.shape[-1:])], g.like(x))


@recipe("CONV_2D DEPTHWISE_CONV_2D", rank=4)
def _convolution(g: Graph, name: str, x: TensorSpec) -> None:
    depth = x.shape[3]
    weights = _weights(g, x, [depth if name == "CONV_2D" else 1, 3, 3, depth])
    g.op(name, [x, weights, _bias(g, x, depth)], g.like(x))


@recipe("TRANSPOSE_CONV", rank=4)
def _transposed(g: Graph, name: str, x: TensorSpec) -> None:
    depth = x.shape[3]
    g.op(name, [g.constant(x.shape), _weights(g, x, [depth, 3, 3, depth]), x, _bias(g, x, depth)], g.like(x))


@recipe("FULLY_CONNECTED")
def _dense(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x, _weights(g, x, [3, x.shape[-1]]), _bias(g, x, 3)], g.like(x, [*x.shape[:-1], 3]), keep_num_dims=True)


@recipe("BATCH_MATMUL")
def _matmul(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x, g.weights([x.shape[-1], 3], x.type)], g.like(x, [*x.shape[:-1], 3]))


@recipe("AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D", rank=4)
def _pool(g: Graph, name: str, x: TensorSpec) -> None:
    g.unary(name, x)


@recipe("MEAN SUM REDUCE_ALL REDUCE_MAX REDUCE_MIN")
def _reduction(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x, g.constant([0])], g.like(x, x.shape[1:]))


@recipe("ARG_MAX ARG_MIN")
def _position(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x, g.constant(0)], g.tensor(x.shape[1:], "int32"))


@recipe("CUMSUM REVERSE_V2")
def _along_axis(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x, g.constant([0])], g.like(x))


@recipe("RESHAPE EXPAND_DIMS")
def _add_axis(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x, g.constant([1, *x.shape] if name == "RESHAPE" else 0)], g.like(x, [1, *x.shape]))


@recipe("SQUEEZE")
def _squeeze(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x], g.like(x, [size for size in x.shape if size != 1]))


@recipe("TRANSPOSE")
def _transpose(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x, g.constant(range(len(x.shape))[::-1])], g.like(x, x.shape[::-1]))


@recipe("PAD PADV2 MIRROR_PAD")
def _pad(g: Graph, name: str, x: TensorSpec) -> None:
    value = [g.weights([], x.type)] if name == "PADV2" else []
    g.op(name, [x, g.constant([[0, 1]] * len(x.shape)), *value], g.like(x, [size + 1 for size in x.shape]))


@recipe("SLICE STRIDED_SLICE")
def _slice(g: Graph, name: str, x: TensorSpec) -> None:
    ones = [1] * len(x.shape)
    strides = [g.constant(ones)] if name == "STRIDED_SLICE" else []
    g.op(name, [x, g.constant([0] * len(ones)), g.constant(ones), *strides], g.like(x, ones))


@recipe("CONCATENATION")
def _concatenation(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x, g.weights(x.shape, x.type)], g.like(x, [*x.shape[:-1], 2 * x.shape[-1]]), axis=-1)


@recipe("PACK")
def _pack(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x, x], g.like(x, [2, *x.shape]), values_count=2)


@recipe("UNPACK")
def _unpack(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x], [g.like(x, x.shape[1:]) for _ in range(x.shape[0])], num=x.shape[0])


@recipe("SPLIT SPLIT_V")
def _split(g: Graph, name: str, x: TensorSpec) -> None:
    half = x.shape[-1] // 2
    inputs = [g.constant(-1), x] if name == "SPLIT" else [x, g.constant([half, half]), g.constant(-1)]
    g.op(name, inputs, [g.like(x, [*x.shape[:-1], half]) for _ in range(2)], num_splits=2)


@recipe("GATHER GATHER_ND EMBEDDING_LOOKUP")
def _gather(g: Graph, name: str, x: TensorSpec) -> None:
    indices = g.constant([[0], [0]] if name == "GATHER_ND" else [0, 0])
    g.op(name, [indices, x] if name == "EMBEDDING_LOOKUP" else [x, indices], g.like(x, [2, *x.shape[1:]]))


@recipe("RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR", rank=4)
def _resize(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x, g.constant([5, 5])], g.like(x, [x.shape[0], 5, 5, x.shape[3]]))


@recipe("DEPTH_TO_SPACE SPACE_TO_DEPTH", rank=4)
def _blocks(g: Graph, name: str, x: TensorSpec) -> None:
    n, h, w, c = x.shape
    shape = [n, 2 * h, 2 * w, c // 4] if name == "DEPTH_TO_SPACE" else [n, h // 2, w // 2, 4 * c]
    g.op(name, [x], g.like(x, shape), block_size=2)


@recipe("BATCH_TO_SPACE_ND SPACE_TO_BATCH_ND")
def _batches(g: Graph, name: str, x: TensorSpec) -> None:
    axes = max(len(x.shape) - 2, 1)
    g.op(name, [x, g.constant([1] * axes), g.constant([[0, 0]] * axes)], g.like(x))


@recipe("SELECT_V2")
def _select(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [g.input(x.shape, "bool"), x, g.weights(x.shape, x.type)], g.like(x))


@recipe("BROADCAST_TO")
def _broadcast(g: Graph, name: str, x: TensorSpec) -> None:
    shape = [max(size, 2) for size in x.shape]
    g.op(name, [x, g.constant(shape)], g.like(x, shape))


@recipe("BROADCAST_ARGS", rank=1)
def _broadcast_args(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x, x], g.like(x))


@recipe("FILL")
def _fill(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [g.constant(x.shape), g.weights([], x.type)], g.like(x))


@recipe("SHAPE")
def _shape(g: Graph, name: str, x: TensorSpec) -> None:
    g.op(name, [x], g.tensor([len(x.shape)], "int32"), out_type="int32")


@recipe("DYNAMIC_UPDATE_SLICE")
def _update(g: Graph, name: str, x: TensorSpec) -> None:
    rank = len(x.shape)
    g.op(name, [x, g.weights([1] * rank, x.type), g.constant([0] * rank)], g.like(x))


@recipe("SVDF", rank=2)
def _svdf(g: Graph, name: str, x: TensorSpec) -> None:
    batch, features = x.shape
    state = g.like(x, [batch, 3 * 5], variable=True)
    inputs = [x, _weights(g, x, [3, features]), _weights(g, x, [3, 5]), _bias(g, x, 3), state]
    g.op(name, inputs, g.like(x, [batch, 3]), rank=1)


@recipe("UNIDIRECTIONAL_SEQUENCE_LSTM", rank=3)
def _lstm(g: Graph, name: str, x: TensorSpec) -> None:
    batch, steps, features = x.shape
    inputs: list[Any] = [x, *(_weights(g, x, [3, size]) for size in [features] * 4 + [3] * 4), None, None, None]
    inputs += [*(_bias(g, x, 3) for _ in range(4)), None, None, g.like(x, [batch, 3], variable=True)]
    cell = g.tensor([batch, 3], "int16", scale=2**-11) if x.scales else g.like(x, [batch, 3])
    cell.variable = True
    g.op(name, [*inputs, cell, None, None, None, None], g.like(x, [batch, steps, 3]), fused_activation_function="TANH")
