"""Draw models with the TensorFlow Lite converter."""

from __future__ import annotations

import argparse
import hashlib
import multiprocessing
import pathlib
import sys
from typing import Any

from conformance.generators.converted.conversion import build, plan

STALL_SECONDS = 40


def work(folder: pathlib.Path, seed: int, cursor: Any, stop: int) -> None:
    """Build models from the cursor on."""
    seen = {hashlib.sha256(p.read_bytes()).digest() for p in folder.glob("*.tflite")}
    while cursor.value < stop:
        n = cursor.value
        cursor.value += 1
        try:
            name, data = build(seed, n)
        except Exception as error:  # the converter raises many unrelated types
            print(f"skipped {n} {plan(seed, n)}: {str(error)[:200]!r}", file=sys.stderr, flush=True)
            continue
        digest = hashlib.sha256(data).digest()
        if digest not in seen:
            seen.add(digest)
            (folder / name).write_bytes(data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=500, help="how many draws")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    # The converter can abort or hang, so it runs in a child that is replaced when it does.
    context = multiprocessing.get_context("fork")
    cursor = context.RawValue("i", 0)
    while cursor.value < args.count:
        child = context.Process(target=work, args=(args.folder, args.seed, cursor, args.count), daemon=True)
        child.start()
        while child.is_alive():
            before = cursor.value
            child.join(STALL_SECONDS)
            if child.is_alive() and cursor.value == before:
                child.kill()
                child.join()
        if child.exitcode:
            n = cursor.value - 1
            print(f"skipped {n} {plan(args.seed, n)}: converter exited with {child.exitcode}", file=sys.stderr)


if __name__ == "__main__":
    main()
