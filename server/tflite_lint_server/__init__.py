"""The language server: protocol only. Every finding comes from tflite_lint."""
