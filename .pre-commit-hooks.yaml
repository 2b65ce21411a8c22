- id: tflite-lint
  name: tflite-lint
  description: Check TFLite models for operators that a toolchain refuses or leaves on the CPU.
  entry: tflite-lint check --force-exclude
  language: python
  # By name rather than as `types: [binary]`, which would silently skip a Git LFS pointer.
  files: '(?i)\.tflite$'
  require_serial: true
  # Without this, pre-commit hides the summary and every finding below `fail-on`.
  verbose: true
