"""The names that a traced function sees: its module's, with the language's in place of NumPy's."""

import builtins
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from . import language
from ._errors import InputError
from ._expression import Expression
from ._spelling import LIBRARIES, SAME_MEANING, Builtin, spell_builtin, spell_pythons
from ._trace import Trace


class Shared(Builtin):
    """Python's for numbers, and NumPy's for arrays, as in any program."""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        name = self.name.removeprefix("_python_")
        is_listed = len(arguments) == 1 and type(arguments[0]) in (tuple, list)
        items = arguments[0] if is_listed else arguments
        is_pythons = is_listed != (name in ("abs", "pow", "round") or len(arguments) > 1)
        if is_pythons and not keywords and all(type(x) in (bool, int, float) for x in items):
            return getattr(builtins, name)(*arguments)
        return super().__call__(*arguments, **keywords)


def as_array(value: Any) -> Any:
    """For a stand-in, a real array of the kind that the function was given."""
    if not isinstance(value, Expression):
        return value
    example = value._trace.example if value._trace else None
    return np.empty(0) if example is None else example


NAMES = {name: value for name, value in vars(language).items() if not name.startswith("_")}
# A traced array's dtype is NumPy's, so NumPy answers the questions about it.
NAMES |= {name: getattr(np, name) for name in ("dtype", "finfo", "iinfo", "promote_types")}
SHARED_NAMES = ("abs", "all", "any", "max", "min", "pow", "round", "sum")
BUILTINS = NAMES | vars(builtins)
BUILTINS |= {name: Shared(spell_pythons(name), prefix="") for name in SHARED_NAMES}
BUILTINS["isinstance"] = lambda value, kind: isinstance(as_array(value), kind)
BUILTINS["__import__"] = lambda *arguments: in_language(__import__(*arguments))


class Library:
    """A module such as NumPy, with the language's functions in place of its own."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        if self._module.__name__ in LIBRARIES and name in NAMES:
            return NAMES[name]
        return in_language(getattr(self._module, name))


def in_language(value: Any) -> Any:
    if isinstance(value, ModuleType):
        return Library(value) if value.__name__ in SAME_MEANING else value
    name = None if isinstance(value, type) else getattr(value, "__name__", None)
    spelling = name in NAMES and spell_builtin(value)
    if spelling and not spelling.startswith("np."):
        return Builtin(spelling, prefix="")
    return NAMES[name] if name and spelling else value


class Scope:
    """A copy of a module's names, for the length of one trace."""

    def __init__(self, module: dict[str, Any]) -> None:
        self.module = module
        self.names = module | {"__builtins__": BUILTINS}
        self.twins: dict[FunctionType, FunctionType] = {}
        for name, value in self.names.items():
            if isinstance(value, FunctionType) and value.__globals__ is module:
                self.names[name] = self.twin_of(value)
            elif callable(value) or isinstance(value, ModuleType):
                self.names[name] = in_language(value)
        self.first = self.names.copy()

    def twin_of(self, old: FunctionType) -> FunctionType:
        if old not in self.twins:
            new = self.twins[old] = FunctionType(
                old.__code__, self.names, old.__name__, old.__defaults__, old.__closure__
            )
            new.__kwdefaults__, new.__dict__ = old.__kwdefaults__, old.__dict__
        return self.twins[old]

    def assigned(self) -> dict[str, Any]:
        first = self.first
        return {n: value for n, value in self.names.items() if first.get(n, first) is not value}

    def check(self) -> None:
        for name, value in self.assigned().items():
            if isinstance(value, Expression):
                raise InputError(f"a traced value cannot be kept in the global {name}; return it")

    def close(self) -> None:
        """Keeps what was assigned to globals. The twins go, since their cycle would keep every old
        value of the module's until the next collection."""
        for name, value in self.assigned().items():
            if not isinstance(value, Expression):
                self.module[name] = value
        self.names.update(self.module)


def with_language(function: FunctionType, trace: Trace) -> FunctionType:
    """A copy that, like the functions beside it, has the language's names in scope."""
    key = id(function.__globals__)
    if key not in trace.scopes:
        trace.scopes[key] = Scope(function.__globals__)
    return trace.scopes[key].twin_of(function)
