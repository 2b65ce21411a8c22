"""Runs the chosen targets over a model or a file."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tflite_lint.config import SettingsResolver
from tflite_lint.diagnostics import Diagnostic, FileReport, ModelReport, Severity
from tflite_lint.findings.diagnose import diagnose, diagnose_flaws
from tflite_lint.findings.summary import summarize
from tflite_lint.formats import UnreadableError, load_content, read_models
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
        models = read_models(load_content(Path(path)))
    except UnreadableError as error:
        return FileReport(path, error=str(error))
    return file_report(path, [check_model(model, settings) for model in models], settings)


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


def check_model(model: Model, settings: Settings) -> ModelReport:
    flaws = find_flaws(model)
    target_settings = TargetSettings(settings.custom_operators, _read_resolver(settings.resolver))
    assessments = [Assessment(model, load_target(label), flaws, target_settings).run() for label in settings.targets]
    found = [*diagnose_flaws(flaws, assessments), *(d for assessment in assessments for d in diagnose(assessment))]
    reported = apply_settings(found, settings)
    return ModelReport(
        model,
        targets=tuple(map(summarize, assessments)),
        diagnostics=reported,
        suppressed=len(found) - len(reported),
        bugs=tuple(bug for assessment in assessments for bug in assessment.bugs),
    )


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
