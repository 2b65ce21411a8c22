"""Ways to change one thing about a sound operator. The toolchain says whether it still is sound."""

from __future__ import annotations

import numpy as np

from conformance.builder import OperatorSpec, TensorSpec
from conformance.generators.kernels.draw import SCALE, TYPES, ZERO_POINTS, Draw, ones


def _operand(draw: Draw, op: OperatorSpec, *, quantized: bool = False, inputs_only: bool = False) -> TensorSpec:
    operands: list[TensorSpec] = [t for t in (*op.inputs, *(() if inputs_only else op.outputs)) if t is not None]
    return draw.rng.choice([t for t in operands if t.scales or not quantized] or operands)


def _is_list_of_integers(tensor: TensorSpec) -> bool:
    return tensor.data is not None and tensor.type == "int32" and not tensor.scales


def _reshape(tensor: TensorSpec, shape: list[int]) -> None:
    if _is_list_of_integers(tensor):
        tensor.data = np.resize(np.frombuffer(tensor.data or b"", np.int32), shape).tobytes()
    elif tensor.data is not None:
        tensor.data = ones(shape, tensor.type)
    tensor.shape = shape


def version(draw: Draw, op: OperatorSpec) -> None:
    op.version = draw.pick(*range(12), *range(2, 6), 14, 15)


def other_type(draw: Draw, op: OperatorSpec) -> None:
    tensor = _operand(draw, op)
    if _is_list_of_integers(tensor):
        tensor.type = draw.pick("int64", "int64", "int16")
        tensor.data = np.frombuffer(tensor.data or b"", np.int32).astype(tensor.type).tobytes()
        return
    tensor.type = draw.pick(*TYPES, *["float32", "int8", "uint8", "int16"] * 3)
    tensor.scales, tensor.zero_points = ([SCALE], [0]) if tensor.type in ZERO_POINTS else ([], [])
    if tensor.data is not None:
        tensor.data = ones(tensor.shape, tensor.type)


def scale(draw: Draw, op: OperatorSpec) -> None:
    tensor = _operand(draw, op, quantized=True)
    factor = 2.0 ** draw.pick(1, -1, draw.rng.randint(-12, 12), draw.rng.randint(-24, 24))
    tensor.scales = [value * factor for value in tensor.scales]


def zero_point(draw: Draw, op: OperatorSpec) -> None:
    tensor = _operand(draw, op, quantized=True)
    tensor.zero_points = [draw.pick(1, 1, 3, -5, -128, 200)] * len(tensor.scales)


def no_quantization(draw: Draw, op: OperatorSpec) -> None:
    tensor = _operand(draw, op, quantized=True)
    tensor.scales, tensor.zero_points = [], []


def per_axis(draw: Draw, op: OperatorSpec) -> None:
    tensor = _operand(draw, op, quantized=True)
    if tensor.scales and tensor.shape:
        tensor.axis = draw.rng.randrange(len(tensor.shape))
        size = tensor.shape[tensor.axis]
        tensor.scales, tensor.zero_points = tensor.scales[:1] * size, [0] * size


def run_time_weights(draw: Draw, op: OperatorSpec) -> None:
    tensor = _operand(draw, op, inputs_only=True)
    if tensor.data is not None and not _is_list_of_integers(tensor):
        tensor.data = None
        draw.graph.inputs.append(tensor)


def computed_operand(draw: Draw, op: OperatorSpec) -> None:
    """The same values, but from an operator, since the recorder would feed ones to an input."""
    constants = [t for t in op.inputs if t is not None and _is_list_of_integers(t)]
    if constants:
        tensor = draw.rng.choice(constants)
        source = draw.graph.tensor(tensor.shape, "int32", data=tensor.data)
        draw.graph.op("MAXIMUM", [source, source], tensor)
        draw.graph.operators.insert(0, draw.graph.operators.pop())
        tensor.data = None


def operand_count(draw: Draw, op: OperatorSpec) -> None:
    op.inputs = draw.pick(op.inputs[:-1], [*op.inputs, op.inputs[-1]])


def rank(draw: Draw, op: OperatorSpec) -> None:
    tensor = _operand(draw, op, inputs_only=True)
    _reshape(tensor, draw.pick([1, *tensor.shape], tensor.shape[1:]))


def size(draw: Draw, op: OperatorSpec) -> None:
    tensor = _operand(draw, op, inputs_only=True)
    if tensor.shape:
        shape = list(tensor.shape)
        shape[draw.axis(len(shape))] += 1
        _reshape(tensor, shape)


def constant_value(draw: Draw, op: OperatorSpec) -> None:
    constants = [t for t in op.inputs if t is not None and _is_list_of_integers(t) and t.data]
    if constants:
        tensor = draw.rng.choice(constants)
        values = np.frombuffer(tensor.data, np.int32).copy()
        values[draw.axis(len(values))] = draw.pick(-7, -1, 0, 1, 2, 5, 11)
        tensor.data = values.tobytes()


def option(draw: Draw, op: OperatorSpec) -> None:
    numbers = [name for name, value in op.options.items() if type(value) is int]
    if numbers:
        op.options[draw.rng.choice(numbers)] = draw.pick(-1, 0, 1, 2, 3, 9)


CHANGES = (
    *(version, other_type, other_type, scale, scale, zero_point, no_quantization, per_axis),
    *(run_time_weights, computed_operand, operand_count, rank, size, constant_value, option),
)
