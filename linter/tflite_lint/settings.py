"""Settings: what one source says (Options), and what all sources come to for one file (Settings)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

from tflite_lint.diagnostics import FailOn, Severity
from tflite_lint.targets import DEFAULT_TARGET, canonical_label


class QuantizationMode(Enum):
    """How a script's model is taken to be converted when the script does not say."""

    FLOAT32 = "float32"
    FLOAT16 = "float16"
    DYNAMIC_RANGE = "dynamic-range"
    INT8 = "int8"
    INT16X8 = "int16x8"


@dataclass(frozen=True)
class Options:
    """Flags, a table of a settings file, or an editor's defaults. None leaves the choice to a weaker source."""

    targets: tuple[str, ...] | None = None
    select: frozenset[str] | None = None
    ignore: frozenset[str] = frozenset()
    severity: Mapping[str, Severity] = field(default_factory=dict)
    fail_on: FailOn | None = None
    custom_operators: frozenset[str] = frozenset()
    quantization: QuantizationMode | None = None
    resolver: Path | None = None


@dataclass(frozen=True)
class Settings:
    targets: tuple[str, ...] = (canonical_label(DEFAULT_TARGET),)
    has_default_target: bool = True
    select: frozenset[str] | None = None  # None is every rule
    ignore: frozenset[str] = frozenset()
    severity: Mapping[str, Severity] = field(default_factory=dict)
    fail_on: FailOn = FailOn.WARNING
    custom_operators: frozenset[str] = frozenset()
    quantization: QuantizationMode | None = None  # None is what the targets need
    resolver: Path | None = None  # the C++ file that registers TFLite Micro's kernels

    def overlaid(self, options: Options) -> Settings:
        """These settings under a stronger source. Selecting a rule there lifts an `ignore` made here."""
        return replace(
            self,
            targets=options.targets or self.targets,
            has_default_target=self.has_default_target and not options.targets,
            select=self.select if options.select is None else options.select,
            ignore=(self.ignore - (options.select or frozenset())) | options.ignore,
            severity={**self.severity, **options.severity},
            fail_on=options.fail_on or self.fail_on,
            custom_operators=self.custom_operators | options.custom_operators,
            quantization=options.quantization or self.quantization,
            resolver=options.resolver or self.resolver,
        )

    def reports(self, rule: str) -> bool:
        return rule not in self.ignore and (self.select is None or rule in self.select)
