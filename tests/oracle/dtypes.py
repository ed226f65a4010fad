"""The element types, and the facts about them that error bounds need."""

import ml_dtypes
import numpy as np

SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
INTEGERS = SIGNED + UNSIGNED
HALVES = ("float16", "bfloat16")
FULL_FLOATS = ("float32", "float64")
FLOATS = HALVES + FULL_FLOATS
COMPLEXES = ("complex64", "complex128")
REALS = ("bool", *INTEGERS, *FLOATS)
# In the order of weft_type.
TYPES = REALS + COMPLEXES


def is_inexact(dtype: np.dtype) -> bool:
    return dtype.kind in "fc" or is_half(dtype)


def is_half(dtype: np.dtype) -> bool:
    return dtype in (np.float16, ml_dtypes.bfloat16)


def limits(dtype: np.dtype) -> np.finfo:
    return ml_dtypes.finfo(dtype)


def wider(dtype: np.dtype) -> np.dtype:
    """A type whose rounding errors are negligible beside this one's."""
    is_double = dtype in (np.float64, np.complex128)
    if dtype.kind == "c":
        return np.dtype(np.clongdouble if is_double else np.complex128)
    return np.dtype(np.longdouble if is_double else np.float64)


def magnitude(values: np.ndarray) -> np.ndarray:
    """Absolute values as float64."""
    return np.abs(values.astype(np.complex128 if values.dtype.kind == "c" else np.float64))


def ulp(size: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """The gap between neighbouring numbers of a type at each size, as float64."""
    info = limits(dtype)
    exponent = np.frexp(np.clip(size, float(info.smallest_normal), float(info.max)))[1]
    return np.ldexp(float(info.eps), exponent - 1)
