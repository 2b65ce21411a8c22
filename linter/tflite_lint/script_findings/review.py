"""Puts the targets' findings on the lines that cause them, and adds fixes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tflite_lint.diagnostics import Diagnostic, Severity
from tflite_lint.model import Operator, Related, Span, is_known
from tflite_lint.script_findings import fixes
from tflite_lint.script_findings.failures import refused_operators, refused_settings, setting_span
from tflite_lint.scripts.converter.loops import TENSOR_LIST
from tflite_lint.scripts.prediction import Prediction
from tflite_lint.scripts.project import Project
from tflite_lint.words import count, listing

# The converter's settings that each finding about the whole model is shown on.
_SETTINGS_AT_FAULT = {
    "hybrid-model": ("optimizations",),
    "float-model": ("supported_types",),
    "boundary-conversion": ("inference_input_type", "inference_output_type"),
}
_MOST_RELATED = 8


class Review:
    def __init__(self, prediction: Prediction, project: Project) -> None:
        self._prediction, self._model, self._project = prediction, prediction.model, project
        self._conversion = prediction.traced.conversion
        specs = prediction.traced.graph.specs
        self._open = [spec for spec in specs if is_known(spec.shape) and spec.shape and spec.shape[0] is None]
        self._batch_fixes = tuple(fixes.fix_batch_size(self._open))

    def diagnostics(self, found: tuple[Diagnostic, ...]) -> list[Diagnostic]:
        reviewed = [self._placed(diagnostic) for diagnostic in found if diagnostic.rule != "not-checked"]
        reviewed = [*self._merged(reviewed), *self._unchecked([d for d in found if d.rule == "not-checked"])]
        if self._conversion:
            reviewed += refused_settings(self._conversion)
            reviewed += refused_operators(self._conversion, self._model, self._batch_fixes)
        return reviewed

    def calls_behind(self, diagnostic: Diagnostic) -> list[Span]:
        """Where else a comment may ignore it: on its layer's call, or on the call into an imported helper."""
        origins = [op.origin for op in self._operators(diagnostic)[:1] if op.origin]
        if diagnostic.rule in _SETTINGS_AT_FAULT:
            return []
        return [span for origin in origins for span in (origin.span, origin.entry) if span]

    def _operators(self, diagnostic: Diagnostic) -> list[Operator]:
        return [self._model.operator_at(position) for position in diagnostic.operators]

    def _placed(self, diagnostic: Diagnostic) -> Diagnostic:
        conversion, operators, rule = self._conversion, self._operators(diagnostic), diagnostic.rule
        is_at_ends = bool(operators) and all(map(_converts_at_end, operators))
        if rule in _SETTINGS_AT_FAULT or (is_at_ends and conversion):
            if conversion is None:
                return replace(diagnostic, span=self._model.span, related=())
            span = setting_span(conversion, *_SETTINGS_AT_FAULT["boundary-conversion" if is_at_ends else rule])
            found = fixes.set_integer_ends(conversion, self._prediction.scheme.activations) if is_at_ends else ()
            return replace(diagnostic, span=span, related=(), fixes=tuple(found))
        related = diagnostic.related
        if conversion and rule == "flex-operator" and "SELECT_TF_OPS" in conversion.names("supported_ops"):
            related += (Related(setting_span(conversion, "supported_ops"), "SELECT_TF_OPS lets it into the model"),)
        if any(op.name.startswith(TENSOR_LIST) for op in operators):
            advice = "fix the batch size with Input(..., batch_size=1), and then remove SELECT_TF_OPS"
            return replace(diagnostic, help=advice, related=related, fixes=self._batch_fixes)
        if rule in ("shape-arithmetic", "dynamic-shape") or any(
            "BATCH" in op.name and "ND" in op.name for op in operators
        ):
            return replace(diagnostic, fixes=self._batch_fixes)
        swaps = tuple(fixes.swap_activation(operators, self._project))
        return replace(diagnostic, span=diagnostic.span or self._model.span, related=related, fixes=swaps)

    def _merged(self, diagnostics: list[Diagnostic]) -> Iterator[Diagnostic]:
        """All that an open batch size adds is one finding, on the input."""
        declaration = next((spec.declaration for spec in self._open if spec.declaration), None)
        groups: dict[tuple[str | None, Severity], list[Diagnostic]] = {}
        for diagnostic in diagnostics:
            if declaration and diagnostic.rule == "shape-arithmetic" and "batch size" in diagnostic.message:
                groups.setdefault((diagnostic.target, diagnostic.severity), []).append(diagnostic)
            else:
                yield diagnostic
        for first, *others in groups.values() if declaration else ():
            operators = [op for diagnostic in (first, *others) for op in self._operators(diagnostic)]
            origins = {op.origin.span: op.origin for op in operators if op.origin}
            layers = listing(dict.fromkeys(origin.layer for origin in origins.values()), limit=3)
            yield replace(
                first,
                message=f"The batch size is open, so shapes are worked out at run time for {layers}: "
                f"{_consequence(first, len(operators))}",
                help="fix the batch size before converting, with Input(..., batch_size=1)",
                operators=tuple(dict.fromkeys(op.position for op in operators)),
                span=declaration.span if declaration else None,
                related=tuple(Related(span, f"{o.layer} needs the batch size") for span, o in origins.items())[
                    :_MOST_RELATED
                ],
                identity="open batch size",
            )

    def _unchecked(self, found: list[Diagnostic]) -> Iterator[Diagnostic]:
        """One note for all targets."""
        unfollowed = [op for op in self._model.operators if op.is_unknown]
        operators = list(dict.fromkeys(unfollowed + [op for diagnostic in found for op in self._operators(diagnostic)]))
        origins = list({op.origin.span: op.origin for op in unfollowed or operators if op.origin}.values())
        if not origins:
            return
        layers = listing(dict.fromkeys(origin.layer for origin in origins), limit=3)
        if unfollowed:
            message = f"Cannot follow {layers}, so {count(len(operators), 'step')} of the model could not be checked."
        else:
            message = f"The script does not give every size or option of {layers}, so some checks could not be made."
        yield Diagnostic(
            "not-checked",
            Severity.INFO,
            None,
            message,
            "lint the converted .tflite file to check all of it",
            tuple(op.position for op in operators),
            origins[0].span,
            origins[0].related + tuple(Related(origin.span, "and here") for origin in origins[1:_MOST_RELATED]),
        )


def _consequence(diagnostic: Diagnostic, operators: int) -> str:
    if diagnostic.severity is Severity.ERROR:
        return "the target refuses the model for this."
    host = diagnostic.message.rpartition(" back to ")[2]
    return f"{count(operators, 'operator')} {'falls' if operators == 1 else 'fall'} back to {host}"


def _converts_at_end(op: Operator) -> bool:
    graph = op.graph
    is_at_end = any(map(graph.is_input, op.present_inputs)) or any(map(graph.is_output, op.outputs))
    is_integer_inside = any(
        is_known(t.type) and t.type in ("int8", "int16") and not (graph.is_input(t) or graph.is_output(t))
        for t in op.operands
    )
    return op.name in ("QUANTIZE", "DEQUANTIZE") and graph.index == 0 and is_at_end and is_integer_inside
