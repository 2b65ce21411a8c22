"""The program's entry. It owns the process, so it may trim the start-up in ways that `cli.main` must not."""

import gc
import os
import sys
from importlib.util import find_spec, module_from_spec


def run() -> int:
    # We multiply no matrices, and starting BLAS threads is a third of numpy's import time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Nearly all that we allocate lives on, so frequent collections would find nothing.
    gc.set_threshold(50_000)
    # The package's __init__ imports all 180 of its modules, a fifth of a short run. A model needs about twenty.
    if bindings := find_spec("tflite"):
        sys.modules["tflite"] = module_from_spec(bindings)

    try:
        from tflite_lint.cli import main
    except KeyboardInterrupt:  # from here on, main() sees to it
        return 130
    status = main()
    gc.freeze()  # spares the collection at exit
    return status


if __name__ == "__main__":
    sys.exit(run())
