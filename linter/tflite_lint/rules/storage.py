"""Constraints that a loader puts on what the file stores, whatever the operator computes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from tflite_lint.model import Operator, Tensor, is_known
from tflite_lint.rules.constraint import Constraint, constraint
from tflite_lint.rules.operands import REEXPORT, Operand
from tflite_lint.rules.types import type_in
from tflite_lint.words import either


@dataclass(frozen=True)
class TensorDemand:
    """A demand on any tensor, which can also be put to one that no operator touches."""

    rule: str
    required: str
    help: str
    objection: Callable[[Tensor], str | None]

    @cached_property
    def on_operands(self) -> Constraint:
        def check(op: Operator) -> str | None:
            return next(filter(None, map(self.objection, op.operands)), None)

        return Constraint(self.rule, self.required, self.help, check)


def tensor_types_in(types: str) -> TensorDemand:
    allowed = types.split()
    return TensorDemand(
        "unsupported-type",
        f"tensors must be {either(allowed)}",
        "compute in float32 or int8, keep weights at 8 bits or more, and handle other data in the application",
        lambda t: f"a tensor of type {t.type}" if is_known(t.type) and t.type not in allowed else None,
    )


@constraint("malformed-operator", "the operator's table of options must be stored", REEXPORT)
def has_options(op: Operator) -> str | None:
    return None if op.options_type or op.options or op.origin else "no options"


def int32_list(operand: Operand) -> Constraint:
    """For a constant that is read as int32 whatever its type, which only a single value survives."""
    lists = Operand(operand.name, lambda op: [t for t in operand.tensors(op) if t.type != "int32" and t.elements > 1])
    return type_in("int32", lists).helping(f"give the {operand.name} as int32")
