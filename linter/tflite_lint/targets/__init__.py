"""The toolchains that a model can be checked for. A target's tables are imported when it is chosen."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib import import_module

from tflite_lint.targets.target import Target
from tflite_lint.words import listing, printable, unknown_name

DEFAULT_TARGET = "litert"


@dataclass(frozen=True)
class Family:
    description: str
    releases: tuple[str, ...]  # newest first
    package: str  # has `build(name, release) -> Target`


FAMILIES = {
    "litert": Family("LiteRT interpreter, built-in kernels", ("2.4",), "litert"),
    "ethos-u55": Family("Arm Ethos-U55 NPU, compiled by Vela", ("5.2",), "ethos_u"),
    "ethos-u65": Family("Arm Ethos-U65 NPU, compiled by Vela", ("5.2",), "ethos_u"),
    "ethos-u85": Family("Arm Ethos-U85 NPU, compiled by Vela", ("5.2",), "ethos_u"),
    "xnnpack": Family("LiteRT with its default XNNPACK delegate", ("2.4",), "xnnpack"),
    "tflite-micro": Family("TFLite Micro, reference kernels", ("2026.10",), "micro"),
}


class UnknownTargetError(ValueError):
    pass


def canonical_label(written: str) -> str:
    """`Ethos-U55` as `ethos-u55@5.2`."""
    name, _, release = written.strip().lower().partition("@")
    if name not in FAMILIES:
        raise UnknownTargetError(unknown_name("target", name, FAMILIES, f"choose from {listing(FAMILIES, 'or')}"))
    releases = FAMILIES[name].releases
    if release and release not in releases:
        known = listing((f"`{name}@{known}`" for known in releases), "or")
        raise UnknownTargetError(f"unknown release `{printable(release)}` of {name}; use {known}")
    return f"{name}@{release or releases[0]}"


@cache
def load_target(written: str) -> Target:
    name, _, release = canonical_label(written).partition("@")
    target: Target = import_module(f"{__name__}.{FAMILIES[name].package}").build(name, release)
    return target
