"""Validates what users write, in a settings file or elsewhere, into Options."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from enum import Enum
from pathlib import Path
from typing import Any, TypeVar

from tflite_lint.diagnostics import FailOn, Severity
from tflite_lint.model.graph import CUSTOM_PREFIX
from tflite_lint.rules.catalog import rule_names
from tflite_lint.settings import Options, QuantizationMode
from tflite_lint.targets import UnknownTargetError, canonical_label
from tflite_lint.words import either, printable, unknown_name

Choice = TypeVar("Choice", bound=Enum)


class SettingsError(Exception):
    """Settings that cannot be used. The text says which, and what would be right."""


def parse_options(table: Mapping[str, Any], other_keys: Collection[str] = ()) -> Options:
    """`other_keys` are those that the caller reads from the same table."""
    values = {}
    for key, value in table.items():
        if key in _KEYS:
            try:
                values[key.replace("-", "_")] = _KEYS[key](value)
            except SettingsError as error:
                raise SettingsError(f"{key}: {error}") from None
        elif key not in other_keys:
            known = [*_KEYS, *other_keys]
            raise SettingsError(unknown_name("setting", key, known, f"here you can set {either(known)}"))
    return Options(**values)


def strings(value: Any) -> list[str]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise SettingsError(f"expected a list of strings, found {printable(repr(value))}")
    return items


def rule_name(written: str) -> str:
    name = written.strip().lower()
    if name not in rule_names():
        raise SettingsError(unknown_name("rule", name, rule_names(), "`tflite-lint explain` lists the rules"))
    return name


def _names(value: Any) -> list[str]:
    """A list of names, any of which may be several with commas between."""
    return [name.strip() for item in strings(value) for name in item.split(",") if name.strip()]


def _targets(value: Any) -> tuple[str, ...]:
    try:
        labels = tuple(dict.fromkeys(map(canonical_label, _names(value))))
    except UnknownTargetError as error:
        raise SettingsError(str(error)) from None
    if not labels:
        raise SettingsError("name at least one target; `tflite-lint targets` lists them")
    return labels


def _rules(value: Any) -> frozenset[str]:
    return frozenset(map(rule_name, _names(value)))


def _selection(value: Any) -> frozenset[str]:
    if rules := _rules(value):
        return rules
    raise SettingsError("an empty list would report nothing; name rules, or remove the setting to have them all")


def _choice(choices: type[Choice], value: Any) -> Choice:
    names = [choice.value for choice in choices]
    written = str(value).strip().lower()
    if written not in names:
        raise SettingsError(unknown_name("value", written, names, f"choose {either(names)}"))
    return choices(written)


def _severities(value: Any) -> dict[str, Severity]:
    if not isinstance(value, dict):
        raise SettingsError('expected a table such as { unsupported-stride = "error" }')
    return {rule_name(rule): _choice(Severity, level) for rule, level in value.items()}


def _path(value: Any) -> Path:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise SettingsError(f"expected the path of a file, found {printable(repr(value))}")
    return Path(value.replace("\\", "/"))


_KEYS: dict[str, Callable[[Any], Any]] = {
    "targets": _targets,
    "select": _selection,
    "ignore": _rules,
    "severity": _severities,
    "fail-on": lambda value: _choice(FailOn, value),
    "custom-operators": lambda value: frozenset(name.removeprefix(CUSTOM_PREFIX) for name in _names(value)),
    "quantization": lambda value: _choice(QuantizationMode, value),
    "resolver": _path,
}
