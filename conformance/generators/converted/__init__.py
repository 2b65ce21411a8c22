"""Tiny models from the real TensorFlow Lite converter, with parameters on both sides of accelerators' limits.

Model n depends only on the seed and on n. Draws that the converter refuses leave gaps in the numbering.
The `converted` set is 939 draws of seed 1101, less a few duplicates.
"""

import os

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
