"""What arrays and fields share: operators that write in place, and NumPy's ufuncs."""

from typing import Any

import numpy as np

from ._operators import Operators, apply
from ._trace import recording

SIGNS: dict[np.ufunc, str] = {
    **{np.add: "+", np.subtract: "-", np.multiply: "*", np.matmul: "@", np.divide: "/"},
    **{np.floor_divide: "//", np.remainder: "%", np.power: "**"},
    **{np.bitwise_and: "&", np.bitwise_or: "|", np.bitwise_xor: "^"},
    **{np.left_shift: "<<", np.right_shift: ">>", np.equal: "==", np.not_equal: "!="},
    **{np.less: "<", np.less_equal: "<=", np.greater: ">", np.greater_equal: ">="},
}


def change(result: "Result", statement: str, *operands: object) -> Any:
    """Runs a statement on `{target}`, which is the result. A trace cannot."""
    from ._expression import Script, Step  # which need arrays and fields

    if recording.get():
        return NotImplemented
    request, plan = Script(Step("{}; " + statement, (result, *operands))).plan(result)
    return request.run(plan)


def on_host(value: Any, copy: bool | None = None) -> Any:
    return np.asarray(value, copy=copy) if isinstance(value, Result) else value


class Result(Operators):
    __slots__ = ()

    def _is_number(self) -> bool:
        """Then `+=` gives a new value, as it does for NumPy's scalars."""
        return False

    def _updated(self, statement: str, other: object) -> Any:
        return NotImplemented if self._is_number() else change(self, statement, other)

    def __setitem__(self, key: Any, value: Any) -> None:
        if change(self, "{target}[{}] = {}", key, value) is NotImplemented:
            raise TypeError("a traced function cannot write to a real array")

    def __array_ufunc__(
        self, function: np.ufunc, method: str, *values: Any, **keywords: Any
    ) -> Any:
        """`ndarray + self` runs in Weft. The rest is NumPy's, `ndarray += self` included."""
        if method == "__call__" and function in SIGNS and not keywords:
            return apply(f"{{}} {SIGNS[function]} {{}}", *values)
        keywords = {name: on_host(value) for name, value in keywords.items()}
        if "out" in keywords:
            keywords["out"] = tuple(on_host(value, copy=False) for value in keywords["out"])
        if method == "at":
            values = (on_host(values[0], copy=False), *values[1:])
        return getattr(function, method)(*map(on_host, values), **keywords)
