"""The converter: a graph of operators, the rewrites that it applies, and quantization."""
