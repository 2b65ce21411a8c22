"""Settings: what one source says (Options), and what all sources come to for one file (Settings)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

from tflite_lint.diagnostics import FailOn, Severity
from tflite_lint.model import Operator
from tflite_lint.model.naming import names_layer
from tflite_lint.targets import DEFAULT_TARGET, canonical_label


class QuantizationMode(Enum):
    """How a script's model is taken to be converted when the script does not say."""

    FLOAT32 = "float32"
    FLOAT16 = "float16"
    DYNAMIC_RANGE = "dynamic-range"
    INT8 = "int8"
    INT16X8 = "int16x8"


@dataclass(frozen=True)
class IgnoredLayer:
    rule: str
    layer: str  # may have wildcards

    def covers(self, rule: str, op: Operator | None) -> bool:
        return rule == self.rule and op is not None and names_layer(self.layer, op)


@dataclass(frozen=True)
class Budget:
    targets: frozenset[str]  # with or without releases; none is every target
    limits: Mapping[str, float]  # by the setting's name


@dataclass(frozen=True)
class Options:
    """Flags, a table of a settings file, or an editor's defaults. None leaves the choice to a weaker source."""

    targets: tuple[str, ...] | None = None
    select: frozenset[str] | None = None
    ignore: frozenset[str] = frozenset()
    ignore_layers: tuple[IgnoredLayer, ...] = ()
    severity: Mapping[str, Severity] = field(default_factory=dict)
    fail_on: FailOn | None = None
    budgets: tuple[Budget, ...] = ()
    custom_operators: frozenset[str] = frozenset()
    quantization: QuantizationMode | None = None
    tosa_profiles: frozenset[str] | None = None
    tosa_extensions: frozenset[str] | None = None
    resolver: Path | None = None
    source: Path | None = None
    baseline: Path | None = None


@dataclass(frozen=True)
class Settings:
    targets: tuple[str, ...] = (canonical_label(DEFAULT_TARGET),)
    has_default_target: bool = True
    select: frozenset[str] | None = None  # None is every rule
    ignore: frozenset[str] = frozenset()
    ignore_layers: tuple[IgnoredLayer, ...] = ()
    severity: Mapping[str, Severity] = field(default_factory=dict)
    fail_on: FailOn = FailOn.WARNING
    budgets: tuple[Budget, ...] = ()
    custom_operators: frozenset[str] = frozenset()
    quantization: QuantizationMode | None = None  # None is what the targets need
    tosa_profiles: frozenset[str] | None = None  # None is all of them
    tosa_extensions: frozenset[str] | None = None
    resolver: Path | None = None  # the C++ file that registers TFLite Micro's kernels
    source: Path | None = None  # the script that makes the model
    baseline: Path | None = None

    def overlaid(self, options: Options) -> Settings:
        """These settings under a stronger source. Selecting a rule there lifts an `ignore` made here."""
        stated = {name: value for name, value in vars(options).items() if value is not None}
        return replace(
            replace(self, **stated),
            has_default_target=self.has_default_target and not options.targets,
            ignore=(self.ignore - (options.select or frozenset())) | options.ignore,
            ignore_layers=self.ignore_layers + options.ignore_layers,
            severity={**self.severity, **options.severity},
            budgets=self.budgets + options.budgets,
            custom_operators=self.custom_operators | options.custom_operators,
        )

    def reports(self, rule: str) -> bool:
        return rule not in self.ignore and (self.select is None or rule in self.select)
