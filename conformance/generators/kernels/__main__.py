"""Draw small models straight from the builder: every kernel in every type, most with one thing changed."""

from __future__ import annotations

import argparse
import random
from pathlib import Path

from conformance.generators.kernels import arithmetic, graphs, layers, movement
from conformance.generators.kernels.changes import CHANGES
from conformance.generators.kernels.draw import COMMON_TYPES, TYPES, Draw

RECIPES = {
    name: recipe
    for module in (arithmetic, graphs, layers, movement)
    for names, recipe in module.RECIPES.items()
    for name in names.split()
}
SHARE_OF_RARE_TYPES = 0.15
SHARE_CHANGED = 0.6


def draw_model(rng: random.Random, names: list[str]) -> tuple[str, bytes]:
    is_rare = rng.random() < SHARE_OF_RARE_TYPES
    draw = Draw(rng, rng.choice(names), rng.choice(TYPES if is_rare else COMMON_TYPES))
    RECIPES[draw.name](draw)
    label = f"{draw.name.removeprefix('CUSTOM:').lower()}_{draw.type}"
    if not is_rare and rng.random() < SHARE_CHANGED:
        change = rng.choice(CHANGES)
        change(draw, draw.graph.operators[-1])
        label += f"_{change.__name__}"
    return label, draw.graph.to_bytes(*draw.subgraphs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=500, help="how many draws")
    parser.add_argument("--only", nargs="+", choices=RECIPES, default=list(RECIPES), metavar="OPERATOR")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for number in range(args.count):
        label, content = draw_model(random.Random(f"{args.seed}/{number}"), args.only)
        (args.folder / f"{label}_{number:04}.tflite").write_bytes(content)


if __name__ == "__main__":
    main()
