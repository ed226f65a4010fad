"""Tracing a Python function: running it on expressions, which record what is done to them."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np

from ._errors import InputError
from ._expression import Expression, Script, Step
from ._scope import with_language
from ._spelling import holds_only_numbers
from ._trace import Trace, recording

Arrange = Callable[[Any], Any]


def stand_in(value: Any, done: Trace, made: dict[int, Expression]) -> Any:
    """The value, with an expression in place of each array. One array gets one expression."""
    kind = type(value)
    if kind is dict:
        return {key: stand_in(item, done, made) for key, item in value.items()}
    if kind is tuple or (kind is list and not holds_only_numbers(value)):
        return kind(stand_in(item, done, made) for item in value)
    if isinstance(value, tuple) and hasattr(kind, "_make"):
        return kind._make(stand_in(item, done, made) for item in value)
    if kind is FunctionType and id(value.__globals__) in done.scopes:
        return with_language(value, done)
    is_array = kind is list or hasattr(kind, "__array__") or hasattr(kind, "__dlpack__")
    if not is_array or isinstance(value, np.generic):
        return value
    if done.example is None and kind is not list:
        done.example = value
    if id(value) not in made:
        made[id(value)] = Expression("np.asarray({})", (value,))
    return made[id(value)]


def trace(
    function: FunctionType, arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[Script, Arrange | None]:
    """Also gives what turns the program's result into the function's: a dict, for example."""
    token = recording.set(done := Trace())
    try:
        function = with_language(function, done)
        arguments, keywords = stand_in((arguments, keywords), done, {})
        done.has_begun = True
        result = function(*arguments, **keywords)
        if done.refusal:
            raise done.refusal
        for scope in done.scopes.values():
            scope.check()
        return script_of(result, done.steps)
    except (NameError, TypeError, InputError) as error:
        for scope in done.scopes.values():
            scope.explain(error)
        raise
    finally:
        recording.reset(token)
        while done.scopes:
            done.scopes.popitem()[1].close()


def script_of(result: Any, steps: list[Step]) -> tuple[Script, Arrange | None]:
    if isinstance(result, dict):
        script = Script(Step("{}", (tuple(result.values()),)), steps)
        return script, lambda values: dict(zip(result, values, strict=True))
    if isinstance(result, tuple) and hasattr(result, "_make"):
        return Script(Step("{}", (tuple(result),)), steps), result._make
    return Script(Step("{}", (result,)), steps), None
