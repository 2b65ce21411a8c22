import sys

from tflite_lint.cli import main

sys.exit(main())
