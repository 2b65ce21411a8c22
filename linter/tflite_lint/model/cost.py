"""Multiply-accumulates, the usual measure of an operator's share of the work."""

from __future__ import annotations

from collections.abc import Callable

from tflite_lint.model.graph import Operator
from tflite_lint.model.unknown import UNKNOWN, UnknownValueError


def _per_output(op: Operator, weights: int, channel_axis: int) -> int:
    """Each output value takes one channel's share of the weights."""
    kernel = op.input(weights)
    return op.output().elements * kernel.elements // max(kernel.dim(channel_axis), 1)


def _transposed(op: Operator, channel_axis: int) -> int:
    """Each input value is spread over the weights of its channel."""
    kernel = op.input(1)
    return op.input(2).elements * kernel.elements // max(kernel.dim(channel_axis), 1)


def _batch_matmul(op: Operator) -> int:
    return op.output().elements * op.input().dim(-2 if op.option("adj_x", False) else -1)


def _recurrent(op: Operator) -> int:
    """Every weight matrix is applied once per step and batch entry."""
    steps = op.input().elements // max(op.input().dim(-1), 1)
    return steps * sum(t.elements for t in op.present_inputs[1:] if t.is_constant and t.rank == 2)


_MACS: dict[str, Callable[[Operator], int]] = {
    "CONV_2D": lambda op: _per_output(op, 1, 0),
    "CONV_3D": lambda op: _per_output(op, 1, -1),
    "DEPTHWISE_CONV_2D": lambda op: _per_output(op, 1, -1),
    "FULLY_CONNECTED": lambda op: op.output().elements * op.input(1).dim(-1),
    "TRANSPOSE_CONV": lambda op: _transposed(op, -1),
    "CONV_3D_TRANSPOSE": lambda op: _transposed(op, -1),
    "BATCH_MATMUL": _batch_matmul,
    "LSTM": _recurrent,
    "RNN": _recurrent,
    "SVDF": _recurrent,
    "UNIDIRECTIONAL_SEQUENCE_LSTM": _recurrent,
    "UNIDIRECTIONAL_SEQUENCE_RNN": _recurrent,
    "BIDIRECTIONAL_SEQUENCE_LSTM": _recurrent,
    "BIDIRECTIONAL_SEQUENCE_RNN": _recurrent,
}


def macs(op: Operator) -> int:
    """0 for an operator without a weighted sum; UNKNOWN where a size is. A loop's body counts once."""
    try:
        count: int = _MACS[op.name](op) if op.name in _MACS else 0
    except UnknownValueError:
        count = UNKNOWN
    return count


def work(op: Operator) -> int:
    """A rough cost for any operator: its MACs, plus one for each value that it writes."""
    return macs(op) + sum(tensor.elements for tensor in op.outputs)
