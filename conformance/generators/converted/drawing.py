"""Seeded shapes and constants, and the register of model families."""

from __future__ import annotations

import dataclasses
import random
from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf

Shape = list[Any]  # None is a dynamic axis


@dataclasses.dataclass
class In:
    """A model input and the range of its calibration data."""

    shape: Shape
    dtype: tf.DType = tf.float32
    low: float = -1.0
    high: float = 1.0
    value: object = None  # fixed calibration value, for shape and axis operands


Function = Callable[..., Any]
Case = tuple[list[In], Function]
Family = Callable[["Draw"], Case]
FAMILIES: dict[str, tuple[Family, int]] = {}


def operand(value: Any, dtype: tf.DType = tf.int32) -> In:
    return In(list(np.shape(value)), dtype, value=value)


class Draw(random.Random):
    """Seeded source of shapes and constants."""

    mode = ""

    def pick(self, *options: Any) -> Any:
        return self.choice(options)

    def chance(self, p: float) -> bool:
        return self.random() < p

    def numpy(self) -> np.random.Generator:
        return np.random.default_rng(self.getrandbits(32))

    def const(self, *shape: int, scale: float = 0.5) -> Any:
        return np.asarray(self.numpy().normal(0, scale, shape), np.float32)

    def batch(self) -> int:
        return self.choice((1, 1, 1, 1, 1, 1, 1, 2, 3))

    def nhwc(self) -> Shape:
        sides = (4, 5, 8, 9, 12, 16, 17)
        return [self.batch(), self.pick(*sides), self.pick(*sides), self.pick(1, 2, 3, 4, 8, 16)]

    def shape(self, min_rank: int = 0, max_rank: int = 6, huge: bool = True) -> Shape:
        ranks = (0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 5, 5, 6)
        rank = self.choice([k for k in ranks if min_rank <= k <= max_rank])
        if huge and rank and self.chance(0.07):
            dims = [self.pick(1, 1, 2) for _ in range(rank)]
            dims[self.randrange(rank)] = self.pick(65535, 65536, 65537, 70000)
            return dims
        dims = [self.pick(1, 2, 3, 4, 6, 8, 12) if rank < 5 else self.randint(1, 4) for _ in range(rank)]
        if rank > 1 and self.chance(0.65):
            dims[0] = 1
        return dims

    def broadcast(self, shape: Shape) -> Shape:
        """A shape that broadcasts to `shape`."""
        kind = self.pick("same", "same", "same", "ones", "ones", "suffix", "scalar")
        if kind == "ones":
            return [self.pick(d, 1) for d in shape]
        if kind == "suffix":
            return shape[self.randint(0, max(len(shape) - 1, 0)) :]
        return list(shape) if kind == "same" else []

    def pair(self, *options: Any) -> tuple[Any, Any]:
        first = self.choice(options)
        return first, first if self.chance(0.65) else self.choice(options)

    def activation(self) -> Any:
        return self.pick(tf.identity, tf.identity, tf.identity, tf.nn.relu, tf.nn.relu6, relu_n1_to_1)

    def dtype(self) -> Any:
        return self.pick(*[tf.float32] * 14, tf.int32, tf.int32, tf.int64)


def family(weight: int = 1) -> Callable[[Family], Family]:
    """Register `f(draw) -> (inputs, function)`; weight is its count per round."""

    def register(f: Family) -> Family:
        FAMILIES[f.__name__] = (f, weight)
        return f

    return register


def table(maker: Callable[[Draw, Any], Case], entries: dict[str, Any], weights: dict[str, int] | None = None) -> None:
    """Register one family per entry, built by `maker(draw, entry)`."""
    for name, entry in entries.items():
        FAMILIES[name] = (_bound(maker, entry), (weights or {}).get(name, 1))


def _bound(maker: Callable[[Draw, Any], Case], entry: Any) -> Family:
    return lambda r: maker(r, entry)


def relu_n1_to_1(x: Any) -> Any:
    return tf.maximum(tf.minimum(x, 1.0), -1.0)


def typed(shape: Shape, dtype: tf.DType) -> In:
    return In(shape) if dtype == tf.float32 else In(shape, dtype, 1, 5)


def ids(shape: Shape, bound: int) -> In:
    return In(shape, tf.int32, 0, bound)
