"""Find the operators that a toolchain will refuse or leave on the CPU."""

__version__ = "0.1.0"
