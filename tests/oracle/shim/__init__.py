"""Runs a Weft program as the Python that it is, with NumPy computing every value."""

from collections.abc import Mapping
from types import SimpleNamespace

import numpy as np

from ..dtypes import TYPES
from .arguments import as_array
from .array import PUBLIC, Array
from .bounds import Bounded, exact

CONSTANTS = {
    "pi": np.pi,
    "e": np.e,
    "inf": np.inf,
    "nan": np.nan,
    "newaxis": None,
    "finfo": np.finfo,
    "iinfo": np.iinfo,
}


class Type:
    """An element type, which can also be called to make a value."""

    def __init__(self, name: str) -> None:
        self.dtype = np.dtype(name)

    def __call__(self, value: object) -> Array:
        return PUBLIC["array"](value, self.dtype)

    def __eq__(self, other: object) -> bool:
        return self.dtype == other


BUILTINS = {**PUBLIC, **CONSTANTS, **{name: Type(name) for name in TYPES}}
BUILTINS["np"] = SimpleNamespace(**BUILTINS)


class Interpreter:
    """The names of one program, which may be run a statement at a time."""

    def __init__(self) -> None:
        self.names: dict[str, object] = dict(BUILTINS)

    def bind(self, inputs: Mapping[str, object]) -> None:
        for name, value in inputs.items():
            is_array = isinstance(value, np.ndarray)
            self.names[name] = Array(**vars(exact(value.copy()))) if is_array else value

    def run(self, program: str) -> None:
        with np.errstate(all="ignore"):
            exec(program, self.names)

    def read(self, name: str) -> Bounded:
        return as_array(self.names[name])
