"""Graphs in which one operator's fate depends on another's."""

from __future__ import annotations

from conformance.builder import Graph
from conformance.generators.kernels.draw import Draw, Recipes

SHAPE = [2, 2]


def packed_weights(draw: Draw) -> None:
    """A constant that DEQUANTIZE unpacks for one or two readers."""
    graph, source = draw.graph, draw.input(SHAPE, "float32")
    packed = draw.filled(SHAPE, draw.pick("float16", "float16", "int8", "uint8", "int16"))
    weights = graph.op("DEQUANTIZE", [packed], draw.tensor(SHAPE, "float32"))
    for _ in range(draw.pick(1, 2)):
        reader = draw.pick("FULLY_CONNECTED", "FULLY_CONNECTED", "ADD", "PRELU", "BATCH_MATMUL", "POW")
        inputs = [source, weights]
        if reader == "FULLY_CONNECTED" and draw.chance(0.7):
            bias = draw.filled([2], draw.pick("float16", "float32"))
            inputs.append(
                graph.op("DEQUANTIZE", [bias], draw.tensor([2], "float32")) if bias.type == "float16" else bias
            )
        source = graph.op(reader, inputs, graph.like(source))


def variable(draw: Draw) -> None:
    graph = draw.graph
    shape = draw.pick(SHAPE, SHAPE, [])
    handle = graph.op("VAR_HANDLE", [], graph.tensor([], "resource"), shared_name="state")
    graph.op("ASSIGN_VARIABLE", [handle, draw.input(shape)], [])
    graph.op("READ_VARIABLE", [handle], draw.tensor(draw.pick(shape, shape, shape[::-1], [1, *shape])))


def _branch(draw: Draw) -> Graph:
    inner = Draw(draw.rng, draw.pick("RELU", "ABS", "SIGN", "LEAKY_RELU", "SIN"), draw.type)
    inner.op([inner.input(SHAPE)], SHAPE)
    return inner.graph


def branches(draw: Draw) -> None:
    """The recorder takes the first branch only, so both are one. The last subgraph is never called."""
    draw.subgraphs += [_branch(draw), _branch(draw)]
    inputs = [draw.input([1], "bool"), draw.input(SHAPE)]
    draw.graph.op("IF", inputs, draw.tensor(SHAPE), then_subgraph_index=1, else_subgraph_index=1)


RECIPES: Recipes = {"PACKED_WEIGHTS": packed_weights, "VARIABLE": variable, "BRANCHES": branches}
