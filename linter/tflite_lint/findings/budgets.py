"""A project's own limits on a model: share of the work on the accelerator, partitions, size, arena."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tflite_lint.diagnostics import Diagnostic, Outcome, Severity, TargetResult
from tflite_lint.model import Model
from tflite_lint.settings import Budget
from tflite_lint.targets import without_releases

# For each limit: what is found, and what to do about it.
_WORDS = {
    "min-mac-percent": ("Only {:.4g}% of the MACs run on the accelerator", "clear the fallbacks of the largest layers"),
    "max-partitions": ("The accelerator's work is split into {:,} partitions", "clear the fallbacks between them"),
    "max-size": ("The model takes {:,} bytes", "use fewer channels or smaller dense layers, or quantize the weights"),
    "max-arena": ("The arena needs at least {:,} bytes", "shrink the tensors at the peak that the summary names"),
}


def check_budgets(model: Model, results: Sequence[TargetResult], budgets: Sequence[Budget]) -> Iterator[Diagnostic]:
    """Of several limits of one kind, the last holds."""
    for result in results:
        names = {result.target, without_releases(result.target), *_parts(result.target)}
        applying = [budget for budget in budgets if not budget.targets or names & budget.targets]
        limits = {name: limit for budget in applying for name, limit in budget.limits.items()}
        figures = _figures(model, result)
        for name, limit in limits.items():
            found = figures[name]
            if found is not None and (found < limit if name.startswith("min") else found > limit):
                sentence, advice = _WORDS[name]
                yield Diagnostic(
                    "budget-exceeded",
                    Severity.ERROR,
                    result.target,
                    f"{sentence.format(found)}: the budget is {name} = {limit:,}.",
                    f"{advice}, or change the budget",
                    identity=name,
                )


def _parts(label: str) -> list[str]:
    return [name for part in label.split("+") for name in (part, without_releases(part))]


def _figures(model: Model, result: TargetResult) -> dict[str, float | None]:
    """An unknown operator may yet run on the accelerator, so it must not count against the share."""
    share = result.mac_share if result.outcome is Outcome.ACCEPTED else None
    return {
        "min-mac-percent": None if share is None else int(share * 10_000) / 100,
        "max-partitions": result.partitions,
        "max-size": model.size,
        "max-arena": result.arena_bytes,
    }
