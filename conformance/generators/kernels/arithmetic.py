"""Element-wise operators and reductions."""

from __future__ import annotations

from typing import Any

from conformance.generators.kernels.draw import Draw, Recipes

FIXED_OUTPUTS = {
    "LOGISTIC": {"int8": (1 / 256, -128), "uint8": (1 / 256, 0), "int16": (1 / 32768, 0)},
    "SOFTMAX": {"int8": (1 / 256, -128), "uint8": (1 / 256, 0), "int16": (1 / 32768, 0)},
    "TANH": {"int8": (1 / 128, 0), "uint8": (1 / 128, 128), "int16": (1 / 32768, 0)},
    "LOG_SOFTMAX": {"int8": (1 / 16, 127), "uint8": (1 / 16, 255)},
    "L2_NORMALIZATION": {"int8": (1 / 128, 0), "uint8": (1 / 128, 128)},
}
COMPARISONS = "EQUAL NOT_EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL"
WITH_ACTIVATION = "ADD SUB MUL DIV"


def unary(draw: Draw) -> None:
    shape = draw.shape()
    fixed = FIXED_OUTPUTS.get(draw.name, {}).get(draw.type)
    output = draw.tensor(shape, scale=fixed[0], zero_point=fixed[1]) if fixed else draw.tensor(shape)
    options: dict[str, dict[str, Any]] = {
        "LEAKY_RELU": {"alpha": draw.pick(0.2, 0.2, 0.0, 0.003, 0.004, -0.5, 2.0, 200.0)},
        "SOFTMAX": {"beta": draw.pick(1.0, 1.0, 0.5)},
        "FAKE_QUANT": {"min": -1.0, "max": 1.0, "num_bits": 8, "narrow_range": draw.chance(0.2)},
    }
    draw.op([draw.input(shape)], output, **options.get(draw.name, {}))


def conversion(draw: Draw) -> None:
    shape = draw.shape()
    targets = {"DEQUANTIZE": ["float32"], "QUANTIZE": ["int8", "uint8", "int16"]}
    target = draw.pick(*targets.get(draw.name, ["float32", "float16", "int8", "int32", "int64", "bool"]))
    draw.op([draw.input(shape)], draw.tensor(shape, target))


def binary(draw: Draw) -> None:
    shape = draw.shape()
    other = draw.pick(shape, shape, shape[-1:], [], [draw.pick(1, size) for size in shape])
    second = draw.filled(other) if draw.name == "PRELU" or draw.chance(0.3) else draw.input(other)
    options = {"fused_activation_function": draw.activation()} if draw.name in WITH_ACTIVATION.split() else {}
    output = draw.tensor(shape, "bool" if draw.name in COMPARISONS.split() else None)
    draw.op([draw.input(shape), second], output, **options)


def same_shaped(draw: Draw) -> None:
    shape = draw.shape()
    draw.op([draw.input(shape), draw.input(shape)], shape)


def select(draw: Draw) -> None:
    shape = draw.shape()
    condition = draw.input(draw.pick(shape, shape, shape[:1], shape[-1:], []), "bool")
    draw.op([condition, draw.input(shape), draw.input(shape)], shape)


def reduction(draw: Draw) -> None:
    shape, keep = draw.shape(), draw.chance(0.5)
    axes = draw.rng.sample(range(len(shape)), draw.rng.randint(0 if draw.chance(0.1) else bool(shape), len(shape)))
    reduced = [1 if axis in axes else size for axis, size in enumerate(shape) if keep or axis not in axes]
    written = [axis - len(shape) * draw.chance(0.2) for axis in axes]
    draw.op([draw.input(shape), draw.integers(written)], reduced, keep_dims=keep)


def along_axis(draw: Draw) -> None:
    shape = draw.shape(least=1)
    axis = draw.axis(len(shape))
    rest = [size for index, size in enumerate(shape) if index != axis % len(shape)]
    output = draw.tensor(shape) if draw.name == "CUMSUM" else draw.tensor(rest, "int32")
    draw.op([draw.input(shape), draw.integers(axis)], output)


def top_k(draw: Draw) -> None:
    shape = draw.shape(least=1)
    kept = [*shape[:-1], 1]
    draw.op([draw.input(shape), draw.integers(1)], [draw.tensor(kept), draw.tensor(kept, "int32")])


def segments(draw: Draw) -> None:
    count = [] if draw.name == "SEGMENT_SUM" else [draw.integers(2)]
    draw.op([draw.input([3, 2]), draw.integers([0, 0, 1]), *count], [2, 2])


def spectrum(draw: Draw) -> None:
    length = draw.pick(8, 8, 6)
    draw.op([draw.input([2, 1, 8]), draw.integers([1, length])], draw.tensor([2, 1, length // 2 + 1], "complex64"))


RECIPES: Recipes = {
    """ABS CEIL COS ELU EXP FAKE_QUANT FLOOR GELU HARD_SWISH L2_NORMALIZATION LEAKY_RELU LOG LOGICAL_NOT LOGISTIC
    LOG_SOFTMAX NEG RELU RELU6 RELU_0_TO_1 RELU_N1_TO_1 ROUND RSQRT SIGN SIN SOFTMAX SQRT SQUARE TANH
    ZEROS_LIKE""": unary,
    "CAST QUANTIZE DEQUANTIZE": conversion,
    f"""{COMPARISONS} {WITH_ACTIVATION} BITWISE_XOR FLOOR_DIV FLOOR_MOD LOGICAL_AND LOGICAL_OR MAXIMUM MINIMUM POW PRELU
    RIGHT_SHIFT SQUARED_DIFFERENCE""": binary,
    "ADD_N ATAN2 STABLEHLO_ADD STABLEHLO_AND STABLEHLO_MAXIMUM STABLEHLO_MULTIPLY STABLEHLO_SHIFT_LEFT": same_shaped,
    "SELECT SELECT_V2": select,
    "MEAN SUM REDUCE_MAX REDUCE_MIN REDUCE_PROD REDUCE_ANY REDUCE_ALL": reduction,
    "ARG_MAX ARG_MIN CUMSUM": along_axis,
    "TOPK_V2": top_k,
    "SEGMENT_SUM UNSORTED_SEGMENT_SUM UNSORTED_SEGMENT_MAX": segments,
    "RFFT2D": spectrum,
}
