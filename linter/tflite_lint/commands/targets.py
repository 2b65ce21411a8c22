"""`tflite-lint targets`."""

from __future__ import annotations

from argparse import Namespace

from tflite_lint.commands import CLEAN
from tflite_lint.targets import DEFAULT_TARGET, FAMILIES


def run(_: Namespace) -> int:
    rows = [("TARGET", "RELEASES", "TOOLCHAIN")]
    for name, family in FAMILIES.items():
        rows.append((name, ", ".join(family.releases), family.description + " (default)" * (name == DEFAULT_TARGET)))
    name_width, release_width = (max(len(row[column]) for row in rows) for column in (0, 1))
    for name, releases, description in rows:
        print(f"{name:{name_width}}  {releases:{release_width}}  {description}")
    print("\nWrite a target as NAME (its newest release) or NAME@RELEASE.")
    print("Join a compiler and the runtime for what it leaves with +, as in ethos-u55+tflite-micro.")
    return CLEAN
