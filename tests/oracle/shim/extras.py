"""Functions that carry no errors forward, and so take exact operands only."""

import math
import statistics
from collections.abc import Callable

import numpy as np

from ..dtypes import is_inexact, limits, magnitude, ulp
from .arguments import leaves, mapped, plain, plain_call
from .bounds import Bounded, radius_of

# For compositions of a few operations on moderate numbers.
COMPOSED_ULPS = 8


def borrowed(function: Callable, ulps: float = 0) -> Callable:
    """NumPy's function as it is. Its error counts in units of the largest result."""

    def bounded(result: object) -> object:
        if not isinstance(result, np.ndarray | np.generic):
            return result
        if not ulps or not is_inexact(result.dtype):
            return Bounded(result, np.zeros(()))
        is_finite = np.isfinite(result)
        largest = np.max(magnitude(result), where=is_finite, initial=0)
        return Bounded(result, ulps * ulp(largest, result.dtype) * is_finite, is_ordered=True)

    def apply(first: object, *rest: object, **keywords: object) -> object:
        assert not any(radius_of(each).any() for each in leaves([first, rest]))
        return mapped(bounded, plain_call(function, plain(first), rest, keywords))

    return apply


def philox(seed: int, stream: int, position: int) -> list[int]:
    """Philox4x32-10, on Python's integers."""
    word = 2**32
    k1, k0 = divmod(seed % 2**64, word)
    c1, c0 = divmod(position, word)
    c3, c2 = divmod(stream % 2**64, word)
    for _ in range(10):
        high0, low0 = divmod(0xD2511F53 * c0, word)
        high1, low1 = divmod(0xCD9E8D57 * c2, word)
        c0, c1, c2, c3 = high1 ^ c1 ^ k0, low1, high0 ^ c3 ^ k1, low0
        k0, k1 = (k0 + 0x9E3779B9) % word, (k1 + 0xBB67AE85) % word
    return [c0, c1, c2, c3]


def fraction(first: int, second: int, dtype: np.dtype) -> float:
    digits = limits(dtype).nmant + 1
    numerator = first >> 5 << 26 | second >> 6 if digits == 53 else first >> 32 - digits
    return numerator / 2**digits


def uniform(words: list[int], dtype: np.dtype) -> float:
    return fraction(*words[:2], dtype)


def normal(words: list[int], dtype: np.dtype) -> float:
    size = math.sqrt(-2 * math.log(1 - fraction(*words[:2], dtype)))
    return size * math.cos(2 * math.pi * fraction(*words[2:], dtype))


def drawing(element: Callable) -> Callable:
    def draw(seed: int, stream: int, shape: object = (), dtype: object = float) -> np.ndarray:
        result = np.empty(shape, dtype)
        for position in range(result.size):
            result.flat[position] = element(philox(int(seed), int(stream), position), result.dtype)
        return result

    return draw


def digamma(x: float) -> float:
    """The recurrence up to where a few terms of the asymptotic series are enough."""
    steps = 64
    far = x + steps
    series = [math.log(far), -1 / (2 * far), -1 / (12 * far**2), 1 / (120 * far**4)]
    return math.fsum([*series, -1 / (252 * far**6), *(-1 / (x + step) for step in range(steps))])


def on_doubles(function: Callable[[float], float]) -> Callable:
    return lambda x: np.vectorize(lambda element: function(float(element)), otypes=[x.dtype])(x)


def index_tuples(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.arange(x.size).reshape(x.shape), x


EXACT = """signbit heaviside conjugate fmax fmin isposinf isneginf nan_to_num around isclose fabs
    fix absolute true_divide mod bitwise_not bitwise_invert bitwise_left_shift bitwise_right_shift
    concat append hstack vstack column_stack dstack split array_split unstack diff asarray
    ascontiguousarray asfortranarray atleast_1d atleast_2d identity tri diag indices meshgrid
    permute_dims matrix_transpose broadcast_arrays flipud fliplr rot90 amax amin nanmax nanmin ptp
    count_nonzero allclose array_equal shape ndim size result_type iscomplexobj isrealobj"""
COMPOSED = """radians deg2rad degrees rad2deg sinc logaddexp logaddexp2 pow float_power logspace
    nansum nanprod nanmean nanvar nanstd average"""

# tests/math measures these against MPFR over their whole range.
SPECIAL = {
    "erf": math.erf,
    "erfc": math.erfc,
    "ndtri": statistics.NormalDist().inv_cdf,
    "lgamma": math.lgamma,
    "digamma": digamma,
}

EXTRAS: dict[str, Callable] = {
    **{name: borrowed(getattr(np, name)) for name in EXACT.split()},
    **{name: borrowed(getattr(np, name), COMPOSED_ULPS) for name in COMPOSED.split()},
    **{name: borrowed(on_doubles(each), COMPOSED_ULPS) for name, each in SPECIAL.items()},
    "sliding_window_view": borrowed(np.lib.stride_tricks.sliding_window_view),
    "index_tuples": borrowed(index_tuples),
    "random_uniform": borrowed(drawing(uniform)),
    "random_normal": borrowed(drawing(normal), COMPOSED_ULPS),
}
