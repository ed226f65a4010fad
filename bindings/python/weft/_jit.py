"""Compiled Python functions: from their source, or failing that by tracing them."""

import functools
import inspect
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any, overload

from . import _core
from ._device import Device
from ._errors import InputError, NotDataError, relocate
from ._expression import is_tracing
from ._plan import Explanation
from ._request import Request
from ._source import UntranslatableError
from ._tracing import trace, with_language
from ._translation import Translation


class Jit:
    """A function that runs as one program. It also takes `out` and `device`, as `evaluate` does,
    unless it has parameters of those names."""

    __module__ = "weft"

    def __init__(self, function: Callable[..., Any], device: str | Device | None = None) -> None:
        if not isinstance(function, FunctionType):
            raise TypeError(f"jit takes a def or a lambda, not a {type(function).__name__}")
        functools.update_wrapper(self, function)
        self._function = function
        self._device = device
        self._signature = inspect.signature(function, follow_wrapped=False)
        code = function.__code__
        is_plain = code.co_argcount == len(self._signature.parameters)
        self._count = code.co_argcount if is_plain else -1
        self._is_translatable = True
        self._translation: Translation | None = None

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self) -> str:
        return self._function.__qualname__

    def __repr__(self) -> str:
        return f"<weft.jit of {self._function.__qualname__}>"

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        if is_tracing.get():
            return with_language(self._function)(*arguments, **keywords)
        request, plan = self._prepare(arguments, keywords)
        return request.run(plan)

    def explain(self, /, *arguments: Any, **keywords: Any) -> Explanation:
        """The steps that a call with these arguments would take."""
        return Explanation._of(*self._prepare(arguments, keywords))

    def _prepare(
        self, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> tuple[Request, _core.Plan]:
        out, device, values = None, self._device, arguments
        if keywords:
            if "out" not in self._signature.parameters:
                out = keywords.pop("out", None)
            if "device" not in self._signature.parameters:
                device = keywords.pop("device", device)
        if keywords or len(arguments) != self._count:
            bound = self._signature.bind(*arguments, **keywords)
            bound.apply_defaults()
            values = tuple(bound.arguments.values())
        if translation := self._translate():
            try:
                request = Request(translation.program, translation.inputs(values), out, device)
                return request, request.plan()
            except InputError as error:
                relocate(error, translation.locate)
                raise
            except NotDataError:
                pass
        return trace(self._function, arguments, keywords).plan(out, device)

    def _translate(self) -> Translation | None:
        if self._is_translatable and not (self._translation and self._translation.is_current()):
            try:
                self._translation = Translation(self._function)
            except UntranslatableError:
                self._translation, self._is_translatable = None, False
        return self._translation


@overload
def jit(function: Callable[..., Any], /, *, device: str | Device | None = None) -> Jit: ...
@overload
def jit(*, device: str | Device | None = None) -> Callable[[Callable[..., Any]], Jit]: ...
def jit(function: Any = None, /, *, device: str | Device | None = None) -> Any:
    """Compiles a function that is written in Weft's language. Use it as a decorator."""
    return functools.partial(Jit, device=device) if function is None else Jit(function, device)
