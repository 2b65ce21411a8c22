"""What a toolchain made of a model, and the command line that prints one verdict for each model of a folder."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from conformance.recorders.graphs import Position

MESSAGE_LIMIT = 400


@dataclass
class Verdict:
    outcome: str  # ok; rejected (an error that the tool reports); crashed (a signal or a stray exception); timeout
    fallback: list[Position] = field(default_factory=list)
    undetermined: list[Position] = field(default_factory=list)  # on neither side: dead code, unnamed look-alikes
    culprit: Position | None = None  # the first failure, where the tool's text fits one operator only
    message: str = ""


def _tidy(message: str, path: Path) -> str:
    message = message.replace(str(path), path.name)
    message = re.sub(r"(?<![\w.;/)\]-])/(?:[\w.+@-]+/)+", "", message)  # absolute directories
    lines = dict.fromkeys(" ".join(line.split()) for line in message.splitlines())
    return " | ".join(filter(None, lines))[:MESSAGE_LIMIT]


def argument_parser(description: str | None, targets: Iterable[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--target", required=True, choices=list(targets))
    parser.add_argument("--root", required=True, type=Path, help="searched for *.tflite")
    parser.add_argument("--timeout", type=int, default=120, help="seconds per model")
    return parser


def record_all(root: Path, target: str, tool: str, judge: Callable[[Path], Verdict]) -> None:
    """Print one JSON line for each model under `root`."""
    if not root.is_dir():
        sys.exit(f"not a directory: {root}")
    root = root.resolve()
    models = (p.relative_to(root).as_posix() for p in root.rglob("*.tflite") if p.is_file())
    for name in sorted(models):
        verdict = judge(root / name)
        verdict.message = _tidy(verdict.message, root / name)
        row = {"model": name, "target": target, "tool": tool, **asdict(verdict)}
        print(json.dumps(row), flush=True)
