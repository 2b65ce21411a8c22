"""The measuring itself: a scorer that cannot fail would prove nothing."""

import json

import pytest

from conformance import figures
from conformance.scoring import Miss, Score, score
from samples import clean, custom, falls_back


@pytest.mark.parametrize(
    ("model", "target", "truth", "kinds"),
    [
        (falls_back, "ethos-u55@5.2", {"fallback": [[0, 1]]}, []),
        (falls_back, "ethos-u55@5.2", {"fallback": [[0, 0]]}, ["wrong place"]),
        (falls_back, "ethos-u55@5.2", {}, ["false alarm"]),
        (clean, "ethos-u55@5.2", {"fallback": [[0, 0]]}, ["false pass"]),
        (clean, "litert@2.4", {"outcome": "crashed"}, ["false pass"]),
        (custom, "litert@2.4", {"outcome": "rejected", "culprit": [0, 0]}, []),
    ],
)
def test_scoring(tmp_path, model, target, truth, kinds):
    verdict = {"model": "m.tflite", "outcome": "ok", "fallback": [], "undetermined": [], "culprit": None, "message": ""}
    (tmp_path / "m.tflite").write_bytes(model().to_bytes())
    (tmp_path / "verdicts").mkdir()
    (tmp_path / "verdicts" / f"{target}.jsonl").write_text(json.dumps(verdict | truth))
    result = score(tmp_path, "test", target)
    assert (result.cases, [miss.kind for miss in result.misses]) == (1, kinds)


def test_a_figure_may_rise_but_not_drop():
    def scored(misses):
        return [Score("litert@2.4", "crafted", 10, 4, [Miss("m", "false pass", {"outcome": "crashed"})] * misses)]

    page = figures.updated(f"# Accuracy\n\n{figures.table([])}\nMore text.\n", scored(1))
    assert "| litert@2.4 | crafted | 90% (9/10) | 75% (3/4) | 1 | 0 |  |\n\nMore text." in page
    assert list(figures.drops(page, scored(0))) == list(figures.drops(page, scored(1))) == []
    assert len(list(figures.drops(page, scored(2)))) == 3
    assert list(figures.drops("", scored(0))) == ["litert@2.4 on crafted: no row in accuracy.md"]
