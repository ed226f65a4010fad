"""Running error analysis: NumPy's value for each operation, and how far Weft's may be from it.

A radius of 0 asks for the same bits, NaN payloads aside. Errors enter only where the language
allows them: in math functions, complex products, 16-bit floats and the order of a sum. From there
they are carried forward as intervals. Where an interval straddles a jump, such as a comparison or a
pole, the radius is infinite and the element is not checked.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..dtypes import is_half, is_inexact, limits, magnitude, ulp, wider

# The language's 2 ULP, and the half that rounding the reference adds.
MATH_ULPS = 2.5
# The least radius, which leaves only the sign of a zero open.
ANY_ZERO = 5e-324
# A sum adds short runs one after another, and then joins them in a tree.
SERIAL_TERMS = 32


@dataclass
class Bounded:
    value: np.ndarray
    radius: np.ndarray  # float64; for complex values, of a disc
    is_ordered: bool = False  # its bits may depend on the order of a reduction

    def __post_init__(self) -> None:
        self.value = np.asarray(self.value)
        radius = np.where(np.isnan(self.radius), np.inf, self.radius).astype(np.float64)
        if radius.any():
            is_open = radius > 0
            if is_inexact(self.value.dtype):
                reach = magnitude(self.value) + radius
                is_open = is_open & ~(reach <= float(limits(self.value.dtype).max))
            radius = np.where(is_open, np.inf, radius)
        self.radius = np.broadcast_to(radius, self.value.shape)


Operand = Bounded | bool | int | float | complex


def exact(value: object) -> Bounded:
    return Bounded(np.asarray(value), np.zeros(()))


def value_of(operand: object) -> object:
    return operand.value if isinstance(operand, Bounded) else operand


def radius_of(operand: object) -> np.ndarray:
    return operand.radius if isinstance(operand, Bounded) else np.zeros(())


def derived(value: object, radius: object, *operands: object) -> Bounded:
    is_ordered = any(isinstance(each, Bounded) and each.is_ordered for each in operands)
    return Bounded(np.asarray(value), np.asarray(radius), is_ordered)


def distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """0 between equal values or two NaNs, and infinite between others that are not both finite."""
    if not is_inexact(a.dtype):
        return np.where(a == b, 0.0, np.inf)
    wide = np.complex128 if a.dtype.kind == "c" else np.float64
    a, b = a.astype(wide), b.astype(wide)
    gap = np.where((a == b) | (np.isnan(a) & np.isnan(b)), 0.0, np.abs(a - b))
    return np.where(np.isnan(gap), np.inf, gap)


def extremes(operand: Operand) -> list[object]:
    """Where in its interval an operand can take a piecewise monotonic function furthest."""
    if not radius_of(operand).any() or not is_inexact(operand.value.dtype):
        return [value_of(operand)]
    dtype, radius = operand.value.dtype, operand.radius
    if dtype.kind == "c":
        corners = (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)
        points = [operand.value + corner * radius for corner in corners]
    else:
        center = operand.value.astype(np.float64)
        low, high = center - radius, center + radius
        points = [low, high, *(np.where((low <= 0) & (high >= 0), z, center) for z in (0.0, -0.0))]
    return [np.where(radius > 0, np.asarray(p).astype(dtype), operand.value) for p in points]


def carried_error(
    function: Callable, operands: Sequence[Operand], value: np.ndarray, is_rough: bool
) -> np.ndarray:
    """How far the operands' errors can move a result. A rough function may jump anywhere."""
    error = np.zeros(value.shape)
    if not any(radius_of(each).any() for each in operands):
        return error
    for point in () if is_rough else itertools.product(*map(extremes, operands)):
        moved = np.asarray(function(*point))
        error = np.maximum(error, distance(moved, value))
        if value.dtype.kind != "c" and is_inexact(value.dtype):
            error = np.maximum(error, ANY_ZERO * (np.signbit(moved) != np.signbit(value)))
    for each in operands:
        radius = radius_of(each)
        is_lost = radius > 0 if is_rough else np.isinf(radius)
        if radius.any() and each.value.dtype.kind == "c":
            # Corners bound a complex function only where it is close to linear.
            is_lost = is_lost | (8 * radius > magnitude(each.value))
            error = 2 * error
        error = np.where(is_lost, np.inf, error)
    return error


def in_wider_type(function: Callable, dtype: np.dtype) -> Callable:
    """`function` with its operands converted to `dtype`, and computed with room to spare."""

    def widened(*values: object) -> np.ndarray:
        return function(*(np.asarray(v).astype(dtype).astype(wider(dtype)) for v in values))

    return widened


