"""What it costs to check a 4 MB model as a C array rather than as a file.

python -m benchmarks.c_array
"""

from __future__ import annotations

import random
import statistics
import tempfile
from pathlib import Path

from benchmarks.models import lint
from conformance.builder import Graph

SIDE = 2048
ROUNDS = 5


def main() -> None:
    graph = Graph()
    weights = graph.tensor([SIDE, SIDE], data=random.Random(0).randbytes(SIDE * SIDE))
    graph.op("FULLY_CONNECTED", [graph.input([1, SIDE]), weights, None], graph.tensor([1, SIDE]))
    content = graph.to_bytes()
    rows = (", ".join(f"0x{byte:02x}" for byte in content[i : i + 12]) for i in range(0, len(content), 12))
    with tempfile.TemporaryDirectory() as scratch:
        bare, source = Path(scratch, "model.tflite"), Path(scratch, "model.cc")
        bare.write_bytes(content)
        source.write_text("unsigned char model[] = {\n  " + ",\n  ".join(rows) + "\n};\n")
        rounds = [(lint(bare).seconds, lint(source).seconds) for _ in range(ROUNDS)]
    as_file, as_array = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"file {as_file:.2f} s, array {as_array:.2f} s: {as_array - as_file:.2f} s more, {as_array / as_file:.1f} times"
    )


if __name__ == "__main__":
    main()
