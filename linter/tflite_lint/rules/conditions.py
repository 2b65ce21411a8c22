"""Conditions under which a kernel makes a demand."""

from __future__ import annotations

from tflite_lint.rules.constraint import Constraint
from tflite_lint.rules.operands import INPUT, Operand
from tflite_lint.words import either


def for_types(types: str, *constraints: Constraint, of: Operand = INPUT) -> list[Constraint]:
    """The same demands, made only where an operand has one of these types."""
    chosen = types.split()
    condition = f"for {either(chosen)} {of.name}"
    return [c.when(condition, lambda op: any(t.type in chosen for t in of.tensors(op)[:1])) for c in constraints]
