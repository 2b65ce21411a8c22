"""Keeps Python's collector out of the way of checks.

Left alone it looks through every module's objects each few keystrokes, which doubles the time of those checks.
"""

from __future__ import annotations

import asyncio
import gc

_RARELY = 500_000  # new objects between automatic collections; a check of a long script makes a tenth of that
_SECONDS_FOR_ANSWERS = 0.005
_CHECKS_TO_WARM_UP = 3  # the tracer and the targets are imported by the first checks that need them


class Collector:
    def __init__(self) -> None:
        gc.freeze()
        gc.set_threshold(_RARELY)
        self._freezes_left = _CHECKS_TO_WARM_UP

    def collect_soon(self) -> None:
        """After a check, once the requests that were waiting for it have their answers."""
        asyncio.get_running_loop().call_later(_SECONDS_FOR_ANSWERS, self._collect)

    def _collect(self) -> None:
        gc.collect()
        if self._freezes_left:
            self._freezes_left -= 1
            gc.freeze()
