"""The exception for each status of the C library, and the places that its messages quote."""

import re
from collections.abc import Callable
from typing import NamedTuple


class Error(Exception):
    """Any failure that Weft reports."""

    __module__ = "weft"


class InputError(Error, ValueError):
    """A wrong program, argument or file."""

    __module__ = "weft"


class OutOfMemoryError(Error, MemoryError):
    """The host or the device is out of memory."""

    __module__ = "weft"


class DeviceError(Error, RuntimeError):
    """A device or its driver is missing, or failed."""

    __module__ = "weft"


class CompilerError(Error, RuntimeError):
    """The kernel compiler is missing, or failed."""

    __module__ = "weft"


class OperatingSystemError(Error, OSError):
    """The operating system refused, as on a full disk."""

    __module__ = "weft"


class FunctionError(Error, RuntimeError):
    """A point function returned `code`, which is not 0."""

    __module__ = "weft"
    code: int


class NotDataError(TypeError):
    """An input is an object that has no meaning in a program."""


BY_STATUS: dict[int, type[Error]] = {
    1: InputError,
    2: OutOfMemoryError,
    3: DeviceError,
    4: CompilerError,
    5: OperatingSystemError,
    7: FunctionError,
}


def error_of(status: int, message: str, code: int) -> Error:
    error = BY_STATUS.get(status, Error)(message)
    if isinstance(error, FunctionError):
        error.code = code
    return error


class Quotation(NamedTuple):
    """A place in a program. `text` is its line without the indent, or `...` and a part of it."""

    line: int
    text: str
    column: int


PLACED = re.compile(r"(?:^|\ncalled from )line (\d+): ?(.*?)\n    ([^\n]*)\n    ( *)\^", re.DOTALL)


def relocate(error: Error, place: Callable[[Quotation], tuple[str, str]]) -> None:
    """Rewrites each place in the message as `place` names it, and as it quotes it."""

    def rewrite(match: re.Match[str]) -> str:
        name, quoted = place(Quotation(int(match[1]), match[3], len(match[4])))
        if match.start():
            return f"\ncalled from {name}:{quoted}" if name else ""
        return f"{name}: {match[2]}{quoted}" if name else match[2]

    error.args = (PLACED.sub(rewrite, str(error)),)


def quote(text: str, column: int, width: int = 1) -> str:
    return f"\n    {text}\n    {' ' * column}{'^' * width}"
