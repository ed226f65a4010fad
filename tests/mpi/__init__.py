"""Lattices divided among MPI ranks, held against one process."""
