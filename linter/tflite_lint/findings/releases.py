"""Says so when another release of the same toolchain takes what this one does not."""

from __future__ import annotations

from collections.abc import Sequence

from tflite_lint.model import Operator
from tflite_lint.targets import load_target, other_releases
from tflite_lint.targets.assessment import Assessment, Verdict


class ReleaseAdvisor:
    """Another release is tried only when a finding asks, and then once."""

    def __init__(self, assessment: Assessment) -> None:
        self._own = assessment
        self._others: dict[str, Assessment] = {}

    def release_that_takes(self, operators: Sequence[Operator]) -> str | None:
        for label in other_releases(self._own.target.label) if operators else ():
            other = self._assessed(label)
            if not other.is_rejected and all(other.verdict(op) is Verdict.SUPPORTED for op in operators):
                return label
        return None

    def _assessed(self, label: str) -> Assessment:
        if label not in self._others:
            own = self._own
            self._others[label] = Assessment(own.model, load_target(label), own.flaws, own.settings).run()
        return self._others[label]
