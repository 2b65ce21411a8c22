"""Random graphs of a few operators, built on both sides of Vela's limits, where merging and fallbacks interact."""
