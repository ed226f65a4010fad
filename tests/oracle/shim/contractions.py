"""Contractions: sums of products, in any order and with or without fused multiply-adds."""

from collections.abc import Callable

import numpy as np

from ..dtypes import is_half
from .arguments import as_array, plain_call
from .bounds import Bounded, elementwise, multilinear
from .elementwise import astype


def contract(function: Callable, *operands: object) -> Bounded:
    """16-bit floats go through float32, as NumPy has few loops for them."""
    arrays = [as_array(each) for each in operands]
    dtype = arrays[0].value.dtype
    for each in arrays[1:]:
        dtype = (np.zeros(0, dtype) * np.zeros(0, each.value.dtype)).dtype
    if not is_half(dtype):
        return multilinear(function, [astype(each, dtype) for each in arrays])
    result = multilinear(function, [astype(each, np.float32) for each in arrays])
    return elementwise(lambda value: value.astype(dtype), [result])


def of_two(function: Callable) -> Callable[..., Bounded]:
    def apply(a: object, b: object, *rest: object, **keywords: object) -> Bounded:
        return contract(lambda x, y: plain_call(function, x, (y, *rest), keywords), a, b)

    return apply


def einsum(subscripts: str, *operands: object) -> Bounded:
    return contract(lambda *values: np.einsum(subscripts, *values), *operands)


def correlate(x: np.ndarray, k: np.ndarray, axes: object = "valid", mode: object = None) -> object:
    if isinstance(axes, str):
        return np.correlate(x, k, mode or axes)
    windows = np.lib.stride_tricks.sliding_window_view(x, k.shape, axes)
    return np.tensordot(windows, k.conj(), k.ndim)


NUMPYS = "matmul dot vdot vecdot inner outer kron tensordot convolve"
CONTRACTIONS: dict[str, Callable] = {
    **{name: of_two(getattr(np, name)) for name in NUMPYS.split()},
    "einsum": einsum,
    "correlate": of_two(correlate),
}
