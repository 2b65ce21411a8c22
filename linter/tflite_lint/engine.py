"""Runs the chosen targets over a model or a file."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tflite_lint import baseline
from tflite_lint.config import SettingsResolver
from tflite_lint.diagnostics import Diagnostic, FileReport, ModelReport, Severity
from tflite_lint.findings.budgets import check_budgets
from tflite_lint.findings.diagnose import diagnose, diagnose_flaws
from tflite_lint.findings.grouping import group
from tflite_lint.findings.summary import summarize
from tflite_lint.findings.wording import word_wrong_length
from tflite_lint.formats import UnreadableError, read_file
from tflite_lint.model import Model
from tflite_lint.options import SettingsError
from tflite_lint.rules.flaws import find_flaws
from tflite_lint.settings import Settings
from tflite_lint.targets import load_target
from tflite_lint.targets.assessment import Assessment, SourceFile, TargetSettings

_WORST_FIRST = list(Severity)


def check_file(path: str, resolver: SettingsResolver) -> FileReport:
    """Raises SettingsError. Whatever is wrong with the file itself is in the report."""
    settings = resolver.settings_for(Path(path))
    try:
        contents = read_file(Path(path))
    except UnreadableError as error:
        return FileReport(path, error=str(error))
    models = [_placed(check_model(model, settings)) for model in contents.models]
    lengths = apply_settings(map(word_wrong_length, contents.wrong_lengths), settings)
    report = replace(file_report(path, models, settings), diagnostics=lengths)
    return against_baseline(replace(report, error=" ".join(contents.errors[:3]) or report.error), settings)


def _placed(report: ModelReport) -> ModelReport:
    """In C source, findings sit on the array's declaration."""
    span = report.model.span
    return replace(report, diagnostics=tuple(replace(d, span=d.span or span) for d in report.diagnostics))


def file_report(path: str, models: Iterable[ModelReport], settings: Settings) -> FileReport:
    models = tuple(models)
    bug = next((bug for model in models for bug in model.bugs), None)
    error = f"A check failed through a bug in tflite-lint ({bug}); please report it, with this file." if bug else None
    return FileReport(
        path,
        models,
        error,
        fail_on=settings.fail_on,
        has_default_target=settings.has_default_target,
        dependencies=(str(settings.resolver),) if settings.resolver else (),
    )


def against_baseline(report: FileReport, settings: Settings) -> FileReport:
    """The last step for every file."""
    if settings.baseline is None or not (report.models or report.diagnostics):
        return report
    return baseline.apply(report, settings, settings.baseline, baseline.load(settings.baseline))


def check_model(model: Model, settings: Settings) -> ModelReport:
    flaws = find_flaws(model)
    resolver = _read_resolver(settings.resolver)
    build = TargetSettings(settings.custom_operators, resolver, settings.tosa_profiles, settings.tosa_extensions)
    assessments = [Assessment(model, load_target(label), flaws, build).run() for label in settings.targets]
    results = tuple(map(summarize, assessments))
    found = [*diagnose_flaws(flaws, assessments), *check_budgets(model, results, settings.budgets)]
    ignored = 0
    for assessment in assessments:
        findings = group(assessment, settings.ignore_layers)
        found += diagnose(assessment, (finding for finding in findings if not finding.is_ignored))
        ignored += sum(finding.is_ignored for finding in findings)
    reported = apply_settings(found, settings)
    bugs = tuple(bug for assessment in assessments for bug in assessment.bugs)
    return ModelReport(model, results, reported, ignored + len(found) - len(reported), bugs)


def apply_settings(diagnostics: Iterable[Diagnostic], settings: Settings) -> tuple[Diagnostic, ...]:
    """The diagnostics that the user wants, at the severity that they want, worst first."""
    wanted = (
        replace(diagnostic, severity=settings.severity.get(diagnostic.rule, diagnostic.severity))
        for diagnostic in diagnostics
        if settings.reports(diagnostic.rule)
    )
    return tuple(sorted(wanted, key=lambda d: (_WORST_FIRST.index(d.severity), d.operators[:1])))


def _read_resolver(path: Path | None) -> SourceFile | None:
    try:
        return SourceFile(path, path.read_text(encoding="utf-8-sig", errors="replace")) if path else None
    except OSError as error:
        raise SettingsError(f"resolver: {path}: {error.strerror}") from None
