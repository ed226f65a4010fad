"""Weft against NumPy, on any device. Nothing here shares code with the compiler."""
