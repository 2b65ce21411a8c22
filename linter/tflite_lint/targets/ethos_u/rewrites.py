"""Operators that Vela merges or drops (compiler/tflite_graph_optimiser.cpp and graphir_optimiser.cpp)."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from tflite_lint.model import Operator, Subgraph, Tensor, UnknownValueError
from tflite_lint.targets.assessment import Assessment
from tflite_lint.targets.ethos_u.view import declared_shape
from tflite_lint.targets.stages import Table, remaining

RESHAPES = ("RESHAPE", "SQUEEZE", "EXPAND_DIMS")
# On the NPU these go by the shape of their output, and no longer read the operand that gives it.
_SIZED_BY_OUTPUT = (*RESHAPES, "RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR")


def checked_as_stored(assessment: Assessment, op: Operator) -> bool:
    """Leaves out a convolution that was checked in its merged form."""
    return remaining(assessment, op) and not (op.name.endswith("CONV_2D") and _is_merged(assessment, op))


def _is_merged(assessment: Assessment, convolution: Operator) -> bool:
    source = convolution.graph.producer(convolution.present_inputs[0]) if convolution.present_inputs else None
    return source is not None and assessment.is_absorbed(source)


@dataclass(frozen=True)
class Rewrites:
    """Each rewrite is made only if the NPU would take what it leaves."""

    operators: frozenset[str]
    support: Table

    def __call__(self, assessment: Assessment) -> None:
        for op in assessment.model.operators:
            with assessment.judging(op):
                if op.name in ("CONV_2D", "DEPTHWISE_CONV_2D"):
                    assessment.absorb(*self._batch_folding(op))
                elif op.name == "VAR_HANDLE" and not any(map(self._refuses, op.graph.successors(op))):
                    assessment.absorb(op)
        for graph in assessment.model.subgraphs:
            assessment.absorb(*self._unused(graph))

    def _refuses(self, op: Operator) -> bool:
        if op.name not in self.operators:
            return True
        for constraint in self.support.constraints[op.name]:
            with suppress(UnknownValueError):
                if constraint.probe(op) is not None:
                    return True
        return False

    def _batch_folding(self, convolution: Operator) -> Sequence[Operator]:
        """The SPACE_TO_BATCH_ND and BATCH_TO_SPACE_ND that stand for a convolution's dilation, and reshapes between."""
        graph, source, result = convolution.graph, convolution.input(), convolution.output()
        if len(graph.consumers(source)) != 1 or len(graph.consumers(result)) != 1:
            return ()
        first, last = graph.producer(source), graph.consumers(result)[0]
        if first is None:
            return ()
        between = []
        if _moves_only_ones(first):
            between.append(first)
            first = graph.producer(first.input())
        if first is None or first.name != "SPACE_TO_BATCH_ND":
            return ()
        if _moves_only_ones(last):
            between.append(last)
            last = graph.consumers(last.output())[0]
        if last.name != "BATCH_TO_SPACE_ND":
            return ()
        block = first.input(1).values
        dilation = {"dilation_h_factor": block[0], "dilation_w_factor": block[-1]}
        merged = replace(
            convolution,
            inputs=(replace(first.input(), quantization=source.quantization), *convolution.inputs[1:]),
            outputs=(replace(last.output(), quantization=result.quantization),),
            options={**convolution.options, **dilation},
        )
        object.__setattr__(merged, "graph", graph)
        return () if self._refuses(merged) else (first, *between, last)

    def _unused(self, graph: Subgraph) -> list[Operator]:
        """Operators that lead to no output, such as the SHAPE arithmetic for a RESHAPE that the NPU takes."""
        pending = [op for op in graph.operators if not op.outputs or any(map(graph.is_output, op.outputs))]
        used = set(pending)
        while pending:
            for tensor in self._needed_inputs(pending.pop()):
                producer = graph.producer(tensor)
                if producer is not None and producer not in used:
                    used.add(producer)
                    pending.append(producer)
        return [op for op in graph.operators if op not in used]

    def _needed_inputs(self, op: Operator) -> Sequence[Tensor]:
        inputs = op.present_inputs
        if op.name in _SIZED_BY_OUTPUT and any(map(op.graph.producer, inputs[1:])) and not self._refuses(op):
            return inputs[:1]
        return inputs


def _moves_only_ones(op: Operator) -> bool:
    if op.name not in RESHAPES:
        return False
    graph, ends = op.graph, (op.input(), op.output())
    if not all(graph.producer(tensor) and len(graph.consumers(tensor)) == 1 for tensor in ends):
        return False
    before, after = ([size for size in declared_shape(graph, tensor) if size != 1] for tensor in ends)
    return before == after
