"""Settings: what one source says (Options), and what all sources come to for one file (Settings)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tflite_lint.diagnostics import FailOn, Severity
from tflite_lint.targets import DEFAULT_TARGET, canonical_label


@dataclass(frozen=True)
class Options:
    """Flags, a table of a settings file, or an editor's defaults. None leaves the choice to a weaker source."""

    targets: tuple[str, ...] | None = None
    select: frozenset[str] | None = None
    ignore: frozenset[str] = frozenset()
    severity: Mapping[str, Severity] = field(default_factory=dict)
    fail_on: FailOn | None = None
    custom_operators: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Settings:
    targets: tuple[str, ...] = (canonical_label(DEFAULT_TARGET),)
    has_default_target: bool = True
    select: frozenset[str] | None = None  # None is every rule
    ignore: frozenset[str] = frozenset()
    severity: Mapping[str, Severity] = field(default_factory=dict)
    fail_on: FailOn = FailOn.WARNING
    custom_operators: frozenset[str] = frozenset()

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
        )

    def reports(self, rule: str) -> bool:
        return rule not in self.ignore and (self.select is None or rule in self.select)
