"""Draw new models. Each runs as `python -m conformance.generators.NAME FOLDER --seed N --count N`."""
