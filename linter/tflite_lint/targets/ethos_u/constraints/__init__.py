"""Vela's own demands on operators, by subject. The tables one level up say what breaking each one leads to."""
