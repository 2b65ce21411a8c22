"""Kinds of problem, and the constraints that several targets share."""
