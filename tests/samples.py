"""One model for each kind of result."""

from conformance.builder import Graph


def clean():
    graph = Graph()
    graph.conv(graph.input([1, 8, 8, 4]), name="net/stem/Conv2D")
    return graph


def falls_back(layer="net/wide_pool/AvgPool"):
    """LiteRT runs it; an Ethos-U55 leaves operator 1 on the CPU."""
    graph = Graph()
    x = graph.conv(graph.input([1, 16, 16, 4]), name="net/stem/Conv2D")
    graph.conv(graph.op("AVERAGE_POOL_2D", [x], graph.like(x, name=layer), filter_height=10, filter_width=10))
    return graph


def custom(name="Fancy"):
    """LiteRT refuses it."""
    graph = Graph()
    graph.unary(f"CUSTOM:{name}", graph.input([1, 8]))
    return graph
