"""How much a model file may ask of us. Each limit is far above real models; docs/limits.md lists them."""

from __future__ import annotations

from tflite_lint.formats.errors import UnreadableError

MOST_OPERATORS = 250_000
MOST_TENSORS = 750_000
MOST_AXES = 64
MOST_SOURCE_BYTES = 512 << 20  # a C file is read whole; a model file is mapped, so its size has no limit
# Tables may be shared, so a small file could describe an enormous model. Without sharing, the ratio is under 1.
_ENTRIES_PER_BYTE = 4
_ENTRIES_PER_TABLE = 16
_ENTRIES_FOR_FREE = 1 << 20


def refuse_above(limit: int, found: int, what: str) -> None:
    if found > limit:
        raise UnreadableError(f"This has more than {limit:,} {what}, which is tflite-lint's limit; check it in parts.")


class Meter:
    """Counts what a reader takes out of a file."""

    def __init__(self, file_size: int) -> None:
        self._left = _ENTRIES_FOR_FREE + _ENTRIES_PER_BYTE * file_size

    def tables(self, count: int) -> None:
        self.entries(_ENTRIES_PER_TABLE * count)

    def entries(self, count: int) -> None:
        self._left -= count
        if self._left < 0:
            raise UnreadableError(
                f"This file repeats its tables to describe over {_ENTRIES_PER_BYTE} times its size, which is "
                "tflite-lint's limit; export the model again."
            )
