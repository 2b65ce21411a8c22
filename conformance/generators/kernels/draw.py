"""One model in the making: its random source, its type, and short ways to add tensors of that type."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from conformance.builder import Graph, TensorSpec
from tflite_lint.model.tensor import TYPE_BITS

T = TypeVar("T")

COMMON_TYPES = ("float32", "float32", "int8", "int8", "uint8", "int16")
# Not bfloat16, which the recorder cannot feed from Python.
TYPES = (
    *("float32", "float16", "float64", "complex64", "bool"),
    *("int4", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"),
)
ZERO_POINTS = {"int4": 0, "int8": -1, "uint8": 0, "int16": 0}
SCALE = 0.05


def ones(shape: Sequence[int], type: str) -> bytes:
    if type in np.sctypeDict:
        return np.ones(shape, type).tobytes()
    return b"\x11" * math.ceil(math.prod(shape) * TYPE_BITS[type] / 8)


@dataclass
class Draw:
    rng: random.Random
    name: str
    type: str
    graph: Graph = field(default_factory=Graph)
    subgraphs: list[Graph] = field(default_factory=list)

    def pick(self, *choices: T) -> T:
        return self.rng.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def shape(self, least: int = 0, most: int = 9) -> list[int]:
        """Mostly of rank 1 to 4, otherwise of any rank between the limits."""
        rank = self.rng.randint(least, most) if self.chance(0.3) else self.rng.randint(max(least, 1), min(most, 4))
        return [self.pick(1, 2, 2, 3) for _ in range(rank)]

    def axis(self, rank: int) -> int:
        return self.rng.randrange(-rank, rank) if rank else 0

    def activation(self) -> str:
        return self.pick(*["NONE"] * 6, "RELU", "RELU6", "RELU_N1_TO_1", "TANH")

    def tensor(self, shape: Sequence[int], type: str | None = None, **details: Any) -> TensorSpec:
        type = type or self.type
        usual: dict[str, Any] = {"scale": SCALE, "zero_point": ZERO_POINTS[type]} if type in ZERO_POINTS else {}
        return self.graph.tensor(list(shape), type, **usual | details)

    def input(self, shape: Sequence[int], type: str | None = None, **details: Any) -> TensorSpec:
        self.graph.inputs.append(self.tensor(shape, type, **details))
        return self.graph.inputs[-1]

    def filled(self, shape: Sequence[int], type: str | None = None, **details: Any) -> TensorSpec:
        return self.tensor(shape, type, data=ones(shape, type or self.type), **details)

    def integers(self, values: Any) -> TensorSpec:
        return self.graph.constant(values, "int32")

    def op(self, inputs: Sequence[TensorSpec | None], outputs: Any, **options: Any) -> None:
        """Adds the operator that was drawn. `outputs` may be the shape of a single output."""
        is_shape = isinstance(outputs, list) and all(isinstance(size, int) for size in outputs)
        version = 2 if self.name == "BROADCAST_TO" else 1
        self.graph.op(
            self.name, list(inputs), self.tensor(outputs) if is_shape else outputs, version=version, **options
        )


Recipes = dict[str, Callable[[Draw], None]]
