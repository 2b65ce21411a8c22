"""What only the first Invoke() finds, apart from types.

From the Eval functions of kernels/*.cc, and the assertions in tensorflow/lite/kernels/internal/reference/.
"""

from __future__ import annotations

from tflite_lint.model import Operator, is_known
from tflite_lint.rules.constraint import constraint
from tflite_lint.rules.operands import BIAS, INPUT, INPUTS, OUTPUT, WEIGHTS
from tflite_lint.rules.quantization import same_quantization, zero_point_is
from tflite_lint.rules.shapes import rank_at_most, rank_between, rank_is
from tflite_lint.rules.types import same_type, type_combination, type_in
from tflite_lint.targets.assessment import Consequence
from tflite_lint.targets.micro import scales, sequences, sizes
from tflite_lint.targets.micro.allocation import AXIS, COMPARISONS, TRANSPOSED_INPUT
from tflite_lint.targets.micro.reach import reaches_inference
from tflite_lint.targets.micro.scales import for_type
from tflite_lint.targets.micro.types import int32_only
from tflite_lint.targets.stages import Row, Table

_BROADCASTING = f"""
    ADD DIV FLOOR_DIV FLOOR_MOD LOGICAL_AND LOGICAL_OR MAXIMUM MINIMUM MUL SQUARED_DIFFERENCE SUB {COMPARISONS}
"""
_ELEMENTWISE = "CAST DEQUANTIZE ELU FLOOR HARD_SWISH LEAKY_RELU NEG RELU RELU6 ZEROS_LIKE"
# These pass their shapes around in a RuntimeShape, which has room for six axes.
_WITH_RUNTIME_SHAPES = f"""
    {_BROADCASTING} {_ELEMENTWISE} ADD_N ARG_MAX ARG_MIN CEIL CUMSUM EXP EXPAND_DIMS FILL FULLY_CONNECTED LOG_SOFTMAX
    PRELU ROUND SELECT_V2 SOFTMAX TANH
"""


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
        Row("CAST", type_in("float32 int8 int16 int32 uint32", OUTPUT)),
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
        Row("SQUEEZE", *sizes.SAME_COUNT),
        Row("IF WHILE", *sequences.COPIED),
        Row("UNIDIRECTIONAL_SEQUENCE_LSTM", *for_type("int8 int16", type_in("int8", sequences.LSTM_WEIGHTS))),
    ],
    reaches_inference,
)

ABORTS = Table(
    Consequence.CRASH,
    [
        Row(_WITH_RUNTIME_SHAPES, rank_at_most(6, INPUTS, OUTPUT)),
        Row("LOGISTIC QUANTIZE", *for_type("float32", rank_at_most(6, INPUT), *sizes.SAME_COUNT, operand=INPUT)),
        Row("PRELU", *for_type("float32", rank_at_most(4, INPUTS, OUTPUT))),
        Row("AVERAGE_POOL_2D MAX_POOL_2D", rank_is(4, INPUT)),
        Row("CONV_2D DEPTHWISE_CONV_2D", rank_is(4, INPUT, WEIGHTS, OUTPUT)),
        Row("TRANSPOSE_CONV", rank_is(4, TRANSPOSED_INPUT, WEIGHTS, OUTPUT)),
        Row("L2_NORMALIZATION LOG_SOFTMAX", rank_between(1, None, INPUT)),
        Row(f"{_ELEMENTWISE} TANH", *sizes.SAME_COUNT),
        Row("L2_NORMALIZATION SOFTMAX", *sizes.SAME_SHAPE),
        Row(_BROADCASTING, *sizes.ELEMENTWISE),
        Row("CONV_2D DEPTHWISE_CONV_2D TRANSPOSE_CONV", *sizes.CONVOLVED),
        Row("FULLY_CONNECTED", *sizes.CONNECTED),
        Row("AVERAGE_POOL_2D MAX_POOL_2D RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR", *sizes.SAME_BATCH_AND_CHANNELS),
        Row("ARG_MAX ARG_MIN", *sizes.AXIS_REMOVED),
        Row("CONCATENATION", *sizes.JOINED),
        Row("SPLIT SPLIT_V", *sizes.DIVIDED),
        Row("PACK UNPACK", *sizes.STACKED),
        Row("SUB", *for_type("int16", zero_point_is(0, INPUTS))),
        Row("SOFTMAX", *for_type("int8", scales.softmax_sum)),
    ],
    reaches_inference,
)
