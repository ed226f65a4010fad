"""The array that a program sees: NumPy's operators and methods, on bounded values."""

import functools
import operator
from collections.abc import Callable, Iterator

import numpy as np

from .arguments import as_array, mapped, plain
from .bounds import Bounded, derived
from .contractions import CONTRACTIONS
from .elementwise import ELEMENTWISE, astype, power_operator
from .extras import EXTRAS
from .indexed import INDEXED, looking_up, placed_by
from .reductions import REDUCTIONS
from .views import VIEWS

OPERATORS = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "floordiv": "floor_divide",
    "mod": "remainder",
    "matmul": "matmul",
    "lshift": "left_shift",
    "rshift": "right_shift",
    "and": "bitwise_and",
    "or": "bitwise_or",
    "xor": "bitwise_xor",
}
ONE_WAY_OPERATORS = {
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
    "eq": "equal",
    "ne": "not_equal",
    "neg": "negative",
    "pos": "positive",
    "invert": "invert",
}
METHODS = """astype conj clip round ravel swapaxes squeeze repeat diagonal copy dot
    sum prod mean var std max min all any argmax argmin trace take cumsum cumprod"""


class Array(Bounded):
    __array_ufunc__ = None

    shape = property(lambda self: self.value.shape)
    ndim = property(lambda self: self.value.ndim)
    size = property(lambda self: self.value.size)
    dtype = property(lambda self: self.value.dtype)
    T = property(lambda self: self.transpose())
    real = property(lambda self: PUBLIC["real"](self))
    imag = property(lambda self: PUBLIC["imag"](self))

    def reshape(self, *shape: object) -> "Array":
        return PUBLIC["reshape"](self, shape[0] if len(shape) == 1 else shape)

    def transpose(self, *axes: object) -> "Array":
        return PUBLIC["transpose"](self, axes[0] if len(axes) == 1 else axes or None)

    def __getitem__(self, key: object) -> "Array":
        return public(looking_up(operator.getitem))(self, key)

    def __setitem__(self, key: object, item: object) -> None:
        """Replaces the whole value, so that no view of the old one changes."""
        value, radius = self.value.copy(), self.radius.copy()
        if isinstance(item, Bounded):
            item = astype(item, value.dtype)
        value[plain(key)], radius[plain(key)] = plain(item), as_array(item).radius
        vars(self).update(vars(placed_by(derived(value, radius, self, item), key)))

    def __len__(self) -> int:
        return len(self.value)

    def __iter__(self) -> Iterator["Array"]:
        return (self[row] for row in range(len(self)))

    def __bool__(self) -> bool:
        return bool(self.value)

    def __index__(self) -> int:
        return operator.index(self.value)


def public(function: Callable) -> Callable:
    """Makes a function return an Array where it would return a bare bounded value."""

    def apply(*arguments: object, **keywords: object) -> object:
        result = function(*arguments, **keywords)
        return mapped(
            lambda each: Array(**vars(each)) if isinstance(each, Bounded) else each, result
        )

    return apply


def reflected(function: Callable, self: Array, other: object) -> Array:
    return function(other, self)


def updated(function: Callable, self: Array, other: object) -> Array:
    """`+=` and the like, which keep the type and the shape."""
    result = function(self, other)
    if result.shape != self.shape:
        raise ValueError(f"cannot update shape {self.shape} with shape {result.shape}")
    if not np.can_cast(result.dtype, self.dtype, "same_kind"):
        raise TypeError(f"cannot cast {result.dtype} to {self.dtype}")
    return PUBLIC["astype"](result, self.dtype)


def add_operator(method: str, function: Callable) -> None:
    setattr(Array, f"__{method}__", function)
    for prefix, form in (("r", reflected), ("i", updated)):
        setattr(Array, f"__{prefix}{method}__", public(functools.partial(form, function)))


FUNCTIONS = EXTRAS | ELEMENTWISE | VIEWS | REDUCTIONS | CONTRACTIONS | INDEXED
PUBLIC = {name: public(function) for name, function in FUNCTIONS.items()}

for method in METHODS.split():
    setattr(Array, method, PUBLIC[method])
for method, name in ONE_WAY_OPERATORS.items():
    setattr(Array, f"__{method}__", PUBLIC[name])
for method, name in OPERATORS.items():
    add_operator(method, PUBLIC[name])
add_operator("pow", public(power_operator))
