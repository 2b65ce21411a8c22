"""TensorFlow Lite Micro with its reference kernels. File names in the tables are below tensorflow/lite/micro/."""

from __future__ import annotations

from tflite_lint.rules.flaws import FlawKind
from tflite_lint.targets.micro import allocation, inference
from tflite_lint.targets.micro.arena import remark_on_arena
from tflite_lint.targets.micro.kernels import TOOLCHAIN
from tflite_lint.targets.micro.resolver import check_resolver, find_kernels
from tflite_lint.targets.micro.tensors import check_tensors
from tflite_lint.targets.micro.types import check_types
from tflite_lint.targets.micro.unchecked import note_assumptions
from tflite_lint.targets.stages import RefusedFlaws
from tflite_lint.targets.target import Target


def build(name: str, release: str) -> Target:
    stages = (
        RefusedFlaws(FlawKind.BAD_INDEX),
        find_kernels,
        check_tensors,
        allocation.OPERANDS,
        check_types,
        *allocation.REFUSALS,
        inference.FAILURES,
        inference.ABORTS,
        note_assumptions,
        remark_on_arena,
        check_resolver,
    )
    return Target(f"{name}@{release}", TOOLCHAIN, stages)
