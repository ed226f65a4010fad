"""Lattice fields against a model that runs NumPy on one site at a time."""
