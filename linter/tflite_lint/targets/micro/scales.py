"""The scales and zero points that Micro's fixed-point arithmetic can work with."""

from __future__ import annotations

import math
from collections.abc import Callable

from tflite_lint.model import Operator
from tflite_lint.rules.constraint import Constraint, constraint
from tflite_lint.rules.operands import OUTPUT, Operand, first_found, names_of
from tflite_lint.rules.quantization import REQUANTIZE, zero_point_is

_RULE = "unsupported-quantization"
_RECALIBRATE = "calibrate with a representative dataset that makes this operator's values vary, and convert again"


def for_type(kind: str, *constraints: Constraint, operand: Operand = OUTPUT) -> list[Constraint]:
    """The constraints, for operators whose operand has one of these types."""
    kinds = kind.split()
    condition = f"for {' and '.join(kinds)}"
    return [c.when(condition, lambda op: any(t.type in kinds for t in operand.tensors(op))) for c in constraints]


def fixed_output(steps: int, zero_point: int, tolerance: float = 0.0) -> tuple[Constraint, Constraint]:
    @constraint(_RULE, f"the output's scale must be 1/{steps}", REQUANTIZE)
    def check(op: Operator) -> str | None:
        scale = op.output().scale
        return None if abs(scale * steps - 1) <= tolerance else f"output scale {scale:.7g}"

    return check, zero_point_is(zero_point, OUTPUT)


def unquantized(*operands: Operand) -> Constraint:
    return Constraint(
        _RULE,
        f"the {names_of(operands)} must not have a scale",
        "quantize to int8 or 16x8, which leaves int32 for plain integers",
        lambda op: first_found(op, operands, lambda name, t: f"quantized {name}" if t.is_quantized else None),
    )


@constraint("quantization-mismatch", "the input and output must have the same scale and zero point", REQUANTIZE)
def nearly_same_quantization(op: Operator) -> str | None:
    source, result = op.input(), op.output()
    if abs(source.scale - result.scale) > 1e-6:
        return f"scales {source.scale:.7g} and {result.scale:.7g}"
    return (
        None if source.zero_point == result.zero_point else f"zero points {source.zero_point} and {result.zero_point}"
    )


@constraint("invalid-per-axis-quantization", "the weights need one scale, or one for each output channel", REQUANTIZE)
def scale_per_channel(op: Operator) -> str | None:
    weights = op.input(1)
    if weights.quantization is None or not weights.quantization.is_per_axis:
        return None
    scales, axis = len(weights.quantization.scales), weights.quantization.axis
    channels = weights.dim({"DEPTHWISE_CONV_2D": 3, "FULLY_CONNECTED": axis}.get(op.name, 0))
    return None if scales == channels == weights.dim(axis) else f"{scales:,} scales along axis {axis}"


@constraint("quantization-mismatch", "the bias's scale must be the input's times the weights'", _RECALIBRATE)
def bias_scale(op: Operator) -> str | None:
    weights, bias = op.input(1), op.optional_input(2)
    if bias is None or (weights.quantization and weights.quantization.is_per_axis):
        return None
    product, output_scale = op.input().scale * weights.scale, op.output().scale
    if output_scale > 0 and abs(product - bias.scale) <= 0.02 * output_scale:
        return None
    return f"bias scale {bias.scale:.7g}, a product of {product:.7g} and output scale {output_scale:.7g}"


def scales_where(required: str, holds: Callable[..., bool], *operands: Operand) -> Constraint:
    """`holds` is given the scales of the operands' tensors."""

    @constraint(_RULE, required, _RECALIBRATE)
    def check(op: Operator) -> str | None:
        scales = [(operand.name, tensor.scale) for operand in operands for tensor in operand.tensors(op)]
        if holds(*(scale for _, scale in scales)):
            return None
        return " and ".join(dict.fromkeys(f"{name} scale {scale:.7g}" for name, scale in scales))

    return check


def sum_in_range(shift: int, *inputs: Operand) -> Constraint:
    """Terms are shifted left by `shift` bits, and every multiplier after that must lie between 0 and 1."""

    def holds(output: float, *terms: float) -> bool:
        return all(0 < 2 * term < output * 2**shift < math.inf for term in terms)

    required = f"scales must be above 0, and an input's below {2 ** (shift - 1):,} times the output's"
    return scales_where(required, holds, OUTPUT, *inputs)


@constraint(_RULE, "beta times the input's scale must be above 2^-26", _RECALIBRATE)
def softmax_slope(op: Operator) -> str | None:
    beta, scale = op.option("beta", 0.0) if op.name == "SOFTMAX" else 1.0, op.input().scale
    return None if beta * scale > 2**-26 else f"beta {beta:.7g} and input scale {scale:.7g}"


@constraint(
    "tensor-too-large",
    "the sum of the exponentials, relative to the largest, must stay below 512",
    "return the logits and apply softmax in the application",
)
def softmax_sum(op: Operator) -> str | None:
    """The sum depends on the data. This fires where it overflows for scores in the middle of the input's range."""
    source = op.input()
    slope = max(op.option("beta", 0.0) * source.scale, 0)
    return f"{source.dim(-1):,} classes" if source.dim(-1) * math.exp(-128 * slope) >= 512 else None
