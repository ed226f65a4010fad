"""Element types, between Weft's names and other libraries' objects."""

from typing import Any

import numpy as np

TYPE_NAMES = frozenset(
    ["bool", "float16", "bfloat16", "float32", "float64", "complex64", "complex128"]
    + [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
)


def numpy_type(name: str) -> np.dtype:
    if name != "bfloat16":
        return np.dtype(name)
    try:
        import ml_dtypes
    except ImportError as error:
        error.add_note("NumPy has bfloat16 only with ml_dtypes: pip install ml_dtypes")
        raise
    return np.dtype(ml_dtypes.bfloat16)


def is_type(value: object) -> bool:
    """Whether it is a dtype of NumPy's, JAX's or PyTorch's, or a class of numbers."""
    if isinstance(value, type):
        return (
            value in (bool, int, float, complex)
            or issubclass(value, np.generic)
            or isinstance(getattr(value, "dtype", None), np.dtype)
        )
    return isinstance(value, np.dtype) or type(value).__name__ == "dtype"


def type_name(dtype: Any) -> str:
    text = str(getattr(dtype, "name", dtype)).removeprefix("torch.")
    name = text if text in TYPE_NAMES else np.dtype(dtype).name
    if name not in TYPE_NAMES:
        raise TypeError(f"Weft has no type {name}")
    return name
