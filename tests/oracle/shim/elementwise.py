"""Element-wise functions: NumPy's own, each with the error that it is allowed."""

import functools
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from ..dtypes import is_inexact, magnitude
from .arguments import as_array, as_operand, plain
from .bounds import (
    MATH_ULPS,
    Bounded,
    derived,
    elementwise,
    exact,
    radius_of,
    value_of,
    with_any_zero,
)

# Complex results are held to this many ULP of their modulus.
COMPLEX_ULPS = 8


def weak_operands(arguments: tuple) -> list:
    """Python's floats are weak beside bfloat16 too, which only some versions of ml_dtypes know."""
    operands = [as_operand(each) for each in arguments]
    types = {each.value.dtype for each in operands if isinstance(each, Bounded)}
    if [str(each) for each in types] != ["bfloat16"]:
        return operands
    (dtype,) = types
    return [exact(np.array(each, dtype)) if isinstance(each, float) else each for each in operands]


def pointwise(
    function: Callable, ulps: float = 0, complex_ulps: float = 0, is_rough: bool = False
) -> Callable[..., Bounded]:
    def apply(*arguments: object) -> Bounded:
        operands = weak_operands(arguments)
        is_complex = any(np.iscomplexobj(value_of(each)) for each in operands)
        return elementwise(function, operands, complex_ulps if is_complex else ulps, is_rough)

    return apply


def as_float(x: object) -> np.ndarray:
    """`x` in the type that NumPy's math functions would compute in."""
    x = np.asarray(x)
    return x if is_inexact(x.dtype) else x.astype(np.result_type(x, np.float16))


def round_away(x: object) -> np.ndarray:
    if not is_inexact(np.asarray(x).dtype):
        return np.asarray(x)
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


def sigmoid(x: object) -> np.ndarray:
    x = as_float(x)
    small = np.exp(-np.abs(x))
    return np.where(x < 0, small, np.ones_like(x)) / (1 + small)


def fused_element(a: float, b: float, c: float, dtype: np.dtype) -> float:
    """a * b + c as a double that rounds to `dtype` as the exact number does."""
    if not np.isfinite([a, b, c]).all() or a == 0 or b == 0:
        return np.longdouble(a) * b + c
    precise = Fraction(a) * Fraction(b) + Fraction(c)
    if abs(precise) >= 2**1024 - 2**970:
        return np.inf if precise > 0 else -np.inf
    nearest = np.float64(precise)
    if dtype == np.float64 or Fraction(nearest) == precise or nearest.view(np.int64) & 1:
        return nearest
    # Rounding to odd first makes the second rounding harmless.
    return np.nextafter(nearest, np.inf if precise > nearest else -np.inf)


def fma(*operands: object) -> np.ndarray:
    dtype = np.result_type(*operands)
    doubles = [np.asarray(each).astype(dtype).astype(np.float64) for each in operands]
    element = functools.partial(fused_element, dtype=dtype)
    return np.vectorize(element, otypes=[np.float64])(*doubles).astype(dtype)


