"""A minimal .tflite reader, kept apart from the product's so that a fault there cannot shape a verdict."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

Position = tuple[int, int]  # subgraph, operator


class Operator(NamedTuple):
    code: int
    custom: str
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]


class Subgraph(NamedTuple):
    name: str
    tensor_names: list[str]
    tensor_shapes: list[tuple[int, ...]]
    outputs: tuple[int, ...]
    operators: list[Operator]


class _Table:
    """A flatbuffer table whose fields are addressed by their slot in the schema."""

    def __init__(self, data: bytes, pointer: int) -> None:
        self.data = data
        self.start = pointer + self._read("I", pointer)

    def _read(self, kind: str, at: int) -> int:
        return int(struct.unpack_from("<" + kind, self.data, at)[0])

    def _field(self, slot: int) -> int:
        vtable, entry = self.start - self._read("i", self.start), 4 + 2 * slot
        offset = self._read("H", vtable + entry) if entry < self._read("H", vtable) else 0
        return self.start + offset if offset else 0

    def _vector(self, slot: int) -> tuple[int, int]:
        at = self._field(slot)
        if not at:
            return 0, 0
        at += self._read("I", at)
        return at + 4, self._read("I", at)

    def scalar(self, slot: int, kind: str) -> int:
        at = self._field(slot)
        return self._read(kind, at) if at else 0

    def text(self, slot: int) -> str:
        at, size = self._vector(slot)
        return self.data[at : at + size].decode(errors="replace")

    def ints(self, slot: int) -> tuple[int, ...]:
        at, size = self._vector(slot)
        return struct.unpack_from(f"<{size}i", self.data, at)

    def tables(self, slot: int) -> list[_Table]:
        at, size = self._vector(slot)
        return [_Table(self.data, at + 4 * i) for i in range(size)]


def read_subgraphs(path: Path) -> list[Subgraph]:
    model = _Table(path.read_bytes(), 0)
    codes = [(max(c.scalar(0, "b"), c.scalar(3, "i")), c.text(1)) for c in model.tables(1)]
    return [
        Subgraph(
            graph.text(4),
            [tensor.text(3) for tensor in graph.tables(0)],
            [tensor.ints(0) for tensor in graph.tables(0)],
            graph.ints(2),
            [Operator(*codes[op.scalar(0, "I")], op.ints(1), op.ints(2)) for op in graph.tables(3)],
        )
        for graph in model.tables(2)
    ]


def named_operators(path: Path, builtin_enum: type) -> dict[Position, tuple[str, str]]:
    """Builtin name and custom name of every operator, in file order; empty if unreadable."""
    names = {code: name for name, code in vars(builtin_enum).items() if name.isupper()}
    try:
        graphs = read_subgraphs(path)
    except (struct.error, IndexError):
        return {}
    return {
        (g, i): (names.get(op.code, str(op.code)), op.custom)
        for g, graph in enumerate(graphs)
        for i, op in enumerate(graph.operators)
    }


def only(positions: Iterable[Position]) -> Position | None:
    """The single candidate, or None rather than a guess."""
    found = list(positions)
    return found[0] if len(found) == 1 else None


class Tensor(NamedTuple):
    name: str
    type_code: int
    shape: tuple[int, ...]
    is_dynamic: bool


def boundary_tensors(path: Path) -> tuple[list[Tensor], list[Tensor]]:
    """The inputs and the outputs of the main subgraph."""
    graph = _Table(path.read_bytes(), 0).tables(2)[0]
    tensors = [Tensor(t.text(3), t.scalar(1, "b"), t.ints(0), -1 in t.ints(7)) for t in graph.tables(0)]
    return [tensors[i] for i in graph.ints(1)], [tensors[i] for i in graph.ints(2)]
