"""Python's values as the language's text."""

import sys
from collections.abc import Callable, Iterator, ValuesView
from typing import Any

import numpy as np

from ._errors import NotDataError
from ._operators import apply, call
from ._types import is_type, numpy_type, type_name

LONGEST_LIST = 32
LARGEST_SCALAR = 2**63 - 1


class Builtin:
    """A name of the language. Outside a compiled function, a call of it is a program of its own."""

    def __init__(self, name: str, prefix: str = "np.") -> None:
        self.name = name
        self.spelling = prefix + name

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return apply(call(self.spelling, arguments, keywords), *arguments, *keywords.values())

    def __repr__(self) -> str:
        return f"weft.{self.name}"

    def __eq__(self, other: object) -> bool:
        """In a trace it stands for NumPy's function or type, so it equals that."""
        return other is self or other is getattr(np, self.name, self) or NotImplemented

    def __hash__(self) -> int:
        return hash(getattr(np, self.name, self.name))


class Type(Builtin):
    """An element type, which NumPy also takes as a dtype."""

    @property
    def dtype(self) -> np.dtype:
        return numpy_type(self.name)

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, self.dtype.type)


class PythonList(list[Any]):
    """A list that stays one, where any other list of numbers becomes an array."""


def is_long_list(value: object) -> bool:
    """Its items would be too many arguments for a kernel, so it can only be an array."""
    return type(value) is list and len(value) > LONGEST_LIST


def keep_short(value: object) -> object:
    return PythonList(value) if type(value) is list and not is_long_list(value) else value


def spell_pythons(name: str) -> str:
    """One of Python's own functions. Its sum, unlike NumPy's, adds a list's arrays one by one."""
    return "_python_sum" if name == "sum" else name


# As an attribute of these, each of the language's names is the built-in.
LIBRARIES = ("numpy", "jax.numpy", "cupy", "weft", "weft.language")
# The modules that have functions which mean the same in the language. None stands for all of them.
SAME_MEANING: dict[str, list[str] | None] = {
    "numpy": None,
    "jax.numpy": None,
    "cupy": None,
    "numpy.linalg": ["det", "inv"],
    "numpy.lib.stride_tricks": ["sliding_window_view"],
    "scipy.special": ["erf", "erfc", "ndtri"],
    "math": """sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan atan2 sinh
        cosh tanh asinh acosh atanh hypot erf erfc lgamma fabs copysign fmod isnan isinf isfinite
        radians degrees""".split(),  # noqa: SIM905
}
# These compute an integer in double precision, as `math` does every scalar.
CALLS = {
    "math": "(lambda *values: _python_number(np.{}(*[_python_number(v) * 1.0 for v in values])))",
    "scipy.special": "(lambda value: np.{}(np.multiply(value, 1.0)))",
}


def spell_builtin(value: object) -> str | None:
    """How a program names this function or type, if it is one of the language's."""
    if isinstance(value, Builtin):
        return value.spelling
    name = getattr(value, "__name__", "") if callable(value) else ""
    if is_type(value):
        is_weak = any(value is kind for kind in (int, float, complex))
        return f"np.{name if is_weak else type_name(value)}"
    for module, names in SAME_MEANING.items() if name else ():
        if (names is None or name in names) and getattr(sys.modules.get(module), name, 0) is value:
            return CALLS.get(module, "np.{}").format(name)
    return None


def holds_only_numbers(items: list[Any] | tuple[Any, ...]) -> bool:
    return all(
        holds_only_numbers(item)
        if isinstance(item, list | tuple)
        else isinstance(item, int | float | complex | np.number | np.bool_)
        for item in items
    )


def spell(value: object, name_data: Callable[[Any], str], keeps_lists: bool = False) -> str:
    """An expression for the value, in which each array and number is what `name_data` calls it."""
    if value is None or value is Ellipsis:
        return "None" if value is None else "..."
    if isinstance(value, str):
        return str.__repr__(value)
    if isinstance(value, np.integer) and value.dtype.kind in "iu" and value <= LARGEST_SCALAR:
        return f"np.{value.dtype}({name_data(int(value))})"  # unlike an array, it can be an axis
    if isinstance(value, slice):
        return "slice" + spell((value.start, value.stop, value.step), name_data)
    if isinstance(value, Iterator | ValuesView):
        return f"(term for term in {spell(tuple(value), name_data)})"
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        raise NotDataError(f"a program cannot take a {type(value).__name__}: pass a plain tuple")
    keeps_lists |= isinstance(value, PythonList)
    if isinstance(value, tuple) or (
        isinstance(value, list) and (keeps_lists or not holds_only_numbers(value))
    ):
        items = "".join(spell(item, name_data, keeps_lists) + ", " for item in value)
        return f"({items})" if isinstance(value, tuple) else f"[{items}]"
    return spell_builtin(value) or name_data(value)
