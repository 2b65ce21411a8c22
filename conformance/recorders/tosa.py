"""Record whether each .tflite model becomes valid TOSA 1.0.

There are three gates: the converter succeeds, it leaves only TOSA operations behind, and tosa-opt accepts the result
for the chosen profiles and extensions at level 8K. Dynamic inputs are pinned to their stored shapes.
"""

from __future__ import annotations

import re
import signal
import struct
import subprocess
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import tosa_converter_for_tflite as converter

from conformance.recorders.graphs import Position, boundary_tensors, only, read_subgraphs
from conformance.recorders.isolation import captured_output, isolated
from conformance.recorders.verdict import Verdict, argument_parser, record_all

PACKAGES = ("tosa-converter-for-tflite", "tosa-tools")
TOSA_OPT = str(metadata.distribution("tosa-tools").locate_file("bin/tosa-opt"))
PROFILES = "pro_int,pro_fp"
EXTENSIONS = "int16,int4,bf16,fp8e4m3,fp8e5m2,fft,variable,controlflow,doubleround,inexactround,dynamic"
OPERATION = re.compile(r'( +)(?:%[^=]*= )?"?([a-z_]\w*(?:\.\w+)+|call\b)')
STRUCTURE = ("tosa.", "func.func", "func.return")
# Constants, casts and terminators: leftovers that stand for no operator of the model.
COMPANIONS = ("tfl.no_value", "tfl.pseudo_", "tfl.yield", "builtin.", "quant", "arith.", "tensor.")


class Sources:
    """Maps MLIR locations to operators: a location holds the names of the output tensors."""

    def __init__(self, path: Path, mlir: str = "") -> None:
        self.aliases = dict(re.findall(r"^(#loc\d*) = (.*)$", mlir, re.M))
        try:
            self.outputs = {
                (g, i): {graph.tensor_names[tensor] for tensor in op.outputs if tensor >= 0}
                for g, graph in enumerate(read_subgraphs(path))
                for i, op in enumerate(graph.operators)
            }
        except (struct.error, IndexError):
            self.outputs = {}

    def names(self, location: str) -> set[str]:
        found = set(re.findall(r'"([^"]+)"(?!:\d)', location))
        for alias in re.findall(r"#loc\d*", location):
            found |= self.names(self.aliases.get(alias, ""))
        return found

    def operator(self, location: str) -> Position | None:
        names = self.names(location)
        return only(self.outputs) or only(at for at, outputs in self.outputs.items() if names & outputs)

    def blamed(self, diagnostic: str) -> Position | None:
        match = re.search(r"(loc\(.*\)): (?:error: )?'([\w.]+)' op", diagnostic)
        if match is None or match[2].startswith(("func.", "tosa.const", *COMPANIONS)):
            return None  # operators share constants, and a function belongs to none
        return self.operator(match[1])


def leftovers(mlir: str) -> Iterator[tuple[str, str]]:
    """The name and location of each operation outside TOSA."""
    lines = mlir.splitlines()
    for number, line in enumerate(lines):
        match = OPERATION.match(line)
        if match and not match[2].startswith(STRUCTURE):
            # An operation with regions has its location on the line that closes them.
            ending = re.compile(match[1] + r"\S.* loc\((#loc\d*)\)$")
            yield match[2], next((found[1] for found in map(ending.match, lines[number:]) if found), "")


def first_error(log: str) -> str:
    return next((line for line in log.splitlines() if "error:" in line), "")


def reason(diagnostic: str) -> str:
    return re.sub(r"^loc\(.*?\): ", "", diagnostic.partition("error: ")[2])


def dynamic_inputs(path: Path) -> dict[str, list[int]]:
    try:
        return {tensor.name: list(tensor.shape) for tensor in boundary_tensors(path)[0] if tensor.is_dynamic}
    except (struct.error, IndexError):
        return {}


def left_behind(left: list[tuple[str, str]], sources: Sources) -> Verdict:
    real = [(name, location) for name, location in left if not name.startswith(COMPANIONS)]
    traced = [sources.operator(location) for _, location in real]
    fallback = sorted({at for at in traced if at is not None})
    unsure = [at for at in sources.outputs if at not in fallback] if None in traced else []
    return Verdict("rejected", fallback, unsure, message=f"leftover: {', '.join(sorted(dict(real or left)))}")


def validate(file: Path, target: str, sources: Sources) -> Verdict:
    passes = [
        "--tosa-convert-integer-type-to-signless",  # the converter still writes uint8 as ui8
        f"--tosa-attach-target={target}",
        "--tosa-validate=strict-op-spec-alignment",
    ]
    command = [TOSA_OPT, file.name, *passes, "--mlir-disable-threading", "--emit-bytecode", "-o", "checked.mlirbc"]
    done = subprocess.run(command, cwd=file.parent, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode < 0:
        return Verdict("crashed", message=f"validate: {signal.Signals(-done.returncode).name} {done.stderr}")
    if done.returncode == 0:
        return Verdict("ok")
    line = first_error(done.stderr)
    if not line:
        raise RuntimeError(f"tosa-opt did not judge the model: {done.stderr}")
    stage = "reparse" if line.startswith(file.name) else "validate"
    return Verdict("rejected", culprit=sources.blamed(line), message=f"{stage}: {reason(line)}")


def legalize(path: Path, scratch: Path, target: str) -> Verdict:
    output, pinned = scratch / "model.mlir", dynamic_inputs(path)
    text, debug = converter.TosaConverterOutputFormat.Text, converter.TosaConverterDebugInfo.Enable
    try:
        # Only this variant takes input shapes.
        converter._tflite_flatbuffer_to_tosa_mlir(str(path), str(output), text, debug, pinned)
    except (RuntimeError, ValueError, MemoryError) as error:
        line = first_error(captured_output())
        return Verdict("rejected", culprit=Sources(path).blamed(line), message=f"convert: {reason(line) or error}")

    # Without the file position, tosa-opt prints tensor names in its diagnostics.
    mlir = re.sub(r'^(#loc\d* = loc\()"[^"]*":0:0\)$', r"\1unknown)", output.read_text(errors="replace"), flags=re.M)
    sources = Sources(path, mlir)
    if left := list(leftovers(mlir)):
        return left_behind(left, sources)
    output.write_text(mlir)
    verdict = validate(output, target, sources)
    if verdict.outcome == "ok":
        notes = {"holds tosa.custom": " tosa.custom " in mlir, "dynamic inputs pinned": bool(pinned)}
        verdict.message = "; ".join(note for note, applies in notes.items() if applies)
    return verdict


def main() -> None:
    parser = argument_parser(__doc__, ["tosa"])
    parser.add_argument("--profiles", default=PROFILES, help="comma-separated")
    parser.add_argument("--extensions", default=EXTENSIONS, help="comma-separated; may be empty")
    args = parser.parse_args()
    target = f"specification_version=1.0 level=8k profiles={args.profiles}"
    if args.extensions:
        target += f" extensions={args.extensions}"
    # A wrong name must stop the run, not reject every model.
    probe = [TOSA_OPT, f"--tosa-attach-target={target}"]
    if subprocess.run(probe, input=b"module {}", stdout=subprocess.DEVNULL, check=False).returncode:
        parser.error("tosa-opt refuses these profiles and extensions")

    def judge(path: Path) -> Verdict:
        return isolated(lambda scratch: legalize(path, scratch, target), args.timeout)

    record_all(args.root, args.target, " + ".join(f"{name} {metadata.version(name)}" for name in PACKAGES), judge)


if __name__ == "__main__":
    main()
