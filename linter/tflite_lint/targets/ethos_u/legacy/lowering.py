"""Operators that pass every check and then crash Vela on their way to the NPU (tflite_graph_optimiser.py)."""

from __future__ import annotations

from tflite_lint.rules.operands import inputs_at
from tflite_lint.targets.ethos_u.groups import RESIZES
from tflite_lint.targets.ethos_u.legacy.constraints import tensors
from tflite_lint.targets.releases import DatedRow
from tflite_lint.targets.stages import Row

LOWERING_CRASHES = (
    DatedRow(RESIZES, tensors.fixed(inputs_at("size", 1)), until="3.12"),
    Row("MIRROR_PAD", tensors.fixed(inputs_at("paddings", 1))),
)