def elementwise(
    function: Callable, operands: Sequence[Operand], ulps: float = 0, is_rough: bool = False
) -> Bounded:
    """Applies a function whose own error is at most `ulps`. With 0 it must match NumPy's bits."""
    values = [value_of(each) for each in operands]
    value = np.asarray(function(*values))
    dtype = value.dtype
    is_complex = any(np.iscomplexobj(each) for each in values)
    own_ulps = np.zeros(())
    if ulps and is_inexact(dtype):
        precise = in_wider_type(function, np.result_type(dtype, 1j) if is_complex else dtype)
        precise_value = np.asarray(precise(*values))
        value = precise_value.astype(dtype)
        is_special = ((precise_value == 0) | ~np.isfinite(value)) & (not is_complex)
        own_ulps = np.where(is_special, 0.0, ulps)

        def function(*point: object) -> np.ndarray:
            return np.asarray(precise(*point)).astype(dtype)

    error = carried_error(function, operands, value, is_rough)
    if is_half(dtype):
        # Weft keeps float32's digits and range until the output, where NumPy rounds every step.
        own_ulps = np.where(np.isnan(value), 0.0, np.minimum(own_ulps, 1) + 1)
    if own_ulps.any():
        error = error + own_ulps * ulp(np.nan_to_num(magnitude(value)) + error, dtype)
    if ulps and is_complex:
        for each in values:
            error = np.where(np.isfinite(each), error, np.inf)
    return derived(value, error, *operands)


def with_any_zero(result: Bounded) -> Bounded:
    """Leaves the sign of each zero open."""
    if not is_inexact(result.value.dtype):
        return result
    has_zero = result.value == 0
    if result.value.dtype.kind == "c":
        has_zero = (result.value.real == 0) | (result.value.imag == 0)
    return derived(result.value, np.maximum(result.radius, ANY_ZERO * has_zero), result)


def multilinear(function: Callable, operands: Sequence[Bounded]) -> Bounded:
    """Applies a function whose results are sums of products, added in any order."""
    value = np.asarray(function(*(each.value for each in operands)))
    dtype = value.dtype
    is_lost = np.zeros((), bool)
    if any(np.isinf(each.radius).any() for each in operands):
        terms = function(*(np.ones(each.value.shape) for each in operands))
        is_lost = function(*(1.0 * np.isfinite(each.radius) for each in operands)) < terms
    if not is_inexact(dtype):
        return derived(value, np.where(is_lost, np.inf, 0.0), *operands)

    value = np.asarray(in_wider_type(function, dtype)(*(each.value for each in operands)))
    sizes = [np.nan_to_num(magnitude(each.value), posinf=0) for each in operands]
    radii = [np.nan_to_num(each.radius, posinf=0) for each in operands]
    reaches = [size + radius for size, radius in zip(sizes, radii, strict=True)]
    total = function(*reaches)
    carried = sum(function(*reaches[:i], radii[i], *reaches[i + 1 :]) for i in range(len(radii)))

    info = limits(np.dtype(np.float32) if is_half(dtype) else dtype)
    terms = np.maximum(function(*(np.ones(size.shape) for size in sizes)), 1)
    roundings = np.minimum(terms - 1, SERIAL_TERMS + np.log2(terms)) + 3 * (len(operands) - 1)
    rounding = roundings * (float(info.eps) * total + float(info.smallest_subnormal))
    if all(np.array_equal(size, np.rint(size)) for size in sizes) and dtype.kind != "c":
        rounding = np.where((total < 1 / float(info.eps)) & (carried == 0), 0.0, rounding)
    if is_half(dtype):
        rounding = rounding + ulp(np.nan_to_num(np.abs(value)) + carried, dtype)

    error = carried + rounding
    if dtype.kind != "c":
        error = np.where(np.isfinite(value), error, 0.0)
    error = np.where(is_lost | ~(total < float(info.max)), np.inf, error)
    return with_any_zero(Bounded(value.astype(dtype), error, is_ordered=True))


def running_sum(function: Callable, operand: Bounded) -> Bounded:
    """Applies cumsum(), which unlike a sum may add every term in order, as NumPy's does.

    Each step then rounds by up to half an ULP of its own result. These errors are taken as
    independent and even, and the allowance is seven standard deviations of their sum.
    """
    result = multilinear(function, [operand])
    dtype = result.value.dtype
    if not is_inexact(dtype) or is_half(dtype):
        return result
    steps = ulp(np.nan_to_num(magnitude(result.value)), dtype).astype(np.longdouble)
    drift = 2 * np.sqrt(function(steps**2))
    is_long = function(np.ones(steps.shape)) > SERIAL_TERMS
    allowed = np.where(is_long & (result.radius > ANY_ZERO), drift, 0.0)
    return derived(result.value, result.radius + allowed, result)


def product(function: Callable, operand: Bounded) -> Bounded:
    """Applies prod() or cumprod(), whose factors may be multiplied in any order."""
    value = np.asarray(function(operand.value))
    dtype = value.dtype
    is_lost = function(1.0 * np.isfinite(operand.radius)) == 0
    if not is_inexact(dtype):
        return derived(value, np.where(is_lost, np.inf, 0.0), operand)

    info = limits(dtype)
    size = magnitude(operand.value)
    value = np.asarray(in_wider_type(function, dtype)(operand.value)).astype(dtype)
    growth = np.where(size > 0, operand.radius / size, np.where(operand.radius > 0, np.inf, 0.0))
    relative = function(1 + growth.astype(np.longdouble) + 3 * float(info.eps)) - 1
    stays_in_range = (function(np.maximum(size, 1)) < float(info.max) / 2) & (
        function(np.where(size > 0, np.minimum(size, 1), 1)) > 2 * float(info.smallest_normal)
    )
    error = np.where(stays_in_range & ~is_lost, relative * magnitude(value), np.inf)
    return with_any_zero(Bounded(value, error, is_ordered=True))
