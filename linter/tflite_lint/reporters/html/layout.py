"""Where a model's operators and their connections go on the page. Graphviz works that out."""

from __future__ import annotations

from dataclasses import dataclass

from tflite_lint.model import Model, Operator

NODE_WIDTH, NODE_HEIGHT = 200, 44
MOST_OPERATORS = 5000  # past this, layout takes minutes and the picture helps nobody
MOST_ROWS_PASSED = 10_000  # by all connections together; Graphviz adds a hidden node for each
_POINTS_PER_INCH = 72
# The limits bound Graphviz's search for fewer crossings and straighter lines.
_ATTRIBUTES = "ranksep=0.28 nodesep=0.25 splines=polyline nslimit=2 nslimit1=2 mclimit=0.5"

Point = tuple[int, int]


class NoLayoutError(Exception):
    """The text says why, for the page to show in place of the graph."""


@dataclass(frozen=True)
class Layout:
    size: Point
    centres: list[Point]  # in the order of Model.operators
    edges: list[list[Point]]  # control points of cubic curves


def lay_out(model: Model) -> Layout:
    if len(model.operators) > MOST_OPERATORS:
        raise NoLayoutError(f"A graph of more than {MOST_OPERATORS:,} operators is not drawn.")
    if _rows_passed(model) > MOST_ROWS_PASSED:
        raise NoLayoutError("A graph with so many long connections is not drawn.")
    try:
        import pygraphviz
    except ImportError:
        raise NoLayoutError("To draw the graph on this platform, install Graphviz and pygraphviz.") from None
    plain = pygraphviz.AGraph(string=_dot(model)).draw(format="plain", prog="dot").decode()
    header, *rows = (line.split() for line in plain.replace("\\\n", "").splitlines())
    width, height = (round(float(inches) * _POINTS_PER_INCH) for inches in header[2:4])

    def point(x: str, y: str) -> Point:
        return round(float(x) * _POINTS_PER_INCH), height - round(float(y) * _POINTS_PER_INCH)

    centres = {int(row[1]): point(*row[2:4]) for row in rows if row[0] == "node"}
    edges = [[point(*row[4 + 2 * i : 6 + 2 * i]) for i in range(int(row[3]))] for row in rows if row[0] == "edge"]
    return Layout((width, height), [centres[number] for number in range(len(model.operators))], edges)


def _rows_passed(model: Model) -> int:
    """An estimate, which takes each operator to sit just above its first reader."""
    rows: dict[Operator, int] = {}
    readers: dict[Operator, list[Operator]] = {}
    for op in model.operators:
        before = dict.fromkeys(op.graph.predecessors(op))
        rows[op] = 1 + max((rows.get(source, 0) for source in before), default=0)
        for source in before:
            readers.setdefault(source, []).append(op)
    return sum(abs(rows[reader] - rows[group[0]]) for group in readers.values() for reader in group)


def _dot(model: Model) -> str:
    """Numbers only, so that no name from the model reaches Graphviz."""
    numbers: dict[Operator, int] = {op: number for number, op in enumerate(model.operators)}
    size = f"width={NODE_WIDTH / _POINTS_PER_INCH} height={NODE_HEIGHT / _POINTS_PER_INCH}"
    lines = [f'graph [{_ATTRIBUTES}] node [shape=box fixedsize=true label="" {size}] edge [arrowhead=none]']
    lines += map(str, numbers.values())
    for op, number in numbers.items():
        lines += (f"{numbers[before]} -> {number}" for before in dict.fromkeys(op.graph.predecessors(op)))
    return "digraph {\n" + "\n".join(lines) + "\n}"
