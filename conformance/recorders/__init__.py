"""Ask the real toolchains. Each recorder runs in its toolchain's own environment, without tflite_lint."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the recorders fork, so numpy must start no thread pool
