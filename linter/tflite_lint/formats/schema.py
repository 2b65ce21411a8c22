"""Names for the schema's numbers, and option tables as plain values. Adds what the `tflite` bindings lack."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from flatbuffers.number_types import Int32Flags

from tflite_lint.model.graph import CUSTOM_PREFIX, UNKNOWN_PREFIX
from tflite_lint.model.tensor import NEWER_TYPE_PREFIX


@cache
def binding(name: str) -> Any:
    """One class of the bindings, imported by itself: see __main__.py."""
    return getattr(import_module(f"tflite.{name}"), name)


def _names(enumeration: str) -> dict[int, str]:
    return {value: name for name, value in vars(binding(enumeration)).items() if not name.startswith("_")}


OPERATORS = _names("BuiltinOperator") | {209: "STABLEHLO_CASE"}
TYPES = {code: name.lower() for code, name in _names("TensorType").items()} | {
    19: "int2",
    20: "uint4",
    21: "float8_e4m3fn",
    22: "float8_e5m2",
}
QUANTIZATION_SCHEMES = {0: "affine", 1: "custom", 2: "blockwise", 3: "multi-axis"}
OPTION_TABLES = _names("BuiltinOptions")
OPTION_TABLES_2 = _names("BuiltinOptions2")
ENUMERATED_OPTIONS = {
    "fused_activation_function": _names("ActivationFunctionType"),
    "padding": _names("Padding"),
    "mode": _names("MirrorPadMode"),
    "kernel_type": _names("LSTMKernelType"),
    "weights_format": _names("FullyConnectedOptionsWeightsFormat"),
    **dict.fromkeys(("in_data_type", "out_data_type", "out_type", "output_type", "idx_out_type"), TYPES),
    **dict.fromkeys(("key_dtype", "value_dtype", "quantized_bias_type"), TYPES),
}

# Offsets in the field table, for fields that the bindings hide or do not have yet.
_BUILTIN_CODE_FIELD = 10
_EXTERNAL_BUFFER_FIELD = 24


def text(raw: bytes | None) -> str:
    return (raw or b"").decode(errors="replace")


def type_name(code: int) -> str:
    return TYPES.get(code, f"{NEWER_TYPE_PREFIX}{code}")


def operator_name(code: Any) -> str:
    # BuiltinCode() answers ADD for a file that fills only the newer of the two fields.
    newer = code._tab.GetSlot(_BUILTIN_CODE_FIELD, 0, Int32Flags)
    number = max(code.DeprecatedBuiltinCode(), newer)
    if OPERATORS.get(number) == "CUSTOM":
        return CUSTOM_PREFIX + text(code.CustomCode())
    return OPERATORS.get(number, f"{UNKNOWN_PREFIX}{number}")


def has_external_data(tensor: Any) -> bool:
    return bool(tensor._tab.GetSlot(_EXTERNAL_BUFFER_FIELD, 0, Int32Flags))


def vector(array: Any) -> tuple[Any, ...]:
    """The result of an `...AsNumpy()` accessor, which is 0 for an absent field."""
    return () if isinstance(array, int) else tuple(array.tolist())


def read_options(operator: Any) -> tuple[str | None, dict[str, Any]]:
    """The name of an operator's option table, and its fields."""
    if kind := operator.BuiltinOptionsType():
        name, table = OPTION_TABLES.get(kind), operator.BuiltinOptions()
    elif kind := operator.BuiltinOptions2Type():
        name, table = OPTION_TABLES_2.get(kind), operator.BuiltinOptions2()
    else:
        return None, {}
    if name is None or table is None:
        return None, {}
    options = binding(name)()
    options.Init(table.Bytes, table.Pos)
    return name, {field: _plain(field, read(options)) for field, read in _accessors(name).items()}


@cache
def _accessors(table: str) -> dict[str, Callable[[Any], Any]]:
    members = vars(binding(table))
    accessors = {}
    for name, member in members.items():
        if name == "Init" or name.endswith(("AsNumpy", "IsNone")) or not callable(member):
            continue
        if name.endswith("Length") and f"{name.removesuffix('Length')}IsNone" in members:
            continue
        field = re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()
        as_array = members.get(f"{name}AsNumpy")
        accessors[field] = member if as_array is None else lambda options, read=as_array: vector(read(options))
    return accessors


def _plain(field: str, value: Any) -> Any:
    if isinstance(value, bytes):
        return text(value)
    if field in ENUMERATED_OPTIONS and isinstance(value, int):
        return ENUMERATED_OPTIONS[field].get(value, f"{field} {value}")
    return value
