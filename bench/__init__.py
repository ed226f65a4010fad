"""Weft's benchmark suite, run beside its peers with `python -m bench`."""
