"""The LiteRT interpreter with its built-in kernels: a model must load, allocate and run."""

from __future__ import annotations

from tflite_lint.targets.assessment import Consequence
from tflite_lint.targets.litert import operators, options, quantization, scopes, shapes, types
from tflite_lint.targets.litert.loader import LOADING, drop_idle_subgraphs
from tflite_lint.targets.stages import OperatorSet, Table, remaining
from tflite_lint.targets.target import Stage, Target

REJECTED, FAILS_TO_RUN, CRASH = Consequence.REJECTED, Consequence.FAILS_TO_RUN, Consequence.CRASH

# These pass over the operators that a delegate has absorbed.
KERNELS: tuple[Stage, ...] = (
    drop_idle_subgraphs,
    OperatorSet(
        REJECTED,
        "LiteRT",
        operators.CUSTOM,
        takes_registered=True,
        scope=lambda assessment, op: op.is_custom and remaining(assessment, op),
    ),
    Table(REJECTED, operators.OPERAND_COUNTS),
    Table(REJECTED, types.IN_PREPARE, scopes.well_formed),
    Table(FAILS_TO_RUN, types.IN_EVAL, scopes.well_typed),
    Table(REJECTED, options.IN_PREPARE, scopes.well_formed),
    Table(REJECTED, shapes.RANKS, scopes.ranked),
    Table(FAILS_TO_RUN, shapes.RANKS_IN_EVAL, scopes.ranked),
    Table(REJECTED, shapes.SIZES, scopes.sized),
    Table(FAILS_TO_RUN, shapes.SIZES_IN_EVAL, scopes.sized),
    Table(REJECTED, quantization.IN_PREPARE, scopes.well_quantized),
    Table(FAILS_TO_RUN, quantization.IN_EVAL, scopes.well_quantized),
    Table(CRASH, quantization.SCALED_INPUTS, scopes.not_refused),
    Table(CRASH, quantization.MULTIPLIERS, scopes.not_refused),
)


def build(name: str, release: str) -> Target:
    return Target(f"{name}@{release}", "LiteRT", (*LOADING, *KERNELS))
