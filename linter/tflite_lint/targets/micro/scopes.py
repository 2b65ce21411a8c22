"""Which operators a table looks at, so that every reason is given but none that only follows from another."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from tflite_lint.model import Model, Operator
from tflite_lint.targets.stages import Scope

_INVOKED: WeakKeyDictionary[Model, set[int]] = WeakKeyDictionary()


def unless_broken(*rules: str) -> Scope:
    """Operators that have their operands, and have broken none of these rules."""
    barring = {"malformed-operator", *rules}
    return lambda assessment, op: all(v.constraint.rule not in barring for v in assessment.violations_of(op))


well_formed = unless_broken()
well_typed = unless_broken("unsupported-type", "type-mismatch", "hybrid-model", "missing-quantization")
well_shaped = unless_broken("unsupported-rank", "non-constant-operand", "dynamic-shape")


def is_invoked(op: Operator) -> bool:
    """Micro prepares every subgraph, but an inference runs only the first and those that it calls."""
    model = op.graph.model
    if model not in _INVOKED:
        reached, waiting = {0}, [model.subgraphs[0]]
        while waiting:
            callees = {graph for caller in waiting.pop().operators for graph in model.callees(caller)}
            waiting += (graph for graph in callees if graph.index not in reached)
            reached.update(graph.index for graph in callees)
        _INVOKED[model] = reached
    return op.graph.index in _INVOKED[model]


def invoked(scope: Scope) -> Scope:
    return lambda assessment, op: scope(assessment, op) and is_invoked(op)
