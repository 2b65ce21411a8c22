"""How time and memory grow with a model's operators and with its weights.

python -m benchmarks.growth [TARGET]
"""

from __future__ import annotations

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.models import Usage, lint
from conformance.builder import Graph

COUNTS = (1_000, 10_000, 100_000)
WEIGHTS_OFFSET = 1 << 20


def write_network(path: Path, operators: int) -> None:
    """Residual blocks, each with a pool that an Ethos-U leaves on the CPU."""
    graph = Graph()
    x = graph.input([1, 16, 16, 4])
    for _ in range(operators // 4):
        y = graph.unary("AVERAGE_POOL_2D", graph.unary("RELU", graph.conv(x)), filter_height=10, filter_width=10)
        x = graph.op("ADD", [x, y], graph.like(x))
    path.write_bytes(graph.to_bytes())


def write_heavy(path: Path) -> None:
    """Dense layers with 2 GiB of weights, which are stored after the tables."""
    graph, side = Graph(), 16_384
    x, weights = graph.input([1, side]), bytes(side * side)
    for _ in range(8):
        x = graph.op("FULLY_CONNECTED", [x, graph.tensor([side, side], data=weights), None], graph.like(x))
    path.write_bytes(graph.to_bytes(data_offset=WEIGHTS_OFFSET))


def main() -> None:
    target = sys.argv[1] if len(sys.argv) > 1 else "all"
    # Models are built in another process, because a child's peak memory starts at that of its parent.
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as builder:
        path = Path(scratch, "model.tflite")

        def usage_for(operators: int) -> Usage:
            builder.submit(write_network, path, operators).result()
            return min((lint(path, target) for _ in range(2)), key=lambda usage: usage.seconds)

        base = usage_for(4)
        for count in COUNTS:
            usage = usage_for(count)
            milliseconds, kilobytes = (1000 * (a - b) / count for a, b in zip(usage, base, strict=True))
            print(f"{count:,} operators: {milliseconds:.2f} ms and {kilobytes:.1f} kB each, beyond start-up")
        builder.submit(write_heavy, path).result()
        heavy = lint(path, target)
        ratio = heavy.seconds / base.seconds
        print(f"2 GiB of weights: {ratio:.1f} times the time of a tiny model, and {heavy.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
