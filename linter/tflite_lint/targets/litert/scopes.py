"""Which operators a table of kernel demands applies to."""

from __future__ import annotations

from tflite_lint.model import Operator, Tensor, is_known
from tflite_lint.targets.assessment import Assessment
from tflite_lint.targets.stages import Scope, remaining

_MALFORMED = ("malformed-operator",)
_MISTYPED = (*_MALFORMED, "unsupported-type", "type-mismatch")


def _unless_refused_for(*rules: str) -> Scope:
    """Keeps one root cause from being reported again through the checks that build on it."""

    def scope(assessment: Assessment, op: Operator) -> bool:
        refusals = (v.constraint.rule for v in assessment.violations_of(op) if v.consequence.is_fatal)
        return remaining(assessment, op) and not any(rule in rules for rule in refusals)

    return scope


well_formed = _unless_refused_for(*_MALFORMED)
well_typed = _unless_refused_for(*_MISTYPED)
well_quantized = _unless_refused_for(*_MISTYPED, "missing-quantization", "unsupported-rank")
_well_ranked = _unless_refused_for(*_MALFORMED, "unsupported-rank", "unsupported-axis")


def not_refused(assessment: Assessment, op: Operator) -> bool:
    return remaining(assessment, op) and not any(v.consequence.is_fatal for v in assessment.violations_of(op))


def _has_rank(op: Operator, tensor: Tensor) -> bool:
    # LiteRT works out the shape of every result anew, so a file may leave it empty.
    return is_known(tensor.shape) and (tensor.rank > 0 or op.graph.producer(tensor) is None)


def has_known_ranks(op: Operator) -> bool:
    return all(_has_rank(op, tensor) for tensor in op.present_inputs)


def has_known_sizes(op: Operator) -> bool:
    """The size that is stored for a dynamic axis is only a placeholder."""
    return has_known_ranks(op) and all(not t.dynamic_axes and all(map(is_known, t.shape)) for t in op.present_inputs)


def ranked(assessment: Assessment, op: Operator) -> bool:
    return well_formed(assessment, op) and has_known_ranks(op)


def sized(assessment: Assessment, op: Operator) -> bool:
    return _well_ranked(assessment, op) and has_known_sizes(op)
