"""Functions whose elements go where indices say, and running sums and products."""

from collections.abc import Callable

import numpy as np

from .arguments import as_array, leaves, plain
from .bounds import Bounded, derived, multilinear, product, radius_of, running_sum
from .elementwise import astype
from .reductions import folding
from .views import moving


def placed_by(result: Bounded, key: object) -> Bounded:
    """A result says nothing if the indices that placed its elements are in doubt."""
    keys = leaves(key)
    is_lost = any(radius_of(each).any() for each in keys)
    return derived(result.value, np.where(is_lost, np.inf, result.radius), result, *keys)


def looking_up(function: Callable) -> Callable[..., Bounded]:
    def apply(x: object, key: object, *rest: object, **keywords: object) -> Bounded:
        return placed_by(moving(function)(as_array(x), key, *rest, **keywords), key)

    return apply


def scatter_add(x: object, index: object, values: object, axis: int = 0) -> Bounded:
    """The array and the values make one operand, in which the result is linear."""
    target = as_array(x)
    shape, dtype, size = target.value.shape, target.value.dtype, target.value.size
    if not np.can_cast(np.result_type(dtype, plain(values)), dtype, "same_kind"):
        raise TypeError(f"cannot add these values to {dtype}")
    added = astype(values, dtype)
    key = (slice(None),) * np.lib.array_utils.normalize_axis_index(axis, len(shape))

    def add_at(terms: np.ndarray) -> np.ndarray:
        sums = terms[:size].reshape(shape).copy()
        np.add.at(sums, (*key, plain(index)), terms[size:].reshape(added.value.shape))
        return sums

    terms = derived(
        np.append(target.value, added.value), np.append(target.radius, added.radius), target, added
    )
    return placed_by(multilinear(add_at, [terms]), index)


INDEXED: dict[str, Callable] = {
    "take": looking_up(np.take),
    "take_along_axis": looking_up(np.take_along_axis),
    "scatter_add": scatter_add,
    "cumsum": folding(running_sum, np.cumsum),
    "cumprod": folding(product, np.cumprod),
}
