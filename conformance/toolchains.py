"""Installs the real toolchains, each in an environment of its own, and runs recorders and generators there."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from conformance.sets import ROOT, WORK, read_verdicts, verdict_file


@dataclass(frozen=True)
class Toolchain:
    name: str
    requirements: tuple[str, ...]

    def python(self) -> Path:
        folder = WORK / "toolchains" / self.name
        python, stamp, wanted = folder / "bin" / "python", folder / "requirements.txt", "\n".join(self.requirements)
        if not stamp.is_file() or stamp.read_text() != wanted:
            print(f"Installing {' '.join(self.requirements)} into {folder}", file=sys.stderr)
            subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
            subprocess.run([python, "-m", "pip", "install", "--quiet", *self.requirements], check=True)
            stamp.write_text(wanted)
        return python


VELA = Toolchain("vela-5.2", ("ethos-u-vela==5.2.0",))
LITERT = Toolchain("litert-2.4", ("ai-edge-litert==2.4.1",))
MICRO = Toolchain("micro-2026.10", ("tflite-micro==0.dev20261023182759",))
VELA_AND_MICRO = Toolchain("vela-and-micro", VELA.requirements + MICRO.requirements)
CONVERTER = Toolchain("converter", ("tensorflow==2.21.0", "keras==3.16.0", "tf-keras==2.21.0", "tflite==2.18.0"))

# For each measured target, its toolchain and its module in `recorders`.
RECORDERS = {
    "litert@2.4": (LITERT, "litert"),
    "ethos-u55@5.2": (VELA, "vela"),
    "ethos-u65@5.2": (VELA, "vela"),
    "ethos-u85@5.2": (VELA, "vela"),
    "xnnpack@2.4": (LITERT, "litert"),
    "tflite-micro@2026.10": (MICRO, "micro"),
    "ethos-u55@5.2+tflite-micro@2026.10": (VELA_AND_MICRO, "chain"),
}
_NEEDS_CONVERTER = {"converted"}  # the other generators write their models with the builder


def generate(generator: str, folder: Path, seed: int, count: int) -> None:
    python = CONVERTER.python() if generator in _NEEDS_CONVERTER else sys.executable
    arguments = [str(folder.resolve()), "--seed", str(seed), "--count", str(count)]
    subprocess.run([python, "-m", f"conformance.generators.{generator}", *arguments], cwd=ROOT, check=True)


def record(folder: Path, target: str, timeout: int) -> None:
    """Asks the toolchain about each model of `folder` that has no verdict yet. A verdict is never replaced."""
    verdicts = read_verdicts(folder, target)
    models = {path.relative_to(folder).as_posix() for path in folder.rglob("*.tflite")}
    missing = models - {verdict["model"] for verdict in verdicts}
    if not missing:
        return
    toolchain, module = RECORDERS[target]
    print(f"Asking {toolchain.name} about {len(missing)} models for {target}", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        for name in missing:
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / name, Path(scratch, name))
        arguments = ["--target", target.partition("@")[0], "--root", scratch, "--timeout", str(timeout)]
        command = [str(toolchain.python()), "-m", f"conformance.recorders.{module}", *arguments]
        verdicts += map(json.loads, subprocess.check_output(command, cwd=ROOT, text=True).splitlines())
    verdict_file(folder, target).parent.mkdir(exist_ok=True)
    lines = (json.dumps(verdict) + "\n" for verdict in sorted(verdicts, key=lambda verdict: verdict["model"]))
    verdict_file(folder, target).write_text("".join(lines))
