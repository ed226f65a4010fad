"""Turns a program's text into a Python function over NumPy's, JAX's or PyTorch's arrays."""

import ast
import functools
import itertools
import operator
from collections.abc import Callable, Iterable, Sequence
from types import ModuleType
from typing import Any

from bench.lattice import Lattice

Array = Any
Function = Callable[..., Array]


def dtype_name(array: Array) -> str:
    return str(array.dtype).removeprefix("torch.")


def as_function(program: str, parameters: Iterable[str], scope: dict[str, Any]) -> Function:
    """A function that returns the program's last expression, with `scope` for its globals."""
    *statements, result = map(ast.unparse, ast.parse(program).body)
    lines = [f"def program({', '.join(parameters)}):", *statements, f"return {result}"]
    names = {**scope, "__name__": __name__}
    exec("\n    ".join(lines), names)
    return names["program"]


def windows(x: Array, size: Sequence[int], axes: Sequence[int], stride: int = 1) -> list[Array]:
    """For each element of a sliding window, in C order, the view that holds it at each position."""
    views = []
    for offsets in itertools.product(*[range(extent) for extent in size]):
        index = [slice(None)] * x.ndim
        for axis, extent, offset in zip(axes, size, offsets, strict=True):
            index[axis] = slice(offset, x.shape[axis] - extent + offset + 1, stride)
        views.append(x[tuple(index)])
    return views


def correlate(x: Array, k: Array, axes: Sequence[int]) -> Array:
    weights = k.reshape(-1)
    terms = [view * weights[i] for i, view in enumerate(windows(x, k.shape, axes))]
    return functools.reduce(operator.add, terms)


def scope_of(library: ModuleType) -> dict[str, Any]:
    """A library's public names, with the forms of Weft's language that it lacks."""

    def patches(x: Array, size: Sequence[int], axes: Sequence[int], stride: int = 1) -> Array:
        stacked = library.stack(windows(x, size, axes, stride), -1)
        return stacked.reshape((*stacked.shape[:-1], *size))

    names = {name: value for name, value in vars(library).items() if not name.startswith("_")}
    return names | {
        "correlate": correlate,
        "in_pairs": Lattice(library, in_pairs=True),
        "lattice": Lattice(library, in_pairs=False),
        "patches": patches,
        "reduce": functools.reduce,
        "windows": windows,
    }
