"""Demands on the weights, biases and state of convolutions, dense layers and LSTMs."""

from __future__ import annotations

from tflite_lint.model import Operator, is_known
from tflite_lint.rules.constraint import Constraint, constraint
from tflite_lint.rules.operands import REEXPORT, WEIGHTS
from tflite_lint.rules.quantization import per_tensor, zero_point_is
from tflite_lint.targets.ethos_u.view import ANY_BIAS, data_input

_LSTM_STATES = (18, 19)

dense_per_tensor = per_tensor(WEIGHTS).helping(
    "set converter._experimental_disable_per_channel_quantization_for_dense_layers = True, and convert again"
)
symmetric_weights = zero_point_is(0, WEIGHTS).when(
    "for int8 or int16 input", lambda op: data_input(op).type in ("int8", "int16")
)


def bias_fits(bits: int) -> Constraint:
    @constraint(
        "unsupported-weights",
        f"an int64 bias must fit in {bits} bits",
        "look for a channel whose weights are almost zero or whose bias is huge; prune or retrain it",
    )
    def check(op: Operator) -> str | None:
        for bias in ANY_BIAS.tensors(op):
            if is_known(bias.data) and bias.is_constant and bias.type == "int64":
                # Vela counts a minus sign as a bit.
                return next((f"bias {v:,}" for v in bias.ints if v.bit_length() + (v < 0) > bits), None)
        return None

    return check


@constraint("malformed-operator", "the output state and the cell state must be variables", REEXPORT)
def states_are_variables(op: Operator) -> str | None:
    return None if op.origin or all(op.input(slot).is_variable for slot in _LSTM_STATES) else "a state that is not one"
