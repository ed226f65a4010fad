"""Comparing a result with a bounded value, or with another result."""

import numpy as np

from .dtypes import is_inexact
from .shim.bounds import Bounded, distance

SHOWN = 4


def same_bits(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Element by element, taking all NaNs to be the same."""
    if a.dtype.kind == "c":
        return same_bits(a.real, b.real) & same_bits(a.imag, b.imag)
    bits = np.dtype(f"u{a.itemsize}")
    same = a.view(bits) == b.view(bits)
    return same | (np.isnan(a) & np.isnan(b)) if is_inexact(a.dtype) else same


def describe(is_right: np.ndarray, got: np.ndarray, expected: Bounded) -> str | None:
    if is_right.all():
        return None
    wrong = [tuple(map(int, index)) for index in np.argwhere(~is_right)[:SHOWN]]
    lines = [f"{np.count_nonzero(~is_right)} of {got.size} {got.dtype} elements are wrong"]
    lines += [
        f"    {list(at)}: got {got[at]!s}, not {expected.value[at]!s} ± {expected.radius[at]:.3g}"
        for at in wrong
    ]
    return "\n".join(lines)


def mismatch(got: np.ndarray, expected: Bounded) -> str | None:
    """Says where `got` lies outside its bounds, if it does."""
    with np.errstate(all="ignore"):
        is_right = same_bits(got, expected.value)
        if expected.radius.any():
            is_near = distance(got, expected.value) <= expected.radius
            is_right = is_right | (is_near & (expected.radius > 0))
    return describe(np.asarray(is_right), got, expected)


def checked_fraction(expected: Bounded) -> float:
    """The share of the elements whose bounds say anything."""
    return float(np.isfinite(expected.radius).mean()) if expected.value.size else 1.0
