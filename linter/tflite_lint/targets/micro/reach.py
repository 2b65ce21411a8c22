"""Micro prepares every subgraph, but an inference runs only the first and those that it calls."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from tflite_lint.model import Model, Operator
from tflite_lint.targets.assessment import Assessment
from tflite_lint.targets.stages import still_taken

_INVOKED: WeakKeyDictionary[Model, set[int]] = WeakKeyDictionary()


def is_invoked(op: Operator) -> bool:
    model = op.graph.model
    if model not in _INVOKED:
        reached, waiting = {0}, [model.subgraphs[0]]
        while waiting:
            callees = {graph for caller in waiting.pop().operators for graph in model.callees(caller)}
            waiting += (graph for graph in callees if graph.index not in reached)
            reached.update(graph.index for graph in callees)
        _INVOKED[model] = reached
    return op.graph.index in _INVOKED[model]


def reaches_inference(assessment: Assessment, op: Operator) -> bool:
    return still_taken(assessment, op) and is_invoked(op)
