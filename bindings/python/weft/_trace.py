"""The state of one traced call."""

from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from ._expression import Step
    from ._scope import Scope


class Trace:
    """What a function has done so far."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.scopes: dict[int, Scope] = {}
        self.copies: dict[int, Any] = {}
        self.example: Any = None  # its first array, whose class the stand-ins claim
        self.refusal: Exception | None = None
        self.has_begun = False  # before that, it is taking the arguments, which need no copies

    def as_now(self, value: Any) -> Any:
        """Python may change a real array before the program reads it, so that gets a copy."""
        known = self.copies.get(id(value))
        if type(value) is np.ndarray:
            if not value.flags.writeable and value.flags.owndata:
                return value
            if not isinstance(known, np.ndarray) or contents(known) != contents(value):
                known = self.copies[id(value)] = value.copy("K")
            return known
        if hasattr(type(value), "__torch_function__") and hasattr(value, "clone"):
            return value.clone()
        return value.copy() if type(value).__module__ == "cupy" else value


def contents(array: np.ndarray) -> tuple[object, ...]:
    return array.dtype, array.shape, array.tobytes()


# While it is set, operations are added to it and not run.
recording: ContextVar[Trace | None] = ContextVar("recording", default=None)


def refusal(error: Exception) -> Exception:
    """The call fails even if the function catches this, since Python would not have raised it."""
    if trace := recording.get():
        trace.refusal = trace.refusal or error
    return error
