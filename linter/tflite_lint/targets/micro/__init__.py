"""TensorFlow Lite Micro with its reference kernels. File names in the tables are below tensorflow/lite/micro/."""

from __future__ import annotations

from tflite_lint.rules.flaws import FlawKind
from tflite_lint.targets.micro import allocation, inference, types
from tflite_lint.targets.micro.arena import remark_on_arena
from tflite_lint.targets.micro.kernels import TOOLCHAIN
from tflite_lint.targets.micro.resolver import Kernels, check_resolver, note_compiled
from tflite_lint.targets.micro.tensors import check_tensors
from tflite_lint.targets.micro.unchecked import note_assumptions
from tflite_lint.targets.stages import RefusedFlaws
from tflite_lint.targets.target import Stage, Target


def build(name: str, release: str) -> Target:
    stages: tuple[Stage, ...] = (
        RefusedFlaws(FlawKind.BAD_INDEX),
        Kernels(),
        note_compiled,
        check_tensors,
        allocation.OPERANDS,
        *types.STAGES,
        *allocation.REFUSALS,
        inference.FAILURES,
        inference.ABORTS,
        note_assumptions,
        remark_on_arena,
        check_resolver,
    )
    return Target(f"{name}@{release}", TOOLCHAIN, stages)
