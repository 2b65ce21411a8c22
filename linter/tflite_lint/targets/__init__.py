"""The toolchains that a model can be checked for. A target's tables are imported when it is chosen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Literal

from tflite_lint.targets.target import Target
from tflite_lint.words import either, listing, printable, unknown_name

DEFAULT_TARGET = "litert"


@dataclass(frozen=True)
class Family:
    description: str
    releases: Mapping[str, str]  # newest first, each with the package that has its `build(name, release) -> Target`
    role: Literal["compiler", "runtime"] | None = None  # its place in a chain, if it can have one
    unmeasured: tuple[str, ...] = ()  # releases that follow the source alone, and so are never recommended
    builds_on: str | None = None  # the target that runs what this one leaves


_VELA = {"5.2": "ethos_u", **dict.fromkeys(("4.5", "3.12", "3.5"), "ethos_u.legacy")}
FAMILIES = {
    "litert": Family("LiteRT interpreter, built-in kernels", {"2.4": "litert"}, "runtime"),
    "ethos-u55": Family("Arm Ethos-U55 NPU, compiled by Vela", _VELA, "compiler"),
    "ethos-u65": Family("Arm Ethos-U65 NPU, compiled by Vela", _VELA, "compiler"),
    "ethos-u85": Family("Arm Ethos-U85 NPU, compiled by Vela", {"5.2": "ethos_u"}, "compiler"),
    "xnnpack": Family("LiteRT with its default XNNPACK delegate", {"2.4": "xnnpack"}, builds_on="litert"),
    "tflite-micro": Family("TFLite Micro, reference kernels", {"2026.10": "micro"}, "runtime"),
    "armnn": Family(
        "Arm NN, TfLite parser and CpuRef backend", {"23.08": "armnn", "23.02": "armnn"}, unmeasured=("23.02",)
    ),
    "onert": Family("ONE runtime, cpu backend", {"1.30": "onert", "2020": "onert"}, unmeasured=("2020",)),
    "tosa": Family("TFLite-to-TOSA converter, level 8K", {"1.0": "tosa"}),
}


class UnknownTargetError(ValueError):
    pass


def canonical_label(written: str) -> str:
    """`Ethos-U55` as `ethos-u55@5.2`. In a chain, `ethos-u55+tflite-micro`, each part gets its release."""
    parts = [_canonical_part(part) for part in written.split("+")]
    if len(parts) > 1 and [FAMILIES[family_of(part)].role for part in parts] != ["compiler", "runtime"]:
        compilers, runtimes = (either(n for n, f in FAMILIES.items() if f.role == r) for r in ("compiler", "runtime"))
        raise UnknownTargetError(
            f"`{printable(written)}` is not a chain: write a compiler ({compilers}), then `+` and the runtime "
            f"for what it leaves ({runtimes}); to check for several targets, name each on its own"
        )
    return "+".join(parts)


def family_of(label: str) -> str:
    """The name without its release. For a chain, that of the runtime."""
    return label.rpartition("+")[2].partition("@")[0]


def without_releases(label: str) -> str:
    return "+".join(part.partition("@")[0] for part in label.split("+"))


def other_releases(label: str) -> list[str]:
    """Newest first. For a chain, those of its compiler."""
    first, plus, rest = label.partition("+")
    name, _, release = first.partition("@")
    family = FAMILIES[name]
    return [f"{name}@{other}{plus}{rest}" for other in family.releases if other not in (release, *family.unmeasured)]


def all_targets() -> tuple[str, ...]:
    """What `all` stands for: the newest release of each."""
    return tuple(map(canonical_label, FAMILIES))


def _canonical_part(written: str) -> str:
    name, _, release = written.strip().lower().partition("@")
    if name not in FAMILIES:
        raise UnknownTargetError(unknown_name("target", name, FAMILIES, f"choose from {listing(FAMILIES, 'or')}"))
    releases = FAMILIES[name].releases
    if release and release not in releases:
        known = listing((f"`{name}@{known}`" for known in releases), "or")
        raise UnknownTargetError(f"unknown release `{printable(release)}` of {name}; use {known}")
    return f"{name}@{release or next(iter(releases))}"


@cache
def load_target(written: str) -> Target:
    label = canonical_label(written)
    if "+" in label:
        from tflite_lint.targets.chain import chain

        return chain(*map(load_target, label.split("+")))
    name, _, release = label.partition("@")
    target: Target = import_module(f"{__name__}.{FAMILIES[name].releases[release]}").build(name, release)
    return target
