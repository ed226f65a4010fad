"""Functions that make arrays, or only move elements."""

from collections.abc import Callable

import numpy as np

from .arguments import as_array, leaves, plain, plain_call, radii
from .bounds import (
    Bounded,
    derived,
    exact,
)
from .elementwise import astype


def making(function: Callable) -> Callable[..., Bounded]:
    return lambda first, *rest, **keys: exact(plain_call(function, plain(first), rest, keys))


def array(x: object, dtype: object = None) -> Bounded:
    if dtype is not None and not any(isinstance(each, Bounded) for each in leaves(x)):
        return exact(np.array(x, dtype))
    return as_array(x) if dtype is None else astype(x, dtype)


def full(shape: object, fill_value: object, dtype: object = None) -> Bounded:
    return moving(np.broadcast_to)(array(fill_value, dtype), shape)


def full_like(x: object, fill_value: object, dtype: object = None) -> Bounded:
    x = as_array(x).value
    return full(x.shape, fill_value, dtype or x.dtype)


def moving(function: Callable) -> Callable[..., Bounded]:
    """A function that only moves elements, and so moves their radii in the same way."""

    def apply(x: object, *rest: object, **keywords: object) -> Bounded:
        value = plain_call(function, plain(x), rest, keywords)
        for filler in ("constant_values", "fill"):
            if filler in keywords:
                keywords[filler] = radii(keywords[filler])
        return derived(value, plain_call(function, radii(x), rest, keywords), *leaves(x))

    return apply


def patches(
    x: np.ndarray,
    size: object,
    axes: object,
    stride: object = 1,
    dilation: object = 1,
    inflation: object = 1,
    padding: object = "valid",
    fill: object = 0,
) -> np.ndarray:
    """Looks up where each element of each window comes from, as the reference describes it."""
    axes = [axis % x.ndim for axis in np.atleast_1d(axes)]
    settings = [np.broadcast_to(each, len(axes)) for each in (size, stride, dilation, inflation)]
    for number, (axis, k, step, spread, holes) in enumerate(zip(axes, *settings, strict=True)):
        length, span = (x.shape[axis] - 1) * holes + 1, (k - 1) * spread + 1
        if padding == "same":
            count = -(-length // step)
            before = max((count - 1) * step + span - length, 0) // 2
        else:
            before, after = (0, 0) if padding == "valid" else padding[number]
            count = (length + before + after - span) // step + 1
        if count < 1:
            raise ValueError("the window does not fit")
        at = np.arange(count)[:, None] * step + np.arange(k) * spread - before
        source = np.where((at >= 0) & (at < length) & (at % holes == 0), at // holes, -1)
        filled = np.concatenate([x, np.full_like(np.take(x, [0], axis), fill)], axis)
        x = np.moveaxis(np.take(filled, source, axis), axis + 1, -1)
    return x


MAKING = "zeros ones zeros_like ones_like arange linspace eye"
MOVING = """reshape ravel transpose swapaxes moveaxis squeeze expand_dims broadcast_to tile repeat
    flip roll pad concatenate stack diagonal tril triu"""


VIEWS: dict[str, Callable] = {
    **{name: making(getattr(np, name)) for name in MAKING.split()},
    **{function.__name__: function for function in (array, full, full_like)},
    **{name: moving(getattr(np, name)) for name in MOVING.split()},
    "patches": moving(patches),
    "swap_layout": moving(np.transpose),
    "materialize": as_array,
    "copy": moving(np.copy),
}
