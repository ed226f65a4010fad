"""What a program over fields means: NumPy's functions, called once for each site."""

import builtins
import functools
import operator
import types
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

GAMMAS = {
    0: [[0, 0, 0, 1j], [0, 0, 1j, 0], [0, -1j, 0, 0], [-1j, 0, 0, 0]],
    1: [[0, 0, 0, -1], [0, 0, 1, 0], [0, 1, 0, 0], [-1, 0, 0, 0]],
    2: [[0, 0, 1j, 0], [0, 0, 0, -1j], [-1j, 0, 0, 0], [0, 1j, 0, 0]],
    3: [[0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 1, 0, 0]],
}


class Field(np.lib.mixins.NDArrayOperatorsMixin):
    """`values` covers the whole lattice even for a half, whose `parity` says which sites count."""

    def __init__(
        self, values: np.ndarray, dimensions: int, parity: int | None = None, is_data: bool = True
    ) -> None:
        self.values, self.dimensions = values, dimensions
        self.parity, self.is_data = parity, is_data
        self.grid, self.shape = values.shape[:dimensions], values.shape[dimensions:]
        self.dtype, self.ndim = values.dtype, len(self.shape)

    def like(self, values: np.ndarray, parity: int | None) -> "Field":
        return Field(values, self.dimensions, parity, self.is_data)

    def held(self) -> np.ndarray:
        parities = np.indices(self.grid).sum(0) % 2
        return np.full(self.grid, True) if self.parity is None else parities == self.parity

    def natural(self) -> np.ndarray:
        row = self.grid[-1] // (1 if self.parity is None else 2)
        return self.values[self.held()].reshape(*self.grid[:-1], row, *self.shape)

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any, out: Any = None) -> Any:
        return on_each_site(ufunc, *operands)

    def __getitem__(self, key: Any) -> "Field":
        return on_each_site(operator.getitem, self, key)

    def __setitem__(self, key: Any, item: Any) -> None:
        def assigned(array: np.ndarray, new: Any) -> np.ndarray:
            array = array.copy()
            array[key] = new
            return array

        self.values = on_each_site(assigned, self, item).values

    def __getattr__(self, name: str) -> Any:
        if name in ("T", "real", "imag"):
            return on_each_site(getattr, self, name)
        if name.startswith("_"):
            raise AttributeError(name)
        return functools.partial(on_each_site, getattr(np.ndarray, name), self)


def fields_in(value: Any) -> Iterator[Field]:
    if isinstance(value, Field):
        yield value
    elif isinstance(value, list | tuple):
        for member in value:
            yield from fields_in(member)


def at_site(value: Any, site: tuple[int, ...]) -> Any:
    if isinstance(value, Field):
        return value.values[(*site, ...)]
    if isinstance(value, list | tuple):
        return type(value)(at_site(member, site) for member in value)
    return value


def in_precision_of(fields: list[Field], values: np.ndarray) -> np.ndarray:
    """Beside a floating-point field, only other fields of data can widen a result."""
    among = np.result_type(bool, *[field.dtype for field in fields if field.is_data])
    if among.kind not in "fc" or values.dtype.kind not in "fc":
        return values
    part = np.finfo(among).dtype
    return values.astype(part if values.dtype.kind == "f" else np.result_type(part, np.complex64))


def on_each_site(function: Callable, *arguments: Any, **keywords: Any) -> Any:
    fields = list(fields_in(arguments))
    if not fields:
        return function(*arguments, **keywords)
    grid = fields[0].grid
    (parity,) = {field.parity for field in fields} - {None} or {None}
    results = np.array([function(*at_site(arguments, s), **keywords) for s in np.ndindex(grid)])
    values = results.reshape(grid + results.shape[1:])
    if getattr(function, "__name__", "") != "astype":
        values = in_precision_of(fields, values)
    return Field(values, len(grid), parity, any(field.is_data for field in fields))


