"""Models that a vendor's compiler has already turned into a custom operator."""

from __future__ import annotations

from tflite_lint.model import Model

COMPILED_FOR = {
    "CUSTOM:ethos-u": "an Ethos-U NPU",
    "CUSTOM:edgetpu-custom-op": "the Edge TPU",
    "CUSTOM:DISPATCH_OP": "a vendor NPU under LiteRT",
    "CUSTOM:NeutronGraph": "an NXP Neutron NPU",
}


def compiled_operator(model: Model) -> str | None:
    return next((op.name for op in model.operators if op.name in COMPILED_FOR), None)
