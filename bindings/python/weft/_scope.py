"""The names that a traced function sees: its module's, with the language's in place of NumPy's."""

import builtins
import dis
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from . import language
from ._errors import InputError
from ._expression import Expression
from ._spelling import LIBRARIES, SAME_MEANING, Builtin, spell_builtin, spell_pythons
from ._trace import Trace


def are_numbers(values: Iterable[object]) -> bool:
    return all(type(value) in (bool, int, float) for value in values)


class OnNumbers(Builtin):
    """A function such as `math.sqrt`, which is itself where no array is in play."""

    def __init__(self, function: Callable[..., Any], spelling: str) -> None:
        super().__init__(spelling, prefix="")
        self.function = function

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        function = self.function if are_numbers(arguments) else super().__call__
        return function(*arguments, **keywords)


class Shared(Builtin):
    """Python's for numbers, and NumPy's for arrays, as in any program."""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        name = self.name.removeprefix("_python_")
        is_listed = len(arguments) == 1 and type(arguments[0]) in (tuple, list, range)
        items = arguments[0] if is_listed else arguments
        is_pythons = is_listed != (name in ("abs", "pow", "round") or len(arguments) > 1)
        if is_pythons and not keywords and are_numbers(items):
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


@cache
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
        return OnNumbers(value, spelling)
    return NAMES[name] if name and spelling else value


@lru_cache(maxsize=256)
def assigns_globals(code: CodeType) -> bool:
    names = {instruction.opname for instruction in dis.get_instructions(code)}
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    if "globals" in code.co_names or names & {"STORE_GLOBAL", "DELETE_GLOBAL"}:
        return True
    return any(map(assigns_globals, inner))


class Scope(dict[str, Any]):
    """The globals of a module's functions during one trace. Each is read from the module."""

    def __init__(self, module: dict[str, Any]) -> None:
        super().__init__(module, __builtins__=BUILTINS)
        self.module = module
        self.twins: dict[FunctionType, FunctionType] = {}
        self.untouched: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        value = self.module[name]
        if isinstance(value, FunctionType) and value.__globals__ is self.module:
            return self.twin_of(value)
        return in_language(value) if callable(value) or isinstance(value, ModuleType) else value

    def twin_of(self, old: FunctionType) -> FunctionType:
        """One that assigns to a global stays as it is, since no other code would see a twin's."""
        if assigns_globals(old.__code__):
            self.untouched.add(old.__qualname__)
            return old
        if old not in self.twins:
            new = self.twins[old] = FunctionType(
                old.__code__, self, old.__name__, old.__defaults__, old.__closure__
            )
            new.__kwdefaults__, new.__dict__ = old.__kwdefaults__, old.__dict__
        return self.twins[old]

    def explain(self, error: Exception) -> None:
        for name in sorted(self.untouched):
            error.add_note(
                f"{name}() assigns to a global, so it and the functions that it calls have their "
                "module's own names, and not the language's"
            )

    def kept(self) -> list[str]:
        """The globals that have been given a stand-in."""
        items = self.module.copy().items()
        return [n for n, value in items if type(value) is Expression and self.get(n) is not value]

    def check(self) -> None:
        if names := self.kept():
            raise InputError(f"a traced value cannot be kept in the global {names[0]}; return it")

    def close(self) -> None:
        """The twins go, since their cycle would keep every old value of the module's until the next
        collection."""
        for name in self.kept():
            self.module[name] = self.get(name)
        self.twins.clear()


def with_language(function: FunctionType, trace: Trace) -> FunctionType:
    """A copy that, like the functions beside it, has the language's names in scope."""
    key = id(function.__globals__)
    if key not in trace.scopes:
        trace.scopes[key] = Scope(function.__globals__)
    return trace.scopes[key].twin_of(function)
