"""Constraints on an operator's options and version."""

from __future__ import annotations

from tflite_lint.model import Operator
from tflite_lint.rules.constraint import Constraint, constraint
from tflite_lint.rules.operands import span_of
from tflite_lint.words import either


def stride_at_most(limit: int) -> Constraint:
    @constraint(
        "unsupported-stride",
        f"strides must be 1 to {limit}",
        "use a smaller stride here and pool afterwards, such as stride 2 and a pool of 2 for stride 4",
        about="stride",
    )
    def check(op: Operator) -> str | None:
        height, width = op.option("stride_h"), op.option("stride_w")
        return f"stride {height}x{width}" if height > limit or width > limit else None

    return check


def activation_in(activations: str) -> Constraint:
    allowed = activations.split()

    @constraint(
        "unsupported-activation",
        f"the fused activation must be {either(allowed)}",
        "apply the activation as an operator of its own",
        about="activation",
    )
    def check(op: Operator) -> str | None:
        activation = op.option("fused_activation_function", "NONE")
        return None if activation in allowed else f"fused {activation}"

    return check


def version_between(oldest: int, newest: int) -> Constraint:
    @constraint(
        "unsupported-version",
        f"the operator version must be {span_of(oldest, newest)}",
        "convert with a TensorFlow release that is no newer than the runtime, or update the runtime",
    )
    def check(op: Operator) -> str | None:
        return None if oldest <= op.version <= newest else f"version {op.version}"

    return check
