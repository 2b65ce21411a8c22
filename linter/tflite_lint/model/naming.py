"""The layer that an operator came from, as far as tensor names tell."""

from __future__ import annotations

import re

from tflite_lint.model.graph import Operator

# Names that the converter makes up. The last operator of a model has one, but its weights still name the layer.
_MADE_UP = re.compile(r"(Stateful)?PartitionedCall[_\d]*:|Identity[_\d]*$|tfl\.|arith\.const|std\.const|Const[_\d]*$")
_FUSED_IN = re.compile(r"Relu|BiasAdd|[Bb]atch_?[Nn]orm|ReadVariableOp|FakeQuant|/add\d*$|Squeeze")
_STORAGE = re.compile(r"(/(ReadVariableOp[_\d]*|resource[_\d]*|Cast[_\d]*))+$")
_LONGEST = 60


def layer_name(op: Operator) -> str:
    """`model/re_lu/Relu;model/conv2d/convolution` gives `model/conv2d`."""
    names = [tensor.name for tensor in op.outputs[:1]] + [t.name for t in op.present_inputs if t.is_constant]
    name = next((name for name in names if name and not _MADE_UP.match(name)), names[0] if op.outputs else "")
    parts = name.split(";")
    part = _STORAGE.sub("", next((part for part in parts if not _FUSED_IN.search(part)), parts[0]))
    layer = part.rpartition("/")[0] if part.count("/") > 1 else part
    return layer if len(layer) <= _LONGEST else f"...{layer[3 - _LONGEST :]}"
