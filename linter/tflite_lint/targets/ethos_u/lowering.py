"""What stops Vela after it has given an operator to the NPU, when there is no way back to the CPU."""

from __future__ import annotations

from tflite_lint.model import Operator, Tensor, is_known
from tflite_lint.rules.constraint import constraint
from tflite_lint.rules.operands import constant, inputs_at
from tflite_lint.targets.assessment import Assessment, Consequence
from tflite_lint.targets.ethos_u.constraints import movement, reductions, weights, windows
from tflite_lint.targets.ethos_u.constraints.tensors import QUANTIZED_TYPES, data_types
from tflite_lint.targets.ethos_u.view import declared_shape, where_known
from tflite_lint.targets.stages import Row, Table, remaining, still_taken
from tflite_lint.targets.target import Stage

_COMMON_REFUSALS = (
    Row("TRANSPOSE_CONV", weights.constant_weights),
    Row("SOFTMAX", where_known(reductions.channels_at_most(1 << 16, "apply softmax in the application"))),
)
_COMMON_CRASHES = (
    Row("STRIDED_SLICE", movement.slice_keeps(every_axis=True)),
    Row("TILE", constant(inputs_at("multiples", 1))),
)


@constraint(
    "unsupported-type",
    "a bool tensor with one or more axes cannot be an input or output of the model",
    "pass the mask as int8 or float; or return the values, and compare them in the application",
)
def _no_bool_at_boundary(op: Operator) -> str | None:
    def is_mask(tensor: Tensor) -> bool:
        is_bool = is_known(tensor.type) and tensor.type == "bool"
        return is_bool and not tensor.is_constant and bool(declared_shape(op.graph, tensor))

    if any(op.graph.is_input(tensor) and is_mask(tensor) for tensor in op.present_inputs):
        return "a bool model input"
    return "a bool model output" if any(op.graph.is_output(t) and is_mask(t) for t in op.outputs) else None


def _convert_bools(assessment: Assessment) -> None:
    """Vela recodes these with NPU operators of its own, even where the NPU has none and the CPU does the work."""
    for op in assessment.model.operators:
        if remaining(assessment, op):
            assessment.check(op, _no_bool_at_boundary, Consequence.REJECTED)


def u55_lowering() -> tuple[Stage, ...]:
    """From architecture/ethosu55/ethos_u55_constraints.cpp and compiler/scheduler_decompose.cpp."""
    refusals = (
        *_COMMON_REFUSALS,
        Row("CONV_2D DEPTHWISE_CONV_2D", weights.constant_weights),
        Row("CONV_2D", windows.long_stride_ungrouped),
        Row("ARG_MAX", reductions.three_axes),
    )
    return (
        Table(Consequence.CRASH, _COMMON_CRASHES, still_taken),
        Table(Consequence.REJECTED, refusals, still_taken),
        _convert_bools,
    )


def u85_lowering() -> tuple[Stage, ...]:
    """From architecture/ethosu85/ethos_u85_constraints.cpp and the block tables in ethos_u85.cpp."""
    crashes = (
        *_COMMON_CRASHES,
        Row("ADD SUB MUL", data_types(f"{QUANTIZED_TYPES} int32 bool")),
    )
    return Table(Consequence.CRASH, crashes, still_taken), Table(Consequence.REJECTED, _COMMON_REFUSALS, still_taken)
