"""Says so when another release of the same toolchain takes what this one does not."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from tflite_lint.targets import load_target, other_releases
from tflite_lint.targets.assessment import Assessment, Verdict, Violation
from tflite_lint.targets.survey import survey


class ReleaseAdvisor:
    """Another release is tried only when a finding asks, and then once."""

    def __init__(self, assessment: Assessment) -> None:
        self._own = assessment
        self._others: dict[str, Assessment] = {}

    def release_that_takes(self, violations: Sequence[Violation]) -> str | None:
        broken = {(v.operator, v.constraint.required) for v in violations if v.operator is not None}
        for label in other_releases(self._own.target.label) if broken else ():
            demands = _demands(label)
            # Most findings stand in the other release's tables too, which spares assessing the whole model again.
            if any(op.name not in demands or required in demands[op.name] for op, required in broken):
                continue
            other = self._assessed(label)
            if not other.is_rejected and all(other.verdict(op) is Verdict.SUPPORTED for op, _ in broken):
                return label
        return None

    def _assessed(self, label: str) -> Assessment:
        if label not in self._others:
            own = self._own
            self._others[label] = Assessment(own.model, load_target(label), own.flaws, own.settings).run()
        return self._others[label]


@cache
def _demands(label: str) -> dict[str, set[str]]:
    """What a release requires of each operator that it has."""
    name, _, release = label.partition("+")[0].partition("@")
    found = survey(name, (release,))
    return {operator: {demand.required for demand in found.demands.get(operator, ())} for operator in found.operators}
