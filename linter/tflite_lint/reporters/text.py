"""The report for people."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tflite_lint.diagnostics import Diagnostic, FileReport, ModelReport, Severity
from tflite_lint.model import Model
from tflite_lint.reporters.places import name_operator, name_operators
from tflite_lint.words import count, listing, printable

_COLOURS = {Severity.ERROR: "1;31", Severity.WARNING: "1;33", Severity.INFO: "1;36"}
_BOLD, _DIM = "1", "2"
_DEFAULT_TARGET_NOTE = (
    "No target is set, so only litert was checked: choose others with --target or the `targets` setting "
    "(`tflite-lint targets` lists them)."
)


def render_text(reports: Sequence[FileReport], colour: bool = False) -> str:
    return "".join(f"{line}\n" for line in _Writer(colour).lines(reports))


class _Writer:
    def __init__(self, colour: bool) -> None:
        self._colour = colour

    def lines(self, reports: Sequence[FileReport]) -> Iterator[str]:
        for report in reports:
            yield from self._findings(report, None, report.diagnostics)
            for model in report.models:
                yield from self._findings(report, model.model, model.diagnostics)
        summaries = [line for report in reports for model in report.models for line in self._summary(report, model)]
        yield from summaries
        yield from _closing(reports, len(summaries))

    def _paint(self, text: str, code: str) -> str:
        return f"\x1b[{code}m{printable(text)}\x1b[0m" if self._colour else printable(text)

    def _findings(self, report: FileReport, model: Model | None, diagnostics: Iterable[Diagnostic]) -> Iterator[str]:
        for diagnostic, targets in _across_targets(diagnostics).items():
            place = self._paint(_title(report, model), _BOLD)
            if model and diagnostic.operators:
                others = len(diagnostic.operators) - 1
                first = name_operator(model.operator_at(diagnostic.operators[0]))
                place += printable(f": operator {first}" + (f" and {others:,} more" if others else ""))
            kind = self._paint(f"{diagnostic.severity.value}[{diagnostic.rule}]", _COLOURS[diagnostic.severity])
            yield f"{place}: {kind} {', '.join(targets)}".rstrip()
            yield f"  {printable(diagnostic.message)}"
            if model and len(diagnostic.operators) > 1:
                yield f"  {self._paint(f'also: {name_operators(model, diagnostic.operators[1:])}', _DIM)}"
            yield f"  {self._paint('help:', _BOLD)} {printable(diagnostic.help)}"
            yield ""

    def _summary(self, report: FileReport, model: ModelReport) -> Iterator[str]:
        ignored = f" ({count(model.suppressed, 'finding')} ignored)" if model.suppressed else ""
        for result in model.targets:
            line = f"{self._paint(_title(report, model.model), _BOLD)}  {result.target}  {printable(result.summary)}"
            yield line + (ignored if result is model.targets[-1] else "")


def _title(report: FileReport, model: Model | None) -> str:
    return f"{report.path} ({model.name})" if model and model.name and len(report.models) > 1 else report.path


def _across_targets(diagnostics: Iterable[Diagnostic]) -> dict[Diagnostic, list[str]]:
    """A finding that several targets share is shown once."""
    targets: dict[Diagnostic, list[str]] = {}
    for diagnostic in diagnostics:
        targets.setdefault(replace(diagnostic, target=None), []).extend(filter(None, [diagnostic.target]))
    return targets


def _closing(reports: Sequence[FileReport], summaries: int) -> Iterator[str]:
    groups = [g for report in reports for g in (report.diagnostics, *(model.diagnostics for model in report.models))]
    shown = Counter(diagnostic.severity for group in groups for diagnostic in _across_targets(group))
    models = sum(len(report.models) for report in reports)
    unread = sum(report.error is not None for report in reports)
    if shown or (summaries and unread):
        found = [count(shown[level], level.value.replace("info", "note")) for level in Severity if shown[level]]
        line = f"Found {listing(found) or 'nothing'}" + (f" in {count(models, 'model')}" if models else "")
        line += f"; {count(unread, 'file')} could not be checked." if unread else "."
        yield line + (" `tflite-lint explain RULE` says more about a rule." if shown else "")
    if any(report.has_default_target and report.models for report in reports):
        yield _DEFAULT_TARGET_NOTE