def shift(
    f: Field, mu: int, n: int = 1, phase: complex = 1, boundary: str = "wrap", fill: Any = 0
) -> Field:
    axis = f.dimensions - 1 - mu
    extent = f.grid[axis]

    def moved(coordinate: int) -> np.ndarray:
        crossings, source = divmod(coordinate + n, extent)
        if boundary != "wrap":
            source = min(max(coordinate + n, 0), extent - 1)
        values = np.take(f.values, source, axis)
        if boundary == "constant":
            return np.where(crossings == 0, values, fill or np.zeros_like(values))
        factor = (phase if crossings >= 0 else phase.conjugate()) ** builtins.abs(crossings)
        return values if phase == 1 else values * factor

    values = np.stack([moved(coordinate) for coordinate in range(extent)], axis)
    return f.like(values, None if f.parity is None else (f.parity + n) % 2)


def merge(e: Field, o: Field) -> Field:
    is_even = e.like(e.values, 0).held().reshape(e.grid + (1,) * e.ndim)
    return e.like(np.where(is_even, e.values, o.values), None)


def over_sites(reduction: Callable, f: Field, keep: int | None = None) -> np.ndarray:
    held = f.held()
    wide = (
        f.values.astype(np.result_type(f.dtype, np.float64)) if f.dtype.kind in "fc" else f.values
    )
    if keep is None:
        result = reduction(wide[held], axis=0)
    else:
        along = np.indices(f.grid)[-1 - keep]
        slices = [wide[held & (along == k)] for k in range(f.grid[-1 - keep])]
        result = np.array([reduction(sites, axis=0) for sites in slices])
    return np.asarray(result, f.dtype if f.dtype.kind in "fc" else None)


def either_sum(terms: Any, *arguments: Any, **keywords: Any) -> Any:
    if isinstance(terms, types.GeneratorType):
        return builtins.sum(terms)
    return on_each_site(np.sum, terms, *arguments, **keywords)


def gamma(mu: int) -> np.ndarray:
    if mu == 5:
        return gamma(0) @ gamma(1) @ gamma(2) @ gamma(3)
    return np.array(GAMMAS[mu], complex)


def names_on(grid: tuple[int, ...]) -> dict[str, Any]:
    """A program's built-in names, where `grid` is the shape of its lattice's site axes."""

    def coordinate(mu: int, like: Field | None = None) -> Field:
        chosen = grid if like is None else like.grid
        return Field(np.indices(chosen)[-1 - mu], len(chosen), is_data=False)

    def parity(like: Field | None = None) -> Field:
        chosen = grid if like is None else like.grid
        return Field(np.indices(chosen).sum(0) % 2, len(chosen), is_data=False)

    local = {name: value for name, value in vars(np).items() if not name.startswith("_")} | {
        "adj": lambda m: np.conj(np.swapaxes(m, -1, -2)),
        "det": np.linalg.det,
        "inv": np.linalg.inv,
        "materialize": np.copy,
    }
    for name, value in local.items():
        if callable(value) and not isinstance(value, type):
            local[name] = functools.partial(on_each_site, value)
    reductions = {"sum": np.sum, "mean": np.mean, "max": np.max, "min": np.min}
    return local | {
        **{f"site_{name}": functools.partial(over_sites, f) for name, f in reductions.items()},
        "sum": either_sum,
        "gamma": gamma,
        "shift": shift,
        "even": lambda f: f.like(f.values, 0),
        "odd": lambda f: f.like(f.values, 1),
        "merge": merge,
        "coordinate": coordinate,
        "parity": parity,
        "extent": lambda mu, like=None: (grid if like is None else like.grid)[-1 - mu],
        "as_field": lambda x, dims: Field(x, dims),
        "as_tensor": Field.natural,
    }


def evaluate(program: str, inputs: dict[str, Any]) -> dict[str, Any]:
    fields = list(fields_in(list(inputs.values())))
    copies = {n: v.like(v.values, v.parity) for n, v in inputs.items() if isinstance(v, Field)}
    names = names_on(fields[0].grid if fields else ()) | inputs | copies
    exec(program, names)
    return names
