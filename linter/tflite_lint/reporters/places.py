"""Places as a person finds them: an operator by index, kind and layer name, a span by line and column."""

from __future__ import annotations

from collections.abc import Sequence

from tflite_lint.model import Model, Operator, Position, Span
from tflite_lint.model.naming import layer_name
from tflite_lint.words import listing


def name_operator(op: Operator) -> str:
    """As in `4 DEPTHWISE_CONV_2D "block2/dw"`."""
    layer = layer_name(op)
    subgraph = f" in subgraph {op.graph.index}" if op.graph.index else ""
    return f"{op.index} {op.name}" + (f' "{layer}"' if layer else "") + subgraph


def name_operators(model: Model, positions: Sequence[Position], most: int) -> str:
    names = [name_operator(model.operator_at(position)) for position in positions[:most]]
    if len(positions) > most:
        names.append(f"{len(positions) - most:,} more")
    return f"operator{'s' * (len(positions) > 1)} {listing(names)}"


def name_span(path: str, span: Span) -> str:
    cell = f":cell {span.cell}" if span.cell else ""
    return f"{span.path or path}{cell}:{span.line}:{span.column}"
