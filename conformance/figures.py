"""The table of docs/accuracy.md. It is the one place where the figures stand, and the floor that CI holds them to."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence

from conformance.scoring import Score
from conformance.sets import ROOT

PAGE = ROOT / "docs" / "accuracy.md"
_HEADER = (
    "| Target | Set | Agree | Troubled cases agree | False passes | False alarms | Same operators |\n"
    "|---|---|---|---|---|---|---|\n"
)
_TABLE = re.compile(re.escape(_HEADER) + r"(?:\|.*\n)*")
_COLUMNS = ("agreement", "agreement on troubled cases", "false passes", "false alarms", "same operators")


def table(scores: Sequence[Score]) -> str:
    return _HEADER + "".join(map(_row, scores))


def updated(page: str, scores: Sequence[Score]) -> str:
    """Rows that were not measured now stay as they are."""
    rows = _rows(page) | _rows(table(scores))
    targets = list(dict.fromkeys(target for target, _ in rows))
    ordered = sorted(rows, key=lambda key: (targets.index(key[0]), key[1]))
    return _TABLE.sub(lambda _: _HEADER + "".join(rows[key] for key in ordered), page)


def drops(page: str, scores: Sequence[Score]) -> Iterator[str]:
    """Each figure that is worse than the page says."""
    stated = _rows(page)
    for key, row in _rows(table(scores)).items():
        if key not in stated:
            yield f"{' on '.join(key)}: no row in {PAGE.name}"
            continue
        for column, then, now in zip(_COLUMNS, _cells(stated[key])[2:], _cells(row)[2:], strict=True):
            if _merit(now) < _merit(then):
                yield f"{' on '.join(key)}: {column} went from {then} to {now}"


def _row(score: Score) -> str:
    cells = (
        score.target,
        score.set,
        _share(score.agreed, score.cases),
        _share(score.troubled_agreed, score.troubled),
        score.count("false pass"),
        score.count("false alarm"),
        "" if score.same_operators is None else _share(score.same_operators, score.cases),
    )
    return f"| {' | '.join(map(str, cells))} |\n"


def _share(part: int, whole: int) -> str:
    return f"{math.floor(1000 * part / whole) / 10:g}% ({part}/{whole})" if whole else ""


def _merit(cell: str) -> float:
    """Higher is better: a share as it is, a count of faults below zero."""
    if share := re.search(r"\((\d+)/(\d+)\)", cell):
        return int(share[1]) / int(share[2])
    return -int(cell or 0)


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.split("|")[1:-1]]


def _rows(text: str) -> dict[tuple[str, str], str]:
    found = _TABLE.search(text)
    rows = found[0].removeprefix(_HEADER).splitlines(keepends=True) if found else []
    return {(_cells(row)[0], _cells(row)[1]): row for row in rows}
