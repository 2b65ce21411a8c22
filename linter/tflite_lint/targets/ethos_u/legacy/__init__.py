"""The Ethos-U55 and U65, as Vela's Python core compiles for them up to release 4.5."""

from __future__ import annotations

from collections.abc import Iterable

from tflite_lint.rules.flaws import FlawKind
from tflite_lint.targets.assessment import Assessment, Consequence
from tflite_lint.targets.ethos_u import _COMPILED, _CUSTOM_HELP, _NPU
from tflite_lint.targets.ethos_u.legacy.folding import DropUnused, fold_constants
from tflite_lint.targets.ethos_u.legacy.loading import READER_CRASHES, REFUSED, WRITER_CRASHES, Reader
from tflite_lint.targets.ethos_u.legacy.lowering import COMPUTED_WEIGHT_CRASHES, LOWERING_CRASHES, has_weights_from_npu
from tflite_lint.targets.ethos_u.legacy.operators import OPERATORS, all_but
from tflite_lint.targets.ethos_u.legacy.ordering import Reordering
from tflite_lint.targets.ethos_u.legacy.semantics import SEMANTIC_CRASHES, SEMANTICS
from tflite_lint.targets.ethos_u.legacy.subgraphs import Subgraphs
from tflite_lint.targets.ethos_u.legacy.support import SUPPORT
from tflite_lint.targets.releases import DatedRow, operators_for, rows_for
from tflite_lint.targets.stages import OperatorSet, RefusedFlaws, Row, Scope, Table, remaining, still_taken
from tflite_lint.targets.target import Stage, Target

_KEPT_FOR_SIDE_EFFECTS = (DatedRow("ASSIGN_VARIABLE CALL_ONCE", since="3.12"),)
_SUBGRAPHS_FOLLOWED = (DatedRow("WHILE CALL_ONCE", since="3.12"),)
_MOVED_TO_START = (DatedRow(all_but("RESHAPE SQUEEZE EXPAND_DIMS"), until="3.12"),)


def build(name: str, release: str) -> Target:
    operators = operators_for(release, OPERATORS)

    def table(consequence: Consequence, rows: Iterable[Row], scope: Scope = remaining) -> Table:
        return Table(consequence, rows_for(release, rows, among=operators), scope)

    drop_unused = DropUnused(operators_for(release, _KEPT_FOR_SIDE_EFFECTS))
    refused = Table(Consequence.REJECTED, rows_for(release, REFUSED))
    stages: tuple[Stage, ...] = (
        RefusedFlaws(FlawKind.BAD_INDEX, FlawKind.BUFFER_TOO_SMALL, FlawKind.BUFFER_TOO_LARGE),
        Reader((refused, Table(Consequence.CRASH, rows_for(release, READER_CRASHES)))),
        fold_constants,
        drop_unused,
        OperatorSet(
            Consequence.FALLBACK, "the NPU", operators | {_COMPILED}, custom_help=_CUSTOM_HELP, scope=still_taken
        ),
        table(Consequence.FALLBACK, SEMANTICS),
        table(Consequence.CRASH, SEMANTIC_CRASHES, still_taken),
        table(Consequence.FALLBACK, SUPPORT),
        table(Consequence.CRASH, LOWERING_CRASHES, still_taken),
        table(Consequence.CRASH, COMPUTED_WEIGHT_CRASHES, has_weights_from_npu),
        Reordering(operators & operators_for(release, _MOVED_TO_START), guards_every_output=release != "3.5"),
        Subgraphs(operators_for(release, _SUBGRAPHS_FOLLOWED)),
        Table(Consequence.CRASH, rows_for(release, WRITER_CRASHES), Assessment.falls_back),
    )
    return Target(f"{name}@{release}", "Vela", stages, _NPU)
