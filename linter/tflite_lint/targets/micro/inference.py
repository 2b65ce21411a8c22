"""What only the first Invoke() finds, apart from types. From the Eval functions of kernels/*.cc."""

from __future__ import annotations

from tflite_lint.model import Operator, is_known
from tflite_lint.rules.constraint import constraint
from tflite_lint.rules.operands import BIAS, INPUT, INPUTS, OUTPUT, inputs_at
from tflite_lint.rules.quantization import same_quantization
from tflite_lint.rules.shapes import rank_at_most
from tflite_lint.rules.types import same_type, type_combination, type_in
from tflite_lint.targets.assessment import Consequence
from tflite_lint.targets.micro import scales, sequences, sizes
from tflite_lint.targets.micro.allocation import AXIS, TRANSPOSED_INPUT
from tflite_lint.targets.micro.scales import for_type
from tflite_lint.targets.micro.scopes import invoked, well_typed
from tflite_lint.targets.micro.types import int32_only
from tflite_lint.targets.stages import Row, Table, still_taken


@constraint("unsupported-axis", "the axes must lie next to each other", "reverse one axis at a time", about="axis")
def _adjacent_axes(op: Operator) -> str | None:
    if not op.input(1).is_constant or not is_known(op.input(1).data):
        return None
    rank, given = op.input().rank, op.input(1).values
    axes = sorted(axis + rank if axis < 0 else axis for axis in given)
    fits = not axes or (axes == list(range(axes[0], axes[-1] + 1)) and axes[0] >= 0 and axes[-1] < rank)
    return None if fits else f"axes {list(given)}"


FAILURES = Table(
    Consequence.FAILS_TO_RUN,
    [
        Row("ARG_MAX ARG_MIN", int32_only(AXIS), int32_only(OUTPUT)),
        Row("CAST", type_in("float32 int8 int16 int32 uint32 bool", OUTPUT)),
        Row(
            "QUANTIZE",
            type_combination(
                (INPUT, OUTPUT),
                "float32|int32 int8|int16",
                "int16 int8|int16|int32",
                "int8 int8|uint8|int16|int32",
                "uint8 int8",
            ),
        ),
        Row("CONV_2D", *for_type("int16", type_in("int32 int64", BIAS))),
        Row("TRANSPOSE_CONV", same_type(TRANSPOSED_INPUT, OUTPUT)),
        Row("REDUCE_ALL REDUCE_MAX REDUCE_MIN SUM", same_type(INPUT, OUTPUT)),
        Row("REDUCE_MAX REDUCE_MIN", *for_type("int8", same_quantization(INPUT, OUTPUT))),
        Row("REVERSE_V2", _adjacent_axes),
        Row("SLICE", type_in("int32 int64", inputs_at("start", 1))),
        Row("SQUEEZE", same_type(INPUT, OUTPUT), *sizes.SAME_COUNT),
        Row("IF WHILE", *sequences.COPIED),
        Row("UNIDIRECTIONAL_SEQUENCE_LSTM", *for_type("int8 int16", type_in("int8", sequences.LSTM_WEIGHTS))),
    ],
    invoked(well_typed),
)

ABORTS = Table(
    Consequence.CRASH,
    [
        Row("PRELU", *for_type("float32", rank_at_most(4, INPUTS, OUTPUT))),
        Row("SLICE", rank_at_most(5, INPUT)),
        Row("DEPTH_TO_SPACE RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR SPACE_TO_DEPTH", rank_at_most(4, OUTPUT)),
        Row("ADD DIV MAXIMUM MINIMUM SUB", *sizes.ELEMENTWISE),
        Row("MUL", *for_type("int8 int16", *sizes.ELEMENTWISE)),
        Row("SOFTMAX", *for_type("int8", scales.softmax_sum)),
    ],
    invoked(still_taken),
)
