"""Runs scripts through the real converter. It EXECUTES them, so give it only scripts that you trust.

    python -m conformance.scripts.record NAME.py...

A script must write "model.tflite" in its working folder. That is saved as NAME.tflite, beside NAME.json, which lists
every operator with the lines of the layer calls or statements that it came from. NAME.failed says why there is none.
"""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf
import tflite

from conformance.scripts.ownership import Recorder, Span, Trace

TYPE_NAMES = {v: k.lower() for k, v in vars(tflite.TensorType).items() if k.isupper()}
GRAPH_OUTPUT = re.compile(r"((Stateful)?PartitionedCall(_\d+)?:\d+|Identity(_\d+)?\d*)$")
CONVERTER_MADE = {"QUANTIZE", "DEQUANTIZE"}
WEIGHTED = {"CONV_2D", "CONV_3D", "DEPTHWISE_CONV_2D", "TRANSPOSE_CONV", "FULLY_CONNECTED"}
FUSING = WEIGHTED | {"ADD", "SUB", "MUL", "DIV", "AVERAGE_POOL_2D", "MAX_POOL_2D", "CONCATENATION"}


def shape_of(tensor: Any) -> list[int]:
    return [int(tensor.Shape(i)) for i in range(tensor.ShapeLength())]


def called_subgraphs(operator: Any, name: str) -> list[int]:
    if name != "WHILE":
        return []
    table, options = operator.BuiltinOptions(), tflite.WhileOptions()
    options.Init(table.Bytes, table.Pos)
    return [options.CondSubgraphIndex(), options.BodySubgraphIndex()]


def operator_name(model: Any, operator: Any) -> str:
    code = model.OperatorCodes(operator.OpcodeIndex())
    if code.CustomCode():
        return f"CUSTOM:{code.CustomCode().decode()}"
    return str(tflite.opcode2name(code.BuiltinCode()))


def source_nodes(trace: Trace, graph: Any, operator: Any, name: str, anchors: dict[int, str | None]) -> list[str]:
    """The TensorFlow nodes that became this operator, the last of them first."""
    output = graph.Tensors(operator.Outputs(0))
    inputs = [anchors[i] for i in operator.InputsAsNumpy() if i in anchors]
    upstream = trace.ancestors(node for node in inputs if node)
    label = output.Name().decode()
    if GRAPH_OUTPUT.match(label):
        last = trace.result_node(shape_of(output), graph.OutputsLength() == 1)
        if last is None or (name in FUSING and None in inputs):
            return []
        between = trace.ancestors([last]) - upstream - trace.identities if name in FUSING else set()
        return [last, *between]
    parts = [node for part in label.split(";") if (node := trace.resolve(part))]
    if name == "RESHAPE" and parts and parts[0] not in trace.reshapes:
        # An activation or bias was moved across this reshape and left its name on it.
        shaping = [node for node in parts if node in trace.reshapes]
        parts = shaping or parts[:1]
    if not parts:
        return []
    # A shared constant drags the names of unrelated layers in, so follow the data flow.
    lineage = {node: trace.ancestors([node]) for node in parts}
    kernels = {node: (lineage[node] - upstream) & trace.weighted for node in parts}
    main = parts[0]
    if name in WEIGHTED and not kernels[main]:
        main = min((n for n in parts if kernels[n]), key=lambda n: len(kernels[n]), default=main)
    kept = [main] + [
        node
        for node in parts
        if node not in upstream
        and kernels[node] <= kernels[main]
        and (node in lineage[main] or (name in FUSING and main in lineage[node]))
    ]
    return sorted(kept, key=lambda node: -len(lineage[node]))


def describe(flatbuffer: bytes, trace: Trace) -> list[dict[str, Any]]:
    model = tflite.Model.GetRootAs(flatbuffer)
    inherited: dict[int, list[Span]] = {}
    records = []
    for subgraph in range(model.SubgraphsLength()):
        graph = model.Subgraphs(subgraph)
        anchors: dict[int, str | None] = {}  # computed tensor -> its last TensorFlow node
        for index in range(graph.OperatorsLength()):
            operator = graph.Operators(index)
            name = operator_name(model, operator)
            outputs = [operator.Outputs(i) for i in range(operator.OutputsLength())]
            lines: list[Span] = []
            if name in CONVERTER_MADE:
                if operator.Inputs(0) in anchors:
                    anchors[outputs[0]] = anchors[operator.Inputs(0)]
            elif subgraph > 0:
                lines = inherited.get(subgraph, [])
            elif outputs and operator.InputsLength():
                nodes = source_nodes(trace, graph, operator, name, anchors)
                anchors.update(dict.fromkeys(outputs, nodes[0] if nodes else None))
                lines = sorted({span for node in nodes if (span := trace.owner(node))})
                if name == "UNIDIRECTIONAL_SEQUENCE_LSTM" and not lines:
                    lines = trace.only_lstm()
            inherited.update(dict.fromkeys(called_subgraphs(operator, name), lines))
            tensor = graph.Tensors(outputs[0]) if outputs else None
            records.append(
                {
                    "subgraph": subgraph,
                    "index": index,
                    "op": name,
                    "output_shape": shape_of(tensor) if tensor else [],
                    "output_type": TYPE_NAMES[tensor.Type()] if tensor else None,
                    "lines": lines,
                }
            )
    return records


def to_json(records: list[dict[str, Any]]) -> str:
    tool = json.dumps(f"tensorflow {tf.__version__}, keras {keras.__version__}")
    rows = ",\n".join(f"  {json.dumps(record)}" for record in records)
    return f'{{"tool": {tool}, "operators": [\n{rows}\n]}}\n'


def main() -> None:
    recorder = Recorder()
    for script in (Path(name).resolve() for name in sys.argv[1:]):
        failed = script.with_suffix(".failed")
        failed.write_text("The converter crashed.")  # stays if it takes this process with it
        sys.path.insert(0, str(script.parent))
        try:
            flatbuffer, trace = recorder.run(script)
        except Exception as error:  # one script must not stop the rest
            failed.write_text(f"{type(error).__name__}: {error}")
            continue
        finally:
            sys.path.pop(0)
        script.with_suffix(".tflite").write_bytes(flatbuffer)
        script.with_suffix(".json").write_text(to_json(describe(flatbuffer, trace)))
        failed.unlink()


if __name__ == "__main__":
    main()
