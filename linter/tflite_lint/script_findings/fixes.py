"""Edits to a script that clear a finding."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from tflite_lint.diagnostics import Edit, Fix
from tflite_lint.model import Operator, Span
from tflite_lint.scripts.keras.converters import Conversion
from tflite_lint.scripts.keras.session import Spec
from tflite_lint.scripts.project import Project
from tflite_lint.scripts.python.values import Site

_SWAPPABLE = frozenset({"ELU", "GELU", "HARD_SWISH", "LEAKY_RELU", "PRELU", "EXP", "LOG", "SELECT", "SELECT_V2", "DIV"})
_ACTIVATION_LAYERS = ("ELU", "LeakyReLU", "PReLU")


def _before(span: Span) -> Span:
    return replace(span, end_line=span.line, end_column=span.column)


def _after(span: Span) -> Span:
    return replace(span, line=span.end_line, column=span.end_column)


def fix_batch_size(specs: list[Spec]) -> Iterator[Fix]:
    edits = [spec.declaration and _batch_edit(spec.declaration, spec.is_legacy) for spec in specs]
    if edits and all(edits):
        yield Fix("Fix the batch size at 1", tuple(dict.fromkeys(filter(None, edits))), is_safe=True)


def _batch_edit(site: Site, is_legacy: bool) -> Edit | None:
    call, source = site.node, site.scope.source
    if not isinstance(call, ast.Call) or not (call.args or call.keywords):
        return None
    callee = source.excerpt(source.span(call.func))
    named = {keyword.arg: keyword.value for keyword in call.keywords}
    if "batch_size" in named:
        return Edit(source.span(named["batch_size"]), "1")
    whole = named.get("batch_shape") or named.get("batch_input_shape")
    if callee.endswith("TensorSpec"):
        whole = named.get("shape") or (call.args or [call])[0]
    if whole:
        return Edit(source.span(whole.elts[0]), "1") if isinstance(whole, ast.Tuple | ast.List) else None
    if is_legacy or callee.endswith(("Input", "InputLayer")):
        last = max([*call.args, *call.keywords], key=lambda node: (node.end_lineno, node.end_col_offset))
        return Edit(_after(source.span(last)), ", batch_size=1")
    # In Keras 3 only Input takes a batch size, so one goes before the first layer.
    module, span = callee.rpartition(".")[0], site.span
    if not module or "input_shape" not in named:
        return None
    declared = f"{module}.Input({source.excerpt(source.span(named['input_shape']))}, batch_size=1)"
    start = source.lines_of(span)[0][: span.column - 1]
    if re.fullmatch(r"\s*[\w.]+\.add\(", start):
        return Edit(_before(span), f"{declared})\n{start}")
    is_listed = any(isinstance(node, ast.List) and call in node.elts for root in source.tree for node in ast.walk(root))
    return Edit(_before(span), f"{declared},\n{start}" if start.isspace() else f"{declared}, ") if is_listed else None


def set_integer_ends(conversion: Conversion, dtype: str) -> Iterator[Fix]:
    anchor = conversion.written.get("representative_dataset") or conversion.written.get("optimizations")
    if anchor is None:
        return
    source, span = anchor.scope.source, anchor.span
    start = re.match(r"(\s*)([\w.]+)\.(?:representative_dataset|optimizations)\s*=", source.lines_of(span)[0])
    module = next((n for n, v in anchor.scope.module.variables.items() if getattr(v, "name", "") == "tensorflow"), None)
    if start is None or module is None:
        return
    edits, added = [], ""
    for setting in ("inference_input_type", "inference_output_type"):
        if written := conversion.written.get(setting):
            edits.append(Edit(written.span, f"{module}.{dtype}"))
        else:
            added += f"{start[1]}{start[2]}.{setting} = {module}.{dtype}\n"
    edits += [Edit(_before(replace(span, column=1)), added)] if added else []
    yield Fix(f"Make the inputs and outputs {dtype}", tuple(dict.fromkeys(edits)), is_safe=True)


def swap_activation(operators: list[Operator], project: Project) -> Iterator[Fix]:
    origin = next((op.origin for op in operators if op.name in _SWAPPABLE), None)
    argument = origin.arguments.get("activation") if origin and origin.about == "activation" else None
    if argument and argument.value:
        yield Fix("Use relu as the activation", (Edit(argument.value, '"relu"'),), is_safe=False)
    elif origin and origin.layer in _ACTIVATION_LAYERS:
        written = re.match(rf"([\w.]+\.){origin.layer}\(", project.source_at(origin.span.path).excerpt(origin.span))
        if written:
            yield Fix("Use ReLU as the activation", (Edit(origin.span, f"{written[1]}ReLU()"),), is_safe=False)
