"""Descriptions of input arrays, and the seeded values that fill them."""

import math
import zlib
from dataclasses import dataclass, fields

import numpy as np

from .dtypes import is_inexact, limits
from .memory import C_ORDER, Layout, Memory


def brief_repr(instance: object) -> str:
    """A dataclass as the call that makes it, without the fields that have their defaults."""
    parts = [
        f"{field.name}={getattr(instance, field.name)!r}"
        for field in fields(instance)
        if getattr(instance, field.name) not in (field.default, {})
    ]
    return f"{type(instance).__name__}({', '.join(parts)})"


def edge_values(dtype: np.dtype) -> np.ndarray:
    if dtype.kind in "iu":
        info = np.iinfo(dtype)
        values = [
            0,
            1,
            2,
            3,
            7,
            info.bits - 1,
            info.bits,
            info.max - 1,
            info.max,
            info.max // 2 + 1,
        ]
        values += [-1, -2, -7, info.min, info.min + 1] if info.min else []
        return np.array(values, dtype)
    info = limits(dtype)
    sizes = [
        0,
        info.smallest_subnormal,
        info.smallest_normal,
        0.5,
        1,
        1.5,
        2.5,
        3,
        100.25,
        info.max,
    ]
    sizes = np.array([*map(float, sizes), np.inf])
    return np.array([*sizes, *-sizes, np.nan]).astype(dtype)


def real_values(kind: str, dtype: np.dtype, count: int, random: np.random.Generator) -> np.ndarray:
    if dtype.kind == "b":
        return random.random(count) < 0.5
    if kind == "edges":
        return random.choice(edge_values(dtype), count)
    if kind == "bits":
        return np.frombuffer(random.bytes(count * dtype.itemsize), dtype)
    if kind == "small" or not is_inexact(dtype):
        size = 4 if kind in ("small", "unit") else 50
        low = 1 if kind == "positive" else 0 if dtype.kind == "u" else -size
        return random.integers(low, size + 1, count)
    if kind == "unit":
        return random.uniform(-1, 1, count)
    if kind == "positive":
        return np.exp(random.uniform(-2, 2, count))
    return {"normal": 2 * random.standard_normal(count)}[kind]


@dataclass(frozen=True)
class Data:
    """An input array.

    `values` lists the elements, or names their kind: "normal", "positive", "unit" (within ±1),
    "small" (integers within ±4, whose sums are exact), "edges" (limits, zeros, NaN and the like)
    or "bits" (any bit pattern).
    """

    dtype: str
    shape: tuple[int, ...]
    values: str | list = "normal"
    layout: Layout = C_ORDER

    __repr__ = brief_repr

    def make(self, name: str) -> np.ndarray:
        """The same values for the same name, whatever the layout."""
        dtype, count = np.dtype(self.dtype), math.prod(self.shape)
        if not isinstance(self.values, str):
            return np.array(self.values, dtype).reshape(self.shape)
        random = np.random.default_rng(zlib.crc32(name.encode()))
        part = np.empty(0, dtype).real.dtype
        values = real_values(self.values, part, count * dtype.itemsize // part.itemsize, random)
        return values.astype(part).view(dtype).reshape(self.shape)


def given(dtype: str, values: object) -> Data:
    return Data(dtype, np.shape(values), np.array(values, object).ravel().tolist())


def place_inputs(specifications: dict, memory: Memory) -> dict:
    """Puts each Data in memory. Text is a view of an earlier input, and a scalar stays as it is."""
    inputs = {}
    for name, given in specifications.items():
        if isinstance(given, Data):
            inputs[name] = memory.allocate(np.dtype(given.dtype), given.shape, given.layout)
            inputs[name][...] = given.make(name)
        else:
            inputs[name] = eval(given, {}, inputs) if isinstance(given, str) else given
    return inputs
