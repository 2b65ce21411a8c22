"""Bytes to models."""

from __future__ import annotations

import mmap
import stat
from pathlib import Path

from tflite_lint.formats.errors import UnreadableError
from tflite_lint.formats.impostors import HEAD_SIZE, describe_impostor
from tflite_lint.model import Model

__all__ = ["UnreadableError", "load_content", "read_models"]

# A larger file is mapped, so that its weights cost no memory until a rule reads them. A smaller one is copied,
# which is as quick and cannot be hurt by an exporter that rewrites the file meanwhile.
_MAP_FROM = 16 << 20


def load_content(path: Path) -> bytes | mmap.mmap:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode) and not stat.S_ISDIR(status.st_mode):
            raise UnreadableError("This is a pipe or a device, not a file; save the model to a file and check that.")
        with path.open("rb") as file:
            return file.read() if status.st_size < _MAP_FROM else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise UnreadableError(f"This cannot be read ({error.strerror}); check the path and its permissions.") from None


def read_models(content: bytes | mmap.mmap) -> list[Model]:
    if content[4:8] != b"TFL3":
        raise UnreadableError(describe_impostor(content[:HEAD_SIZE]))
    from tflite_lint.formats.flatbuffer import read_flatbuffer  # brings numpy, which scripts do without

    return [read_flatbuffer(content)]