def cast(x: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """As NumPy casts, with the language's rule where NumPy has none: floats saturate."""
    if x.dtype.kind == "c" and dtype.kind not in "cb":
        x = x.real
    if not is_inexact(x.dtype) or dtype.kind not in "iu":
        return x.astype(dtype)
    x, info = np.nan_to_num(x.astype(np.float64)), np.iinfo(dtype)
    is_high, is_low = x >= float(info.max), x <= float(info.min)
    inside = np.where(is_high | is_low, 0, x).astype(dtype)
    return np.where(is_high, dtype.type(info.max), np.where(is_low, dtype.type(info.min), inside))


def astype(x: object, dtype: object) -> Bounded:
    x, dtype = as_array(x), np.dtype(dtype)
    if not x.radius.any():
        return derived(cast(x.value, dtype), 0.0, x)
    return elementwise(lambda value: cast(value, dtype), [x])


def where(*arguments: object) -> Bounded:
    condition, (a, b) = astype(as_operand(arguments[0]), bool), weak_operands(arguments[1:])
    value = np.where(condition.value, value_of(a), value_of(b))
    radius = np.where(condition.value, radius_of(a), radius_of(b))
    return derived(value, radius + condition.radius, condition, a, b)


def periodic(function: Callable) -> Callable[[object], Bounded]:
    """sin() or cos(), whose slope is at most 1 but which are not monotonic."""

    def apply(x: object) -> Bounded:
        x = as_array(x)
        if x.value.dtype.kind == "c":
            return elementwise(function, [x], COMPLEX_ULPS)
        result = elementwise(function, [exact(x.value)], MATH_ULPS)
        return derived(result.value, result.radius * (1 + (x.radius > 0)) + x.radius, x)

    return apply


def extremum(function: Callable) -> Callable[..., Bounded]:
    """NumPy leaves open which of two zeros is the greater."""
    return lambda *arguments: with_any_zero(pointwise(function)(*arguments))


def clip(x: object, min: object = None, max: object = None) -> Bounded:
    x = x if min is None else extremum(np.maximum)(x, min)
    return x if max is None else extremum(np.minimum)(x, max)


def copysign(x: object, sign: object) -> Bounded:
    """The sign of a NaN is not promised."""
    result = pointwise(np.copysign)(x, sign)
    return derived(result.value, np.where(np.isnan(plain(sign)), np.inf, result.radius), result)


def power(x: object, y: object) -> Bounded:
    """A complex power is exp(y log x), which magnifies the error of its exponent."""
    if not np.iscomplexobj(plain(x)) and not np.iscomplexobj(plain(y)):
        return pointwise(np.power, MATH_ULPS)(x, y)
    exponent = magnitude(np.asarray(np.log(np.asarray(plain(x)) + 0j) * plain(y)))
    result = pointwise(np.power, complex_ulps=COMPLEX_ULPS)(x, y)
    return derived(result.value, result.radius * (1 + exponent), result)


def power_operator(x: object, y: object) -> Bounded:
    """Unlike power(), NumPy's `**` turns to square() and sqrt() where it can."""
    if type(y) is int and y == 2:
        return ELEMENTWISE["square"](x)
    if type(y) is float and y == 0.5 and is_inexact(x.value.dtype):
        return ELEMENTWISE["sqrt"](x)
    return power(x, y)


def rounded(x: object, decimals: int = 0) -> Bounded:
    return pointwise(lambda value: np.round(value, decimals))(x)


def part(function: Callable) -> Callable[[object], Bounded]:
    """real(), imag() or conj(), which move a number no further than its disc allows."""

    def apply(x: object) -> Bounded:
        x = as_array(x)
        return derived(function(x.value), x.radius, x)

    return apply


EXACT = """add subtract negative positive floor ceil trunc rint isnan isinf isfinite
    less less_equal greater greater_equal invert bitwise_and bitwise_or bitwise_xor left_shift
    right_shift logical_and logical_or logical_xor logical_not"""
EXACT_IF_REAL = "multiply divide reciprocal square sqrt abs sign"
ROUGH = "equal not_equal floor_divide remainder fmod"
MATH = """cbrt exp exp2 expm1 log log2 log10 log1p arcsin arccos arctan arctan2 sinh cosh tanh
    arcsinh arccosh arctanh hypot"""

ELEMENTWISE: dict[str, Callable] = {
    **{name: pointwise(getattr(np, name)) for name in EXACT.split()},
    **{name: pointwise(getattr(np, name), 0, COMPLEX_ULPS) for name in EXACT_IF_REAL.split()},
    **{name: pointwise(getattr(np, name), is_rough=True) for name in ROUGH.split()},
    **{name: pointwise(getattr(np, name), MATH_ULPS, COMPLEX_ULPS) for name in MATH.split()},
    **{name: part(getattr(np, name)) for name in ("real", "imag", "conj")},
    "sin": periodic(np.sin),
    "cos": periodic(np.cos),
    "tan": pointwise(np.tan, MATH_ULPS, COMPLEX_ULPS, is_rough=True),
    "angle": pointwise(np.angle, MATH_ULPS, MATH_ULPS),
    "maximum": extremum(np.maximum),
    "minimum": extremum(np.minimum),
    "rsqrt": pointwise(lambda x: 1 / np.sqrt(x), MATH_ULPS, COMPLEX_ULPS),
    "sigmoid": pointwise(sigmoid, MATH_ULPS),
    "round_away": pointwise(round_away),
    "fma": pointwise(fma),
    "round": rounded,
    **{function.__name__: function for function in (astype, where, clip, copysign, power)},
}
for inverse in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh"):
    ELEMENTWISE[f"a{inverse}"] = ELEMENTWISE[f"arc{inverse}"]
