"""One-operator models for TFLite Micro: every kernel in every type and rank, then each with one thing changed.

python -m conformance.generators.micro_probes FOLDER --seed N --count N
"""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
import tflite

from conformance.builder import QUANTIZED_BY_DEFAULT, Graph, TensorSpec
from conformance.generators.micro_recipes import RANKS, RECIPES

TYPES = ("float32", "int8", "int16", "uint8", "int32", "int64", "bool", "float16", "uint32")
_NATIVE_TYPE = {
    **dict.fromkeys(("LOGICAL_AND", "LOGICAL_NOT", "LOGICAL_OR", "REDUCE_ALL"), "bool"),
    "BROADCAST_ARGS": "int32",
    "DEQUANTIZE": "int8",
}
_OPTION_VALUES: dict[str, Sequence[object]] = {
    "fused_activation_function": ("RELU", "RELU6", "RELU_N1_TO_1", "TANH", "SIGN_BIT"),
    **dict.fromkeys(("stride_h", "dilation_h_factor", "filter_height", "block_size", "depth_multiplier"), (0, 3, 9)),
    **dict.fromkeys(("axis", "batch_dims"), (-2, -1, 1, 2)),
    **dict.fromkeys(("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"), (1, 2)),
    **dict.fromkeys(("adj_x", "adj_y", "align_corners", "keep_dims", "time_major", "exclusive"), (True,)),
    **dict.fromkeys(("alpha", "beta"), (-1.0, 0.0, 50.0)),
}


def probe(name: str, kind: str, rank: int | None = None) -> Graph:
    rank = RANKS.get(name) or rank or 4
    graph = Graph()
    RECIPES[name](graph, name, graph.input(([1] * rank + [2, 2, 4])[-rank:], kind))
    return graph


def sweep() -> Iterator[tuple[str, Graph]]:
    for name in RECIPES:
        for kind in TYPES:
            yield f"{name}_{kind}", probe(name, kind)
        for rank in () if name in RANKS else (1, 2, 3, 5, 6, 7):
            for kind in [_NATIVE_TYPE[name]] if name in _NATIVE_TYPE else ["float32", "int8"]:
                yield f"{name}_{kind}_rank{rank}", probe(name, kind, rank)


def _retype(random: Random, _: Graph, tensor: TensorSpec) -> None:
    kind = random.choice([other for other in TYPES if other != tensor.type])
    if tensor.data is not None:
        tensor.data = np.frombuffer(tensor.data, tensor.type).astype(kind).tobytes()
    tensor.type = kind
    tensor.scales, tensor.zero_points = ([0.1], [0]) if kind in QUANTIZED_BY_DEFAULT else ([], [])


def _rescale(random: Random, _: Graph, tensor: TensorSpec) -> None:
    tensor.scales = random.choice([[], [1e-9], [1e-5], [0.05], [1.0], [3.0], [40.0]])
    tensor.zero_points = (tensor.zero_points or [0])[: len(tensor.scales)]


def _shift(random: Random, _: Graph, tensor: TensorSpec) -> None:
    tensor.zero_points = [random.choice([-128, 5])] * len(tensor.scales)


def _per_axis(random: Random, _: Graph, tensor: TensorSpec) -> None:
    if tensor.shape:
        tensor.axis = random.choice([0, len(tensor.shape) - 1])
        size = tensor.shape[tensor.axis]
        tensor.scales, tensor.zero_points = tensor.scales * size, tensor.zero_points * size


def _reshape(random: Random, _: Graph, tensor: TensorSpec) -> None:
    shape = list(tensor.shape)
    tensor.shape = random.choice([[1, *shape], shape[1:], [*shape[:-1], 1], [3, *shape[1:]], [1] * len(shape)])
    if tensor.data is not None:
        tensor.data = np.resize(np.frombuffer(tensor.data, tensor.type), tensor.shape).tobytes()


def _feed(_: Random, graph: Graph, tensor: TensorSpec) -> None:
    if tensor.data is not None:
        tensor.data = None
        graph.inputs.append(tensor)


def _leave_out(_: Random, graph: Graph, tensor: TensorSpec) -> None:
    op = graph.operators[0]
    op.inputs = [None if operand is tensor else operand for operand in op.inputs]


def _set_value(random: Random, _: Graph, tensor: TensorSpec) -> None:
    if tensor.data:
        values = np.frombuffer(tensor.data, tensor.type).copy()
        values[random.randrange(len(values))] = random.choice([-2, -1, 0, 1, 2, 7])
        tensor.data = values.tobytes()


def _set_option(random: Random, graph: Graph, _: TensorSpec) -> None:
    op = graph.operators[0]
    names = [name for name in _OPTION_VALUES if hasattr(tflite, f"{op.table}Add{name.title().replace('_', '')}")]
    for name in random.sample(names, min(len(names), 1)):
        op.options[name] = random.choice(_OPTION_VALUES[name])


CHANGES: dict[str, Callable[[Random, Graph, TensorSpec], None]] = {
    "type": _retype,
    "scale": _rescale,
    "zero_point": _shift,
    "per_axis": _per_axis,
    "shape": _reshape,
    "fed": _feed,
    "absence": _leave_out,
    "value": _set_value,
    "option": _set_option,
}


def changed(random: Random) -> tuple[str, Graph]:
    while True:
        name, change = random.choice(list(RECIPES)), random.choice(list(CHANGES))
        kind = _NATIVE_TYPE.get(name) or random.choice(["float32", "int8", "int8", "int16"])
        graph = probe(name, kind, random.randint(2, 5))
        before, tensor = graph.to_bytes(), random.choice(graph.tensors)
        CHANGES[change](random, graph, tensor)
        if graph.to_bytes() != before:
            return f"{name}_{kind}_{change}_of_{tensor.index}", graph


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, help="this many changed models (default: the sweep of types and ranks)")
    arguments = parser.parse_args()
    random = Random(arguments.seed)
    cases = sweep() if arguments.count is None else (changed(random) for _ in range(arguments.count))
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for number, (label, graph) in enumerate(cases):
        (arguments.folder / f"{label.lower()}_{number:04}.tflite").write_bytes(graph.to_bytes())


if __name__ == "__main__":
    main()
