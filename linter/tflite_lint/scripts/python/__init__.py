"""Python's semantics over abstract values. Knows nothing of Keras or of the converter."""
