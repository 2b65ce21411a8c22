"""Record whether Arm NN parses each model, optimizes it for CpuRef and loads it."""

from __future__ import annotations

import contextlib
import ctypes
import re
import sys
from pathlib import Path

from conformance.recorders.graphs import Position, read_subgraphs
from conformance.recorders.isolation import captured_output, isolated
from conformance.recorders.verdict import Verdict, argument_parser, record_all

with contextlib.redirect_stdout(sys.stderr):  # the import prints a deprecation notice
    import pyarmnn

RELEASES = {"33.0.0": "23.08"}  # by the library's version
SEVERITY_WARNING = 3


def loaded_library() -> Path:
    """The libarmnn that pyarmnn pulled into this process."""
    match = re.search(r"/.*/libarmnn\.so[.\d]*$", Path("/proc/self/maps").read_text(), re.MULTILINE)
    if match is None:
        sys.exit("libarmnn is not loaded")
    return Path(match[0])


def log_warnings(library: Path) -> None:
    """A backend's reason for a refusal is only logged, and pyarmnn has no switch for logs."""
    configure = ctypes.CDLL(str(library))["_ZN5armnn16ConfigureLoggingEbbNS_11LogSeverityE"]
    configure(True, False, SEVERITY_WARNING)


def find_culprit(path: Path, error: str) -> Position | None:
    if parsing := re.search(r"Failed to parse operator #(\d+) within subgraph #(\d+)", error):
        graph, index = int(parsing[2]), int(parsing[1])
        # Inputs and constants are read before the first operator, yet blamed on it.
        if index == 0 and "function ToTensorInfo" in error:
            return None
    elif layer := re.search(r"\b[A-Za-z]\w*:0:(\d+)\b", error):  # such as Conv2D:0:3
        graph, index = 0, int(layer[1])
    else:
        return None
    return (graph, index) if index < len(read_subgraphs(path)[graph].operators) else None


def attempt(path: Path, runtime: pyarmnn.IRuntime) -> Verdict:
    stage = "parse"
    try:
        parser = pyarmnn.ITfLiteParser()  # owns constants that the network points to
        network = parser.CreateNetworkFromBinaryFile(str(path))
        stage = "optimize"
        backends = [pyarmnn.BackendId("CpuRef")]
        optimized, _ = pyarmnn.Optimize(network, backends, runtime.GetDeviceSpec(), pyarmnn.OptimizerOptions())
        stage = "load"
        runtime.LoadNetwork(optimized)
    except (RuntimeError, IndexError, ValueError, MemoryError) as error:
        refusal = re.search(r"Layer of type .*?(?=, falling back)", captured_output(), re.DOTALL)
        text = refusal[0] if refusal and stage == "optimize" else str(error)
        return Verdict("rejected", culprit=find_culprit(path, text), message=f"{stage}: {text}")
    return Verdict("ok")


def main() -> None:
    args = argument_parser(__doc__, ["armnn"]).parse_args()
    version, library = pyarmnn.GetVersion(), loaded_library()
    options = pyarmnn.CreationOptions()
    options.m_DynamicBackendsPath = str(library.parent / f"armnn{version.split('.')[0]}")
    runtime = pyarmnn.IRuntime(options)
    if "CpuRef" not in str(runtime.GetDeviceSpec()):
        sys.exit("the CpuRef backend is not installed")

    def judge(path: Path) -> Verdict:
        def work(_: Path) -> Verdict:
            log_warnings(library)
            return attempt(path, runtime)

        return isolated(work, args.timeout)

    record_all(args.root, args.target, f"armnn {RELEASES.get(version, version)}", judge)


if __name__ == "__main__":
    main()
