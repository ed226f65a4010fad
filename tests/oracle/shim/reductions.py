"""Reductions, whose bounds hold for any order of the operands."""

import functools
import inspect
from collections.abc import Callable

import numpy as np

from ..dtypes import is_half, is_inexact
from .arguments import as_array, plain_call
from .bounds import (
    ANY_ZERO,
    Bounded,
    derived,
    elementwise,
    exact,
    multilinear,
    product,
    with_any_zero,
)
from .elementwise import ELEMENTWISE, astype


def folding(rule: Callable, function: Callable) -> Callable[..., Bounded]:
    """A reduction of one array. `dtype` converts the terms first, as it does in NumPy."""

    def apply(x: object, *rest: object, **keywords: object) -> Bounded:
        dtype = keywords.pop("dtype", None)
        x = as_array(x) if dtype is None else astype(x, dtype)
        result = rule(lambda value: plain_call(function, value, rest, keywords), x)
        return result if dtype is None else astype(result, dtype)

    return apply


def by_adding(function: Callable, x: Bounded) -> Bounded:
    return multilinear(function, [x])


def by_comparing(function: Callable, x: Bounded) -> Bounded:
    """max() and min() are off by no more than their worst operand."""
    value = function(x.value)
    worst = np.maximum(function(x.radius), -function(-x.radius))
    return with_any_zero(derived(value, worst, x))


def choosing(function: Callable) -> Callable[..., Bounded]:
    """A reduction to an index or a truth, which any error in its operands may change."""

    def apply(x: object, axis: object = None, *, keepdims: bool = False) -> Bounded:
        x = as_array(x)
        value = function(x.value, axis=axis, keepdims=keepdims)
        return derived(value, np.any(x.radius > ANY_ZERO, axis=axis, keepdims=keepdims), x)

    return apply


def total(x: object, *rest: object, **keywords: object) -> object:
    if inspect.isgenerator(x):
        terms = [*rest, *keywords.values()] or [0]
        return functools.reduce(add_terms, x, terms[0])
    return folding(by_adding, np.sum)(x, *rest, **keywords)


def add_terms(a: object, b: object) -> object:
    has_array = isinstance(a, Bounded) or isinstance(b, Bounded)
    return ELEMENTWISE["add"](a, b) if has_array else a + b


def averaged(x: Bounded, axis: object, keepdims: bool, ddof: int = 0) -> Bounded:
    """The sum over the count, which may be applied as a product with its reciprocal."""
    count = np.ones(x.value.shape).sum(axis=axis, keepdims=keepdims) - ddof
    divisor = exact(np.maximum(count, 0).astype(x.value.real.dtype))
    return elementwise(np.divide, [total(x, axis=axis, keepdims=keepdims), divisor], 1.5)


def statistic(function: Callable) -> Callable[..., Bounded]:
    """Integers are averaged as float64, and 16-bit floats as float32."""

    def apply(x: object, axis: object = None, *, keepdims: bool = False, **keys: int) -> Bounded:
        x = as_array(x)
        dtype = x.value.dtype
        if is_half(dtype):
            result = function(astype(x, np.float32), axis, keepdims, **keys)
            return elementwise(lambda value: value.astype(dtype), [result])
        return function(x if is_inexact(dtype) else astype(x, float), axis, keepdims, **keys)

    return apply


def variance(x: Bounded, axis: object, keepdims: bool, ddof: int = 0) -> Bounded:
    deviation = ELEMENTWISE["subtract"](x, averaged(x, axis, keepdims=True))
    squares = ELEMENTWISE["square"](ELEMENTWISE["abs"](deviation))
    result = averaged(squares, axis, keepdims, ddof)
    # A one-pass method need not meet an infinity as NumPy's two passes do.
    return derived(result.value, np.where(np.isinf(result.value), np.inf, result.radius), result)


def spread(x: Bounded, axis: object, keepdims: bool, ddof: int = 0) -> Bounded:
    """A variance is never negative, even where its interval reaches below zero."""
    return elementwise(lambda value: np.sqrt(np.abs(value)), [variance(x, axis, keepdims, ddof)])


REDUCTIONS: dict[str, Callable] = {
    "sum": total,
    "trace": folding(by_adding, np.trace),
    "prod": folding(product, np.prod),
    "max": folding(by_comparing, np.max),
    "min": folding(by_comparing, np.min),
    "mean": statistic(averaged),
    "var": statistic(variance),
    "std": statistic(spread),
    **{name: choosing(getattr(np, name)) for name in ("all", "any", "argmax", "argmin")},
}
