"""SARIF 2.1.0, in the form that GitHub code scanning takes."""

from __future__ import annotations

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tflite_lint import __version__
from tflite_lint.diagnostics import Diagnostic, FileReport, Severity
from tflite_lint.model import Model, Span
from tflite_lint.reporters.places import name_operators
from tflite_lint.rules.catalog import rule
from tflite_lint.words import capitalized, printable

Json = dict[str, Any]

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
_UNREADABLE = "unreadable-file"
_FILE_START = Span(1, 1, 1, 1)  # a binary file has no lines, but GitHub needs a region


def render_sarif(reports: Sequence[FileReport]) -> str:
    root = _repository_root()
    results = [result for report in reports for result in _results(report, root)]
    levels: dict[str, list[str]] = {}
    for result in results:
        levels.setdefault(result["ruleId"], []).append(result["level"])
    rules = [_rule(name, min(levels[name], key=list(_LEVELS.values()).index)) for name in sorted(levels)]
    run = {
        "tool": {"driver": {"name": "tflite-lint", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(name: str, level: str) -> Json:
    page = rule(name)
    return {
        "id": name,
        "name": name.title().replace("-", ""),
        "shortDescription": {"text": page.summary},
        "fullDescription": {"text": page.description},
        "help": {"text": page.explanation, "markdown": page.explanation},
        "defaultConfiguration": {"level": level},
        "properties": {"precision": "very-high", "problem.severity": level.replace("note", "recommendation")},
    }


def _results(report: FileReport, root: Path) -> Iterator[Json]:
    found = [(model, diagnostic) for model, diagnostics in report.findings_by_model() for diagnostic in diagnostics]
    if report.error:
        found.append((None, Diagnostic(_UNREADABLE, Severity.ERROR, None, report.error, help="")))
    seen: Counter[str] = Counter()
    for model, diagnostic in found:
        # The release is left out, so that an alert outlives an update of the toolchain.
        parts = (_uri(report.path, root), diagnostic.rule, (diagnostic.target or "").partition("@")[0])
        identity = hashlib.sha256(json.dumps([*parts, diagnostic.identity]).encode()).hexdigest()[:16]
        seen[identity] += 1
        result = {
            "ruleId": diagnostic.rule,
            "level": _LEVELS[diagnostic.severity],
            "message": {"text": _message(model, diagnostic)},
            "locations": [_location(report, diagnostic.span or _FILE_START, root)],
            "partialFingerprints": {"primaryLocationLineHash": f"{identity}:{seen[identity]}"},
        }
        if diagnostic.related:
            result["relatedLocations"] = [
                {"id": number, "message": {"text": _text(related.message)}, **_location(report, related.span, root)}
                for number, related in enumerate(diagnostic.related)
            ]
        yield result


def _message(model: Model | None, diagnostic: Diagnostic) -> str:
    sentences = [f"{diagnostic.target}: {diagnostic.message}" if diagnostic.target else diagnostic.message]
    span = diagnostic.span
    if span and span.cell:
        sentences.append(f"In cell {span.cell}, line {span.line}.")
    elif span is None and model and diagnostic.operators:
        sentences.append(f"{capitalized(name_operators(model, diagnostic.operators, most=10))}.")
    if diagnostic.help:
        sentences.append(f"Help: {diagnostic.help}.")
    return _text(" ".join(sentences))


def _text(text: str) -> str:
    """In a SARIF message, square brackets make links and braces make placeholders."""
    return printable(text).translate({ord("["): r"\[", ord("]"): r"\]", ord("{"): "{{", ord("}"): "}}"})


def _location(report: FileReport, span: Span, root: Path) -> Json:
    place = _FILE_START if span.cell else span  # a cell's lines are not those of the notebook file
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": _uri(span.path or report.path, root)},
            "region": {
                "startLine": place.line,
                "startColumn": place.column,
                "endLine": place.end_line,
                "endColumn": place.end_column,
            },
        }
    }


def _repository_root() -> Path:
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if os.path.exists(folder / ".git")), here)


def _uri(path: str, root: Path) -> str:
    real = Path(os.path.realpath(path))
    return quote(os.fsencode(real.relative_to(root).as_posix())) if real.is_relative_to(root) else real.as_uri()
