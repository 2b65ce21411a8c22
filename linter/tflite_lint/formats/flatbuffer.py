"""The bytes of a .tflite file as a Model. The bindings check no bounds, so their failures end here."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from mmap import mmap
from typing import Any

from tflite_lint.formats import schema
from tflite_lint.formats.errors import UnreadableError
from tflite_lint.formats.limits import MOST_OPERATORS, MOST_TENSORS, Meter, refuse_above, refuse_absurd
from tflite_lint.model import UNKNOWN, BadIndex, Model, Operator, Position, Quantization, Signature, Subgraph, Tensor
from tflite_lint.model.graph import CUSTOM_PREFIX, UNKNOWN_PREFIX, called_subgraphs

OMITTED = -1  # the tensor index of an optional operand that is left out
_DAMAGED = "This TFLite model is cut short or corrupt ({}); copy, download or export it again."


def read_flatbuffer(content: bytes | mmap) -> Model:
    try:
        return _Reader(content).model()
    except (struct.error, ValueError, TypeError, IndexError, OverflowError):
        raise UnreadableError(_DAMAGED.format(f"it points past its {len(content):,} bytes")) from None


class _Reader:
    def __init__(self, content: bytes | mmap) -> None:
        self._content = content
        self._meter = Meter(len(content))
        self._root = schema.binding("Model").GetRootAs(content)
        self._bad_indices: list[BadIndex] = []
        self._codes = list(map(self._code, self._each(self._root.OperatorCodes, self._root.OperatorCodesLength())))
        self._buffers = [self._data(buffer) for buffer in self._each(self._root.Buffers, self._root.BuffersLength())]
        self._subgraph_count: int = self._root.SubgraphsLength()

    def model(self) -> Model:
        root = self._root
        if not self._subgraph_count:
            raise UnreadableError(_DAMAGED.format("it holds no graph"))
        graphs = list(self._each(root.Subgraphs, self._subgraph_count))
        operators = sum(graph.OperatorsLength() for graph in graphs)
        tensors = sum(graph.TensorsLength() for graph in graphs)
        if 4 * max(operators, tensors) <= len(self._content):  # otherwise it is damage, which reading will name
            refuse_above(MOST_OPERATORS, operators, "operators")
            refuse_above(MOST_TENSORS, tensors, "tensors")
        return Model(
            subgraphs=tuple(self._subgraph(index, graph) for index, graph in enumerate(graphs)),
            description=self._text(root.Description()),
            schema_version=root.Version(),
            signatures=tuple(map(self._signature, self._each(root.SignatureDefs, root.SignatureDefsLength()))),
            metadata={
                self._text(entry.Name()): self._buffers[entry.Buffer()] or memoryview(b"")
                for entry in self._each(root.Metadata, root.MetadataLength())
                if self._exists("a metadata entry", "buffer", entry.Buffer(), len(self._buffers))
            },
            bad_indices=tuple(self._bad_indices),
        )

    def _each(self, item: Callable[[int], Any], count: int) -> Iterator[Any]:
        if 4 * count > len(self._content):
            raise ValueError("a vector is longer than the file")
        self._meter.tables(count)
        return map(item, range(count))

    def _vector(self, array: Any) -> tuple[Any, ...]:
        self._meter.entries(0 if isinstance(array, int) else len(array))
        return schema.vector(array)

    def _text(self, raw: bytes | None) -> str:
        self._meter.entries(len(raw or b""))
        return schema.text(raw)

    def _exists(self, holder: str, kind: str, index: int, count: int, operator: Position | None = None) -> bool:
        if not 0 <= index < count:
            self._bad_indices.append(BadIndex(holder, kind, index, count, operator))
        return 0 <= index < count

    def _view(self, inline: Any, offset: int, size: int) -> memoryview | None:
        """Bytes kept in the flatbuffer or, as in models over 2 GB, after it. An offset of 1 is a placeholder."""
        if offset > 1:
            if offset + size > len(self._content):
                raise ValueError("data lies past the end of the file")
            return memoryview(self._content)[offset : offset + size]
        return None if isinstance(inline, int) else memoryview(inline)

    def _code(self, code: Any) -> tuple[str, int]:
        name = schema.operator_name(code)
        self._meter.entries(len(name))
        return name, code.Version()

    def _data(self, buffer: Any) -> memoryview | None:
        inline = buffer.DataAsNumpy()
        if not isinstance(inline, int) and len(inline):
            return memoryview(inline)
        return self._view(inline, buffer.Offset(), buffer.Size())

    def _subgraph(self, index: int, graph: Any) -> Subgraph:
        tensors = tuple(
            self._tensor(index, i, tensor) for i, tensor in enumerate(self._each(graph.Tensors, graph.TensorsLength()))
        )
        operators = self._each(graph.Operators, graph.OperatorsLength())
        return Subgraph(
            index=index,
            name=self._text(graph.Name()),
            tensors=tensors,
            operators=tuple(self._operator((index, i), operator, tensors) for i, operator in enumerate(operators)),
            inputs=self._present(graph.InputsAsNumpy(), tensors, f"the input list of subgraph {index}"),
            outputs=self._present(graph.OutputsAsNumpy(), tensors, f"the output list of subgraph {index}"),
            has_lists=not (graph.InputsIsNone() or graph.OutputsIsNone()),
        )

    def _tensor(self, graph: int, index: int, tensor: Any) -> Tensor:
        buffer, stored_shape = tensor.Buffer(), tensor.ShapeAsNumpy()
        shape, signature = self._vector(stored_shape), self._vector(tensor.ShapeSignatureAsNumpy())
        refuse_absurd(shape)
        if signature:
            refuse_absurd(signature)
        if schema.has_external_data(tensor):
            data = UNKNOWN
        elif buffer == 0:  # reserved for tensors without data
            data = None
        elif buffer < len(self._buffers):
            data = self._buffers[buffer]
            if data is not None and not data and 0 not in shape:
                data = None  # some writers give every tensor an empty vector; only an empty tensor is then a constant
        else:
            holder = f"tensor {index} of subgraph {graph}"
            self._bad_indices.append(BadIndex(holder, "buffer", buffer, len(self._buffers), tensor=(graph, index)))
            data = UNKNOWN
        return Tensor(
            index=index,
            name=self._text(tensor.Name()),
            type=schema.type_name(tensor.Type()),
            shape=shape,
            signature=signature or None,
            quantization=self._quantization(tensor.Quantization()),
            data=data,
            buffer=buffer,
            is_variable=tensor.IsVariable(),
            is_sparse=tensor.Sparsity() is not None,
            has_rank=tensor.HasRank(),
            has_shape=not isinstance(stored_shape, int),
        )

    def _operator(self, position: Position, operator: Any, tensors: tuple[Tensor, ...]) -> Operator:
        holder = f"operator {position[1]} of subgraph {position[0]}"
        code = operator.OpcodeIndex()
        has_code = self._exists(holder, "operator code", code, len(self._codes), position)
        name, version = self._codes[code] if has_code else (f"{UNKNOWN_PREFIX}code", 1)
        options_type, options = schema.read_options(operator)
        self._meter.entries(sum(len(value) for value in options.values() if isinstance(value, tuple | str)))
        custom_options = None
        if name.startswith(CUSTOM_PREFIX):
            custom_options = self._view(
                operator.CustomOptionsAsNumpy(), operator.LargeCustomOptionsOffset(), operator.LargeCustomOptionsSize()
            )
        result = Operator(
            index=position[1],
            name=name,
            inputs=self._operands(operator.InputsAsNumpy(), tensors, holder, position),
            outputs=self._present(operator.OutputsAsNumpy(), tensors, holder, position),
            options=options,
            options_type=options_type,
            version=version,
            custom_options=custom_options,
            has_lists=not (operator.InputsIsNone() or operator.OutputsIsNone()),
            intermediates=self._present(operator.IntermediatesAsNumpy(), tensors, holder, position),
        )
        self._meter.operands(result)
        for callee in called_subgraphs(result):
            self._exists(holder, "subgraph", callee, self._subgraph_count, position)
        return result

    def _operands(
        self, indices: Any, tensors: tuple[Tensor, ...], holder: str, operator: Position | None
    ) -> tuple[Tensor | None, ...]:
        def resolve(index: int) -> Tensor:
            if self._exists(holder, "tensor", index, len(tensors), operator):
                return tensors[index]
            return Tensor(index, "", type=UNKNOWN, shape=UNKNOWN, data=UNKNOWN)

        return tuple(None if index == OMITTED else resolve(index) for index in self._vector(indices))

    def _present(
        self, indices: Any, tensors: tuple[Tensor, ...], holder: str, operator: Position | None = None
    ) -> tuple[Tensor, ...]:
        return tuple(tensor for tensor in self._operands(indices, tensors, holder, operator) if tensor is not None)

    def _signature(self, signature: Any) -> Signature:
        key, graph = self._text(signature.SignatureKey()), signature.SubgraphIndex()
        inputs, outputs = (
            {self._text(entry.Name()): entry.TensorIndex() for entry in self._each(item, count)}
            for item, count in (
                (signature.Inputs, signature.InputsLength()),
                (signature.Outputs, signature.OutputsLength()),
            )
        )
        if self._exists("a signature", "subgraph", graph, self._subgraph_count):
            for index in (*inputs.values(), *outputs.values()):
                self._exists("a signature", "tensor", index, self._root.Subgraphs(graph).TensorsLength())
        return Signature(key, graph, inputs, outputs)

    def _quantization(self, table: Any) -> Quantization | None:
        if table is None:
            return None
        scales, details = self._vector(table.ScaleAsNumpy()), table.DetailsType()
        if not scales and not details:  # the converter leaves an empty table, or calibration ranges, on float tensors
            return None
        return Quantization(
            scales=scales,
            zero_points=self._vector(table.ZeroPointAsNumpy()),
            axis=table.QuantizedDimension(),
            scheme=schema.QUANTIZATION_SCHEMES.get(details, f"scheme {details}"),
        )
