"""Which lines of a script made each layer and each TensorFlow node. Runs where TensorFlow is installed."""

from __future__ import annotations

import ast
import contextlib
import io
import re
import runpy
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

import keras
import numpy as np
import tensorflow as tf
import tf_keras
from tensorflow.python.util import tf_stack

Span = tuple[int, int]

LAYER_BASES = (keras.Operation, tf_keras.layers.Layer)
MODEL_BASES = (keras.Model, tf_keras.Model)
TRACER = "func_graph_from_py_func"
WEIGHTED_NODE = re.compile(r"Conv[23]D|DepthwiseConv|(Batch)?MatMul|Einsum")


def callers(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def layer_of(frame: FrameType) -> Any:
    """The layer or model whose method is running in this frame, if any."""
    code = frame.f_code
    if code.co_argcount and code.co_varnames[0] == "self":
        owner = frame.f_locals.get("self")
        if issubclass(type(owner), LAYER_BASES):
            return owner
    return None


class Trace:
    """Which source lines made each layer and each TensorFlow node, for one script."""

    def __init__(self, script: Path) -> None:
        self.filename = str(script)
        self.statements = [
            (node.lineno, node.end_lineno or node.lineno)
            for node in ast.walk(ast.parse(script.read_text()))
            if isinstance(node, ast.stmt)
        ]
        self.layers: dict[int, tuple[Any, Span]] = {}
        self.owners: dict[str, set[Span]] = defaultdict(set)
        self.parents: dict[str, set[str]] = defaultdict(set)
        self.graphs: dict[int, Any] = {}
        self.identities: set[str] = set()
        self.reshapes: set[str] = set()
        self.weighted: set[str] = set()

    def layer_created(self, layer: Any, name: str | None, caller: FrameType) -> None:
        if isinstance(layer, MODEL_BASES):
            return
        for frame in callers(caller):
            code = frame.f_code
            if code.co_filename == self.filename:
                first, last, _, _ = list(code.co_positions())[frame.f_lasti // 2]
                if first and last:
                    self.layers[id(layer)] = (layer, (first, last))
                return
            if code.co_name == "from_config":  # a reloaded layer stands for its namesake
                spans = {s for old, s in self.layers.values() if getattr(old, "name", "") == name}
                if len(spans) == 1:
                    self.layers[id(layer)] = (layer, spans.pop())
                return
            if layer_of(frame) is not None:  # an inner part of a library layer
                return

    def node_created(self, node: Any, caller: FrameType) -> None:
        self.graphs[id(node.graph)] = node.graph
        self.parents[node.name].update(tensor.op.name for tensor in node.inputs)
        if node.type == "Identity":
            self.identities.add(node.name)
        elif node.type in ("Reshape", "Squeeze", "ExpandDims"):
            self.reshapes.add(node.name)
        elif node.type.endswith("PartitionedCall"):
            return
        elif WEIGHTED_NODE.match(node.type):
            self.weighted.add(node.name)
        span = self._running_span(caller)
        if span:
            self.owners[node.name].add(span)

    def _running_span(self, caller: FrameType) -> Span | None:
        """The innermost script statement or script-made layer that is being traced."""
        inside_function = True
        for frame in callers(caller):
            code = frame.f_code
            if code.co_name == TRACER:
                inside_function = False
            elif code.co_filename == self.filename or "__autograph_generated" in code.co_filename:
                traced = any(f.f_code.co_name == TRACER for f in callers(frame))
                if inside_function and traced and "lambda" not in code.co_name:
                    return self._running_statement(frame)
            elif (layer := layer_of(frame)) is not None:
                if id(layer) in self.layers:
                    return self.layers[id(layer)][1]
                if isinstance(layer, MODEL_BASES):
                    return None
        return None

    def _running_statement(self, frame: FrameType) -> Span | None:
        # TensorFlow's own stack maps AutoGraph's rewritten code back to the script.
        lines = [f.lineno for f in tf_stack.extract_stack() if f.filename == self.filename]
        outer = sum(f.f_code.co_filename == self.filename for f in callers(frame.f_back))
        if len(lines) <= outer:  # rewritten library code, not the script's
            return None
        around = [s for s in self.statements if s[0] <= lines[-1] <= s[1]]
        return min(around, key=lambda s: s[1] - s[0], default=None)

    def owner(self, node: str | None) -> Span | None:
        spans = self.owners.get(node or "", set())
        return next(iter(spans)) if len(spans) == 1 else None

    def only_lstm(self) -> list[Span]:
        """A fused LSTM's tensor may be nameless; with one LSTM call there is no doubt."""
        spans = {span for layer, span in self.layers.values() if type(layer).__name__ == "LSTM"}
        return list(spans) if len(spans) == 1 else []

    def resolve(self, part: str) -> str | None:
        """The node behind one part of a tensor name; the converter may have added digits."""
        part = part.removeprefix("StatefulPartitionedCall/")
        stem = part.rstrip("0123456789")
        found = [part[:n] for n in range(len(part), len(stem) - 1, -1) if part[:n] in self.owners]
        if found:
            return found[0] if len({self.owner(name) for name in found}) == 1 else None
        while "/" in part:  # a node made by an optimiser: fall back on an unambiguous scope
            part = part.rpartition("/")[0]
            if part in self.owners:
                return part
            inside = [name for name in self.owners if name.startswith(part + "/")]
            if inside:
                unanimous = len({self.owner(name) for name in inside}) == 1
                return inside[-1] if unanimous and "/" in part else None
        return None

    def ancestors(self, nodes: Iterable[str]) -> set[str]:
        seen, todo = set(), list(nodes)
        while todo:
            if (node := todo.pop()) not in seen:
                seen.add(node)
                todo.extend(self.parents.get(node, ()))
        return seen

    def result_node(self, shape: list[int], only_output: bool) -> str | None:
        """The node behind a model output, whose tensor name says nothing."""
        for graph in reversed(self.graphs.values()):
            if re.search("while|cond|lstm|gru|scratch", getattr(graph, "name", "scratch")):
                continue
            nodes = set()
            for tensor in graph.outputs:
                while tensor.op.type == "Identity":
                    tensor = tensor.op.inputs[0]
                same = tensor.shape.rank and tensor.shape.as_list()[1:] == shape[1:]
                if self.owner(tensor.op.name) and (same or only_output):
                    nodes.add(tensor.op.name)
            if nodes:
                return nodes.pop() if len(nodes) == 1 else None
        return None


class Recorder:
    """Hooks layer and node creation once, and reports both to the current trace."""

    def __init__(self) -> None:
        self.trace: Trace | None = None
        for base in LAYER_BASES:
            self._hook_layers(base)
        self._hook_nodes()
        # The converter deletes "+ 0" and "* 1", so these get some noise, which stands in for training.
        for module in (keras.initializers, tf_keras.initializers):
            self._add_noise(module.Zeros)
            self._add_noise(module.Ones)

    def _hook_layers(self, base: Any) -> None:
        original = base.__new__

        def new(cls: type, *args: Any, **kwargs: Any) -> Any:
            layer = original(cls, *args, **kwargs)
            if self.trace:
                self.trace.layer_created(layer, kwargs.get("name"), sys._getframe(1))
            return layer

        base.__new__ = staticmethod(new)

    def _hook_nodes(self) -> None:
        original = tf.Graph._create_op_internal

        def create(graph: Any, *args: Any, **kwargs: Any) -> Any:
            node = original(graph, *args, **kwargs)
            if self.trace:
                self.trace.node_created(node, sys._getframe(1))
            return node

        tf.Graph._create_op_internal = create

    @staticmethod
    def _add_noise(initialiser: Any) -> None:
        original = initialiser.__call__

        def call(instance: Any, *args: Any, **kwargs: Any) -> Any:
            value = original(instance, *args, **kwargs)
            if value.dtype != tf.float32:
                return value
            return value + np.random.uniform(0.02, 0.2, tuple(value.shape)).astype("float32")

        initialiser.__call__ = call

    def run(self, script: Path) -> tuple[bytes, Trace]:
        for library in (keras, tf_keras):
            library.backend.clear_session()
        keras.utils.set_random_seed(0)
        tf_keras.utils.set_random_seed(0)
        trace = self.trace = Trace(script)
        argv, sys.argv = sys.argv, [script.name]
        try:
            with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
                with contextlib.redirect_stdout(io.StringIO()):
                    runpy.run_path(str(script), run_name="__main__")
                return Path("model.tflite").read_bytes(), trace
        finally:
            self.trace, sys.argv = None, argv
