"""What arrays and fields share: operators that write in place, and NumPy's ufuncs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ._operators import Operators, apply

SIGNS: dict[np.ufunc, str] = {
    **{np.add: "+", np.subtract: "-", np.multiply: "*", np.matmul: "@", np.divide: "/"},
    **{np.floor_divide: "//", np.remainder: "%", np.power: "**"},
    **{np.bitwise_and: "&", np.bitwise_or: "|", np.bitwise_xor: "^"},
    **{np.left_shift: "<<", np.right_shift: ">>", np.equal: "==", np.not_equal: "!="},
    **{np.less: "<", np.less_equal: "<=", np.greater: ">", np.greater_equal: ">="},
}


def in_place(sign: str) -> Callable[["Result", Any], Any]:
    def update(self: "Result", other: Any) -> Any:
        from ._expression import Script, Step, recording  # which need arrays and fields

        if recording.get() is not None or self._is_number():
            return NotImplemented
        request, plan = Script(Step(f"{{}}; {{target}} {sign}= {{}}", (self, other))).plan(self)
        return request.run(plan)

    return update


def on_host(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, Result) else value


class Result(Operators):
    __slots__ = ()

    def _is_number(self) -> bool:
        """Then `+=` gives a new value, as it does for NumPy's scalars."""
        return False

    __iadd__, __isub__, __imul__, __itruediv__ = map(in_place, "+-*/")
    __imod__, __imatmul__, __iand__, __ior__, __ixor__ = map(in_place, "%@&|^")
    __ifloordiv__, __ipow__, __ilshift__, __irshift__ = map(in_place, ("//", "**", "<<", ">>"))

    def __array_ufunc__(
        self, function: np.ufunc, method: str, *values: Any, **keywords: Any
    ) -> Any:
        """`ndarray + self` runs in Weft. The rest is NumPy's, `ndarray += self` included."""
        if method == "__call__" and function in SIGNS and not keywords:
            return apply(f"{{}} {SIGNS[function]} {{}}", *values)
        written = values[:1] if method == "at" else keywords.get("out", ())
        if any(isinstance(value, Result) for value in written):
            return NotImplemented
        keywords = {name: on_host(value) for name, value in keywords.items()}
        return getattr(function, method)(*map(on_host, values), **keywords)
