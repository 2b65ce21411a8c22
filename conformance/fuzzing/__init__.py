"""Feeds the linter damaged copies of our own files. An internal error, a hang or a memory blow-up is a failure."""
