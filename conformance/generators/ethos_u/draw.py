"""One model in the making, with the random choices that its steps share."""

import math
import random
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from conformance.builder import Graph, TensorSpec

T = TypeVar("T")
TYPES = ("int8",) * 12 + ("int16",) * 4 + ("uint8", "uint8", "float32", "float32", "int32", "int32", "int64")
QUANTIZED = ("int8", "uint8", "int16")
_ZERO_POINTS = {"int8": (0, -128, -1, 5), "uint8": (0, 128, 3), "int16": (0,) * 24 + (7,)}


def dims(tensor: TensorSpec) -> list[int]:
    return list(tensor.shape or ())


class Draw(random.Random):
    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.graph = Graph()

    def pick(self, *options: T) -> T:
        return self.choice(options)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pair(self, *options: int) -> tuple[int, int]:
        first = self.choice(options)
        return first, first if self.chance(0.6) else self.choice(options)

    def activation(self) -> dict[str, Any]:
        usual = self.pick("NONE", "NONE", "NONE", "RELU", "RELU6", "RELU_N1_TO_1")
        return {"fused_activation_function": "TANH" if self.chance(0.02) else usual}

    def quantization(self, type: str) -> dict[str, Any]:
        if type not in QUANTIZED or self.chance(0.01):
            return {"scale": None}
        return {"scale": self.pick(0.1, 0.05, 0.02), "zero_point": self.choice(_ZERO_POINTS[type])}

    def first_input(self) -> TensorSpec:
        rank = self.pick(0, 1, 2, 2, 3, 3, 3, *[4] * 14, 5, 6)
        shape = [self.pick(1, 2, 3, 4, 8, 9, 12) if rank < 5 else self.randint(1, 4) for _ in range(rank)]
        if rank > 1 and self.chance(0.75):
            shape[0] = 1
        if rank and self.chance(0.08):
            shape = [min(size, self.pick(1, 2)) for size in shape]
            shape[self.randrange(rank > 3, rank)] = self.pick(127, 128, 4096, 4097, 16385, 32769, 65536, 65537)
        tensor = self.input(shape, self.choice(TYPES))
        if rank and self.chance(0.08):
            open_axis = self.pick(0, 0, 0, rank - 1)
            shape[open_axis] = 1
            tensor.shape = shape
            tensor.signature = [-1 if axis == open_axis else size for axis, size in enumerate(shape)]
        return tensor

    def input(self, shape: Sequence[int], type: str) -> TensorSpec:
        return self.graph.input(shape, type, **self.quantization(type))

    def result(self, source: TensorSpec, shape: Sequence[int] | None = None, type: str | None = None) -> TensorSpec:
        """A tensor with a scale of its own."""
        type = type or str(source.type)
        return self.graph.tensor(dims(source) if shape is None else shape, type, **self.quantization(type))

    def constant(self, shape: Sequence[int], type: str, **quantization: Any) -> TensorSpec:
        values = np.random.default_rng(self.getrandbits(32)).integers(1, 100, shape)
        return self.graph.constant(values, type, **quantization or self.quantization(type))

    def parameter(self, values: Any, type: str = "int32") -> TensorSpec:
        """Axes, paddings or bounds: now and then they arrive at run time."""
        return self.graph.input(np.shape(values), type) if self.chance(0.03) else self.graph.constant(values, type)

    def axis(self, rank: int) -> int:
        return self.randrange(-rank if self.chance(0.3) else 0, rank)

    def reshaped(self, x: TensorSpec, shape: Sequence[int]) -> TensorSpec:
        return self.graph.op("RESHAPE", [x, self.graph.constant(shape)], self.graph.like(x, shape))

    def ranked(self, x: TensorSpec, least: int = 1, most: int = 6) -> TensorSpec:
        shape = dims(x)
        if len(shape) < least:
            return self.reshaped(x, [1] * (least - len(shape)) + shape)
        return x if len(shape) <= most else self.reshaped(x, [math.prod(shape[: 1 - most]), *shape[1 - most :]])

    def converted(self, x: TensorSpec, type: str) -> TensorSpec:
        if x.type == type:
            return x
        if x.type in QUANTIZED and type == "float32":
            return self.graph.op("DEQUANTIZE", [x], self.result(x, type=type))
        requantizes = type in QUANTIZED and x.type in (*QUANTIZED, "float32")
        return self.graph.op("QUANTIZE" if requantizes else "CAST", [x], self.result(x, type=type))

    def image(self, x: TensorSpec) -> TensorSpec:
        """As convolutions and pools take it."""
        return self.ranked(x if x.type in (*QUANTIZED, "float32") else self.converted(x, "int8"), 4, 4)


Step = Callable[[Draw, TensorSpec], TensorSpec]
