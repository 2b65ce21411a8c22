"""Measures tflite-lint against the real toolchains."""
