import pytest

from conformance.builder import Graph
from linting import lint
from tflite_lint.targets import UnknownTargetError, canonical_label

CHAIN = "ethos-u55@5.2+tflite-micro@2026.10"


def ending_in(name):
    graph = Graph()
    graph.unary(name, graph.conv(graph.input([1, 8, 8, 4])))
    return graph


def findings(report):
    return [(d.severity.value, d.target) for d in report.diagnostics]


@pytest.mark.parametrize("written", ["ethos-u55+tflite-micro", "Ethos-U55@5.2 + tflite-micro", CHAIN])
def test_each_part_gets_its_release(written):
    assert canonical_label(written) == CHAIN


@pytest.mark.parametrize(
    "written", ["tflite-micro+ethos-u55", "xnnpack+tflite-micro", "ethos-u55+ethos-u65", "ethos-u55+litert+litert"]
)
def test_a_pair_that_makes_no_sense(written):
    with pytest.raises(UnknownTargetError, match="is not a chain: write a compiler"):
        canonical_label(written)


def test_a_fallback_with_a_kernel_is_a_warning():
    report = lint(ending_in("L2_NORMALIZATION"), CHAIN)
    assert (findings(report), report.targets[0].fallback) == ([("warning", CHAIN)], ((0, 1),))


def test_a_fallback_without_a_kernel_is_an_error():
    report = lint(ending_in("SIGN"), CHAIN)
    assert findings(report) == [("error", CHAIN), ("warning", CHAIN)]
    assert "makes TFLite Micro refuse" in report.diagnostics[0].message
    assert report.targets[0].summary.startswith("TFLite Micro does not take the model")


def test_what_the_npu_takes_needs_no_kernel():
    assert findings(lint(ending_in("EXP"), "tflite-micro")) == [("error", "tflite-micro@2026.10")]
    assert findings(lint(ending_in("EXP"), CHAIN)) == []


def test_any_runtime_can_follow():
    assert lint(ending_in("GELU"), "ethos-u65+litert").targets[0].outcome.value == "accepted"
    assert lint(ending_in("CUSTOM:Mine"), "ethos-u65+litert").targets[0].rejected == ((0, 1),)
