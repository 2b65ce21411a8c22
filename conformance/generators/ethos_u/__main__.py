"""python -m conformance.generators.ethos_u FOLDER --seed N --count N"""

import argparse
import math
from pathlib import Path

from conformance.generators.ethos_u import arithmetic, layers, movement
from conformance.generators.ethos_u.damage import damage
from conformance.generators.ethos_u.draw import Draw, Step, dims

STEPS: dict[Step, int] = {**layers.STEPS, **arithmetic.STEPS, **movement.STEPS}  # with how often each is drawn
MOST_VALUES = 600_000  # Vela takes seconds over larger tensors


def draw_model(seed: str) -> tuple[str, bytes]:
    """The names of the steps, and the model."""
    draw = Draw(seed)
    results, names = [draw.first_input()], []
    for step in draw.choices(list(STEPS), list(STEPS.values()), k=draw.pick(1, 1, 1, 2, 2, 3, 4, 6)):
        source = results[-1] if draw.chance(0.8) else draw.choice(results)
        results.append(step(draw, source))
        names.append(step.__name__)
        if math.prod(dims(results[-1])) > MOST_VALUES:
            return draw_model(f"{seed}+")
    if draw.chance(0.08):  # leaves dead operators, or makes an output of a tensor that is read again
        draw.graph.outputs = list(dict.fromkeys((results[-1], draw.choice(results[1:]))))
    if draw.chance(0.15):
        damage(draw)
        names.insert(0, "damaged")
    return "-".join(names[:3]), draw.graph.to_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=500)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for number in range(options.count):
        steps, content = draw_model(f"{options.seed}/{number}")
        (options.folder / f"{steps}_{options.seed}_{number:04}.tflite").write_bytes(content)


if __name__ == "__main__":
    main()
