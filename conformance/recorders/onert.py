"""Record whether onert loads, prepares and runs each model on its cpu backend.

Calls the C library inside the wheel, since the Python wrapper refuses inputs that the runtime takes.
"""

from __future__ import annotations

import ctypes
import math
import os
import struct
from importlib import metadata
from pathlib import Path

from conformance.recorders.graphs import Tensor, boundary_tensors
from conformance.recorders.isolation import captured_output, isolated
from conformance.recorders.verdict import Verdict, argument_parser, record_all

# By the schema's code for a type: its NNFW_TYPE, and its struct format.
API_TYPES = {0: (0, "f"), 2: (1, "i"), 3: (2, "B"), 4: (5, "q"), 6: (3, "?"), 7: (7, "h"), 9: (6, "b")}
MAX_RANK = 6
OUTPUT_SLACK = 1 << 20  # spare bytes, for outputs whose shape is only known at run time


class TensorInfo(ctypes.Structure):
    _fields_ = (("dtype", ctypes.c_int), ("rank", ctypes.c_int32), ("dims", ctypes.c_int32 * MAX_RANK))


class RefusedError(Exception):
    """A call returned an error status; the reason went to standard error."""


def api_type(tensor: Tensor) -> tuple[int, str]:
    return API_TYPES.get(tensor.type_code, (1, "q"))  # the API has no name for the rest


def attempt(library: ctypes.CDLL, path: Path, fill: int) -> Verdict:
    handle = ctypes.c_void_p()

    def call(function: str, *arguments: object) -> None:
        if status := library[f"nnfw_{function}"](handle, *arguments):
            raise RefusedError(f"{function} returned {status}")

    library.nnfw_create_session(ctypes.byref(handle))
    stage = "load"
    try:
        call("load_model_from_file", os.fsencode(path))
        stage = "prepare"
        inputs, outputs = boundary_tensors(path)
        for index, tensor in enumerate(inputs):
            if tensor.is_dynamic and len(tensor.shape) <= MAX_RANK:  # pin it to its stored shape
                info = TensorInfo(api_type(tensor)[0], len(tensor.shape), (ctypes.c_int32 * MAX_RANK)(*tensor.shape))
                call("set_input_tensorinfo", index, ctypes.byref(info))
        call("set_available_backends", b"cpu")
        call("prepare")

        stage = "bind"
        buffers = []  # must outlive the run
        for index, tensor in enumerate(inputs):
            dtype, element = api_type(tensor)
            data = struct.pack(element, fill) * math.prod(tensor.shape)
            buffers.append(ctypes.create_string_buffer(data))
            call("set_input", index, dtype, buffers[-1], ctypes.c_size_t(len(data)))
        for index, tensor in enumerate(outputs):
            size = 8 * math.prod(tensor.shape) + OUTPUT_SLACK
            buffers.append(ctypes.create_string_buffer(size))
            call("set_output", index, api_type(tensor)[0], buffers[-1], ctypes.c_size_t(size))
        stage = "run"
        call("run")
    except RefusedError as error:
        last_line = captured_output().strip().rpartition("\n")[2]
        return Verdict("rejected", message=f"{stage}: {last_line or error}")
    return Verdict("ok")


def main() -> None:
    args = argument_parser(__doc__, ["onert"]).parse_args()
    wheel = metadata.distribution("onert")
    library = ctypes.CDLL(str(wheel.locate_file("onert/native/libonert.so")))

    def judge(path: Path) -> Verdict:
        # Ones suit divisors and strides, zeros suit indices and axes: either may pass.
        ones = isolated(lambda _: attempt(library, path, 1), args.timeout)
        if ones.outcome != "crashed" and not ones.message.startswith("run:"):
            return ones
        zeros = isolated(lambda _: attempt(library, path, 0), args.timeout)
        return zeros if zeros.outcome == "ok" else ones

    record_all(args.root, args.target, f"onert {wheel.version}", judge)


if __name__ == "__main__":
    main()
