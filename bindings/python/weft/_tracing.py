"""Tracing a Python function: running it on expressions, which record what is done to them."""

import builtins
import math
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from . import language
from ._expression import Expression, Script, Step, Trace, recording
from ._spelling import (
    LIBRARIES,
    SAME_MEANING,
    Builtin,
    holds_only_numbers,
    spell_builtin,
    spell_pythons,
)

Arrange = Callable[[Any], Any]
NAMES = {name: value for name, value in vars(language).items() if not name.startswith("_")}
# A traced array's dtype is NumPy's, so NumPy answers the questions about it.
NAMES |= {name: getattr(np, name) for name in ("dtype", "finfo", "iinfo", "promote_types")}
# These are Python's for numbers, and NumPy's for arrays, as in any program.
SHARED_NAMES = ("abs", "all", "any", "max", "min", "pow", "round", "sum")
BUILTINS = NAMES | vars(builtins)
BUILTINS |= {name: Builtin(spell_pythons(name), prefix="") for name in SHARED_NAMES}
BUILTINS["isinstance"] = lambda value, kind: isinstance(
    np.empty(0) if isinstance(value, Expression) else value, kind
)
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
    if spelling and value is getattr(math, str(name), None):
        return Builtin(spelling, prefix="")
    return NAMES[name] if name and spelling else value


def with_language(function: FunctionType) -> FunctionType:
    """A copy that, like the functions beside it, has the language's names in scope."""
    scope = function.__globals__ | {"__builtins__": BUILTINS}

    def rebuild(old: FunctionType) -> FunctionType:
        new = FunctionType(old.__code__, scope, old.__name__, old.__defaults__, old.__closure__)
        new.__kwdefaults__ = old.__kwdefaults__
        return new

    for name, value in scope.items():
        if isinstance(value, FunctionType) and value.__globals__ is function.__globals__:
            scope[name] = rebuild(value)
        elif callable(value) or isinstance(value, ModuleType):
            scope[name] = in_language(value)
    return rebuild(function)


def stand_in(value: Any, made: dict[int, Expression]) -> Any:
    """The value, with an expression in place of each array. One array gets one expression."""
    kind = type(value)
    if kind is dict:
        return {key: stand_in(item, made) for key, item in value.items()}
    if kind is tuple or (kind is list and not holds_only_numbers(value)):
        return kind(stand_in(item, made) for item in value)
    if isinstance(value, tuple) and hasattr(kind, "_make"):
        return kind._make(stand_in(item, made) for item in value)
    is_array = kind is list or hasattr(kind, "__array__") or hasattr(kind, "__dlpack__")
    if not is_array or isinstance(value, np.generic):
        return value
    if id(value) not in made:
        made[id(value)] = Expression("np.asarray({})", (value,))
    return made[id(value)]


def trace(
    function: FunctionType, arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[Script, Arrange | None]:
    """Also gives what turns the program's result into the function's: a dict, for example."""
    token = recording.set(done := Trace())
    try:
        arguments, keywords = stand_in((arguments, keywords), {})
        done.has_begun = True
        return script_of(with_language(function)(*arguments, **keywords), done.steps)
    finally:
        recording.reset(token)


def script_of(result: Any, steps: list[Step]) -> tuple[Script, Arrange | None]:
    if isinstance(result, dict):
        script = Script(Step("{}", (tuple(result.values()),)), steps)
        return script, lambda values: dict(zip(result, values, strict=True))
    if isinstance(result, tuple) and hasattr(result, "_make"):
        return Script(Step("{}", (tuple(result),)), steps), result._make
    return Script(Step("{}", (result,)), steps), None
