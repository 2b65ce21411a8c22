"""Maps a large file into memory."""

from __future__ import annotations

import mmap
import os
import signal
import sys
from functools import cache
from typing import IO

_CUT_SHORT = b"tflite-lint: error: a model file was cut short while it was read; check it again once it is written\n"
_TROUBLE = 2


def map_file(file: IO[bytes]) -> mmap.mmap:
    _explain_bus_errors()
    return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


@cache  # which also keeps the handler alive
def _explain_bus_errors() -> object:
    """Touching a page that an exporter has cut off ends the process, whatever we do. It can at least say why.

    A handler from `signal` would never run, since it waits for the faulting instruction to finish.
    """
    if sys.platform == "win32":  # which does not let a mapped file shrink
        return None
    import ctypes

    def leave(_: int) -> None:
        os.write(2, _CUT_SHORT)
        os._exit(_TROUBLE)

    handler = ctypes.CFUNCTYPE(None, ctypes.c_int)(leave)
    ctypes.CDLL(None).signal(signal.SIGBUS, handler)
    return handler
