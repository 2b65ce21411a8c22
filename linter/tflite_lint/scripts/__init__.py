"""Source to models: predicts what the converter will make of a script, which is never run or imported."""
