"""Compiled Python functions: from their source, or failing that by tracing them."""

import functools
import inspect
import re
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any, overload

from . import _core
from ._device import Device, as_device, named
from ._errors import InputError, NotDataError, relocate
from ._plan import Explanation
from ._request import Request, repeat
from ._scope import with_language
from ._source import UntranslatableError
from ._trace import recording
from ._tracing import Arrange, trace
from ._translation import Translation

# Python itself may have what the language lacks, if it is asked of a value that is not an array.
LACKING = re.compile("is not supported|has no (method|attribute)|only methods")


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
        self._parameters = self._signature.parameters
        self._defaults = function.__defaults__ or ()
        code = function.__code__
        is_plain = code.co_argcount == len(self._parameters)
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
        if (outer := recording.get()) is not None:
            return with_language(self._function, outer)(*arguments, **keywords)
        out, device = self._options(keywords) if keywords else (None, self._device)
        if translation := self._translate():
            inputs = translation.inputs(self._bind(arguments, keywords))
            usual = named(None) if device is None else as_device(device)
            result = repeat(usual, usual._plans.get(translation.program), inputs, out)
            if result is not None:
                return result
        request, plan, arrange = self._prepare(arguments, keywords, out, device)
        result = request.run(plan)
        return arrange(result) if arrange and out is None else result

    def explain(self, /, *arguments: Any, **keywords: Any) -> Explanation:
        """The steps that a call with these arguments would take."""
        request, plan, _ = self._prepare(arguments, keywords, *self._options(keywords))
        return Explanation._of(request, plan)

    def _options(self, keywords: dict[str, Any]) -> tuple[Any, Any]:
        """Takes `out` and `device` from the keywords, unless they are the function's."""
        out, device = None, self._device
        if "out" not in self._parameters:
            out = keywords.pop("out", None)
        if "device" not in self._parameters:
            device = keywords.pop("device", device)
        return out, device

    def _prepare(
        self, arguments: tuple[Any, ...], keywords: dict[str, Any], out: Any, device: Any
    ) -> tuple[Request, _core.Plan, Arrange | None]:
        values, refusal = self._bind(arguments, keywords), None
        if translation := self._translate():
            try:
                inputs = translation.inputs(values)
                request = Request(translation.program, inputs, out, device, is_tentative=True)
                return request, request.plan(), None
            except NotDataError:
                pass
            except InputError as error:
                relocate(error, translation.locate)
                if not LACKING.search(str(error)):
                    raise
                refusal = error
        try:
            script, arrange = trace(self._function, arguments, keywords)
            return *script.plan(out, device), arrange
        except (InputError, TypeError, AttributeError):
            if refusal:
                raise refusal from None
            raise

    def _bind(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, ...]:
        """A value for each parameter."""
        missing = self._count - len(arguments)
        if not keywords and 0 <= missing <= len(self._defaults):
            return arguments + self._defaults[-missing:] if missing else arguments
        bound = self._signature.bind(*arguments, **keywords)
        bound.apply_defaults()
        return tuple(bound.arguments.values())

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
