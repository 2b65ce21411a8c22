"""Demands on any operator's tensors: fixed shapes, quantization and types."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tflite_lint.model import Operator, Tensor, format_shape, is_known
from tflite_lint.rules.constraint import Constraint, constraint
from tflite_lint.rules.operands import Operand, first_found, names_of
from tflite_lint.rules.quantization import QUANTIZE_FULLY, REQUANTIZE
from tflite_lint.rules.shapes import FIX_INPUT_SHAPE
from tflite_lint.rules.types import type_in
from tflite_lint.targets.ethos_u.view import FEATURE_MAPS, TENSORS, declared_shape

QUANTIZED_TYPES = "int8 uint8 int16"
_QUANTIZED_TYPES = QUANTIZED_TYPES.split()
_SCALE_LIMIT = 2.0**32  # from here on, the shift that stands for a scale is negative


@constraint("dynamic-shape", "only the first axis of a tensor may be dynamic", FIX_INPUT_SHAPE)
def static_shapes(op: Operator) -> str | None:
    dynamic = next((tensor for tensor in TENSORS.tensors(op) if any(axis > 0 for axis in tensor.dynamic_axes)), None)
    return None if dynamic is None else f"dynamic shape {format_shape(dynamic.signature or ())}"


@constraint(
    "unsupported-rank",
    "a tensor that is computed at run time must have at least one axis",
    "give the value the shape [1], as with keepdims=True on a reduction, and fix the rank of every input",
)
def no_scalars(op: Operator) -> str | None:
    scalar = next((t for t in TENSORS.tensors(op) if is_known(t.shape) and not declared_shape(op.graph, t)), None)
    return None if scalar is None else f"a scalar or shapeless {'output' if scalar in op.outputs else 'input'}"


def data_types(types: str) -> Constraint:
    return type_in(types, *FEATURE_MAPS).helping(
        "compute this step on quantized int8 or int16 tensors, or move it into the application"
    )


def scaled(*operands: Operand) -> Constraint:
    """Only of the types that Vela takes as quantized: a float tensor is refused for its type."""

    def describe(name: str, tensor: Tensor) -> str | None:
        quantization = tensor.quantization
        is_scaled = quantization is not None and quantization.scales and quantization.zero_points
        return None if is_scaled or tensor.type not in _QUANTIZED_TYPES else f"unquantized {tensor.type} {name}"

    return Constraint(
        "missing-quantization",
        f"the {names_of(operands)} must have a scale and a zero point",
        QUANTIZE_FULLY,
        lambda op: first_found(op, operands, describe),
    )


@constraint(
    "unsupported-quantization",
    f"scales must be below {_SCALE_LIMIT:.2g}",
    "look for huge values in the weights and the representative dataset, and convert again",
)
def scales_in_range(op: Operator) -> str | None:
    largest = max((max(t.quantization.scales, default=0) for t in op.operands if t.quantization), default=0)
    return f"scale {largest:.7g}" if largest >= _SCALE_LIMIT else None


def zero_points_within(ranges: Mapping[str, Sequence[range]], required: str, *operands: Operand) -> Constraint:
    def describe(name: str, tensor: Tensor) -> str | None:
        if tensor.quantization is None or tensor.type not in ranges:
            return None
        outside = (z for z in tensor.quantization.zero_points if not any(int(z) in r for r in ranges[tensor.type]))
        return next((f"zero point {point} on its {tensor.type} {name}" for point in outside), None)

    return Constraint("unsupported-quantization", required, REQUANTIZE, lambda op: first_found(op, operands, describe))


def unfused_for(types: str) -> Constraint:
    """Vela makes an operator of a fused activation, and if that one is refused, both are."""
    refused = types.split()

    @constraint(
        "unsupported-activation",
        f"an activation cannot be applied to {' or '.join(refused)} values",
        "compute this step on quantized int8 or int16 tensors, or clamp the result in the application",
        about="activation",
    )
    def check(op: Operator) -> str | None:
        activation = op.option("fused_activation_function", "NONE")
        return (
            f"fused {activation} on {op.output().type}"
            if activation != "NONE" and op.output().type in refused
            else None
        )

    return check
