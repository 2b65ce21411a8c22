"""Groups of operators, and names for operands, that several of Micro's tables use."""

from tflite_lint.rules.operands import inputs_at

COMPARISONS = "EQUAL NOT_EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL"
DETECTION = "CUSTOM:TFLite_Detection_PostProcess"

AXIS = inputs_at("axis", 1)
PAD_VALUE = inputs_at("padding value", 2)
TABLE = inputs_at("table", 1)
TRANSPOSED_INPUT = inputs_at("input", 2)
TWO_INPUTS = inputs_at("input", 0, 1)
