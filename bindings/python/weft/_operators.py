"""Python's operators, for the classes that hand them to the language."""

from collections.abc import Callable
from typing import Any


def apply(form: str, *operands: object) -> Any:
    """The value of `form`, an expression with `{}` for each operand."""
    from ._expression import Expression  # which needs the classes that derive from Operators

    return Expression(form, operands).settle()


def call(function: str, positional: tuple[object, ...], keywords: dict[str, object]) -> str:
    """The form of a call, whose operands are the arguments in order."""
    for keyword in keywords:
        if not keyword.isidentifier():
            raise TypeError(f"{keyword!r} is not the name of an argument")
    places = ["{}"] * len(positional) + [f"{keyword}={{}}" for keyword in keywords]
    return f"{function}({', '.join(places)})"


def unary(form: str) -> Callable[[Any], Any]:
    return lambda self: apply(form, self)


def binary(sign: str) -> Callable[[Any, Any], Any]:
    return lambda self, other: apply(f"{{}} {sign} {{}}", self, other)


def reflected(sign: str) -> Callable[[Any, Any], Any]:
    return lambda self, other: apply(f"{{}} {sign} {{}}", other, self)


def equality(sign: str) -> Callable[[Any, Any], Any]:
    compare = binary(sign)
    return lambda self, other: (
        NotImplemented if other is None or isinstance(other, str) else compare(self, other)
    )


def in_place(sign: str) -> Callable[[Any, Any], Any]:
    return lambda self, other: self._updated(f"{{target}} {sign}= {{}}", other)


class Operators:
    __slots__ = ()

    def _updated(self, statement: str, other: object) -> Any:
        """Gives `{target}`, which is this value, after the statement. `{}` is the other."""
        raise NotImplementedError

    __neg__, __pos__, __invert__ = unary("-{}"), unary("+{}"), unary("~{}")
    __abs__ = unary("np.abs({})")
    __add__, __radd__ = binary("+"), reflected("+")
    __sub__, __rsub__ = binary("-"), reflected("-")
    __mul__, __rmul__ = binary("*"), reflected("*")
    __matmul__, __rmatmul__ = binary("@"), reflected("@")
    __truediv__, __rtruediv__ = binary("/"), reflected("/")
    __floordiv__, __rfloordiv__ = binary("//"), reflected("//")
    __mod__, __rmod__ = binary("%"), reflected("%")
    __pow__, __rpow__ = binary("**"), reflected("**")
    __and__, __rand__ = binary("&"), reflected("&")
    __or__, __ror__ = binary("|"), reflected("|")
    __xor__, __rxor__ = binary("^"), reflected("^")
    __lshift__, __rlshift__ = binary("<<"), reflected("<<")
    __rshift__, __rrshift__ = binary(">>"), reflected(">>")
    __lt__, __le__, __gt__, __ge__ = binary("<"), binary("<="), binary(">"), binary(">=")
    __eq__, __ne__ = equality("=="), equality("!=")
    __iadd__, __isub__, __imul__, __itruediv__ = map(in_place, "+-*/")
    __imod__, __imatmul__, __iand__, __ior__, __ixor__ = map(in_place, "%@&|^")
    __ifloordiv__, __ipow__, __ilshift__, __irshift__ = map(in_place, ("//", "**", "<<", ">>"))

    T = property(unary("{}.T"))
    real = property(unary("{}.real"))
    imag = property(unary("{}.imag"))
