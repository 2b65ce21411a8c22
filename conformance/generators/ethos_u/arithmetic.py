"""Steps that work value by value, or reduce."""

from conformance.builder import TensorSpec
from conformance.generators.ethos_u.draw import QUANTIZED, TYPES, Draw, Step, dims

UNARY = (
    *("ABS", "NEG", "EXP", "LOG", "RSQRT", "LOGISTIC", "TANH", "ELU", "GELU", "HARD_SWISH", "SOFTMAX", "SOFTMAX"),
    *("RELU", "RELU6", "RELU_N1_TO_1", "RELU_0_TO_1", "LEAKY_RELU", "SIN", "L2_NORMALIZATION"),
)
INTEGER_UNARY = ("ABS", "NEG", "RELU", "SIGN")
COMPARISONS = ("EQUAL", "NOT_EQUAL", "GREATER", "GREATER_EQUAL", "LESS", "LESS_EQUAL")


def _numeric(draw: Draw, x: TensorSpec) -> TensorSpec:
    return draw.converted(x, "int8") if x.type == "bool" else x


def _partner(draw: Draw, x: TensorSpec, is_alike: bool = False) -> TensorSpec:
    """A second operand that broadcasts to `x`."""
    shape = dims(x)
    shape = draw.pick(shape, shape, shape, shape[-1:], [], [draw.pick(size, 1) for size in shape])
    quantization = {"scale": x.scales, "zero_point": x.zero_points} if is_alike else draw.quantization(str(x.type))
    if draw.chance(0.15):
        return x
    if draw.chance(0.4):
        return draw.constant(shape, str(x.type), **quantization)
    return draw.graph.input(shape, x.type, **quantization)


def unary(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = _numeric(draw, x)
    name = draw.choice(INTEGER_UNARY if x.type in ("int32", "int64") else UNARY)
    if name == "LEAKY_RELU":
        return draw.graph.op(name, [x], draw.result(x), alpha=draw.pick(0.1, 0.0, 1.5, -0.5, -1.0))
    widens = name == "SOFTMAX" and x.type == "int8" and draw.chance(0.2)
    return draw.graph.op(name, [x], draw.result(x, type="int16" if widens else None))


def binary(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = _numeric(draw, x)
    name = draw.pick("ADD", "ADD", "SUB", "MUL", "MUL", "DIV", "SQUARED_DIFFERENCE", "PRELU", "MINIMUM", "MAXIMUM")
    if name in ("MINIMUM", "MAXIMUM"):
        return draw.graph.op(name, [x, _partner(draw, x, is_alike=draw.chance(0.8))], draw.graph.like(x))
    inputs = [x, _partner(draw, x)]
    if name in ("PRELU", "SQUARED_DIFFERENCE"):
        return draw.graph.op(name, inputs, draw.result(x))
    draw.shuffle(inputs)
    return draw.graph.op(name, inputs, draw.result(x), **draw.activation())


def mask(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = _numeric(draw, x)
    flags = draw.graph.op(draw.choice(COMPARISONS), [x, _partner(draw, x)], draw.result(x, type="bool"))
    if draw.chance(0.2):
        flags = draw.graph.unary("LOGICAL_NOT", flags)
    if draw.chance(0.2):
        flags = draw.graph.op(
            draw.pick("LOGICAL_AND", "LOGICAL_OR"), [flags, _partner(draw, flags)], draw.result(flags)
        )
    if draw.chance(0.4):
        return flags
    return draw.graph.op("SELECT_V2", [flags, x, _partner(draw, x, is_alike=True)], draw.graph.like(x))


def convert(draw: Draw, x: TensorSpec) -> TensorSpec:
    if x.type in QUANTIZED and draw.chance(0.3):
        return draw.graph.op("QUANTIZE", [x], draw.graph.tensor(dims(x), draw.pick(*QUANTIZED, "int32"), scale=0.2))
    return draw.converted(x, draw.choice([type for type in (*dict.fromkeys(TYPES), "bool") if type != x.type]))


def island(draw: Draw, x: TensorSpec) -> TensorSpec:
    floats = draw.graph.unary(draw.pick("EXP", "SIN", "TANH", "NEG"), draw.converted(x, "float32"))
    return draw.converted(floats, str(x.type))


def reduce(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = draw.ranked(x)
    shape, keeps = dims(x), draw.chance(0.5)
    names = ("REDUCE_ANY", "REDUCE_ALL") if x.type == "bool" else ("MEAN", "MEAN", "SUM", "REDUCE_MAX", "REDUCE_MIN")
    name = draw.choice(names)
    axes = sorted({draw.randrange(len(shape)) for _ in range(draw.pick(1, 1, 2, 3))})
    left = [1 if axis in axes else size for axis, size in enumerate(shape) if keeps or axis not in axes]
    written = [axis - len(shape) for axis in axes] if draw.chance(0.2) else axes
    result = draw.result(x, left) if name in ("MEAN", "SUM") else draw.graph.like(x, left)
    return draw.graph.op(name, [x, draw.parameter(written)], result, keep_dims=keeps)


def arg_max(draw: Draw, x: TensorSpec) -> TensorSpec:
    x = draw.ranked(x if x.type in QUANTIZED else draw.converted(x, "int8"))
    shape, type = dims(x), draw.pick("int32", "int64")
    axis = draw.pick(-1, len(shape) - 1, draw.axis(len(shape)))
    del shape[axis]
    return draw.graph.op("ARG_MAX", [x, draw.parameter(axis)], draw.result(x, shape, type), output_type=type)


STEPS: dict[Step, int] = {unary: 10, binary: 10, mask: 3, convert: 5, island: 2, reduce: 8, arg_max: 2}
