"""The expressions that random programs are made of.

Each form takes a chooser and an operand's name and value, and returns text. The text need not be
valid: the generator keeps only what NumPy accepts.
"""

import math
import random
from collections.abc import Callable

import numpy as np

from .dtypes import TYPES
from .shim.array import Array

MOST_ELEMENTS = 400_000
EXACT = (
    "abs sign negative square floor ceil trunc sqrt rint isnan isfinite logical_not real imag conj"
)
MATH = """exp exp2 expm1 log log2 log10 log1p cbrt sin cos tan arcsin arccos arctan sinh cosh tanh
    arcsinh arccosh arctanh"""
OPERATORS = "+ + + - - - * * * / / // % & | ^ << >> < <= > >= == !="
BINARY = "maximum minimum maximum minimum copysign fmod hypot arctan2 logical_and logical_xor"
LITERALS = ("0", "1", "2", "3", "-1", "7", "0.5", "-2.5", "0.1", "True", "1j", "k", "s", "s")


class Chooser(random.Random):
    """Random choices, among them from a program's arrays."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.arrays: dict[str, Array] = {}

    def word(self, words: str) -> str:
        return self.choice(words.split())

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def array(self) -> str:
        """Mostly a recent one, so that expressions grow deep."""
        names = [name for name, x in self.arrays.items() if x.size > 1] or list(self.arrays)
        return names[-min(1 + int(self.expovariate(1)), len(names))]

    def partner(self, x: Array) -> str:
        """A number, or an array cut or folded so that it broadcasts against `x`."""
        if self.chance(0.2):
            return self.choice(LITERALS)
        name = self.choice(list(self.arrays))
        shape = self.arrays[name].shape
        may_grow = x.size * math.prod(shape) <= MOST_ELEMENTS
        if len(shape) > x.ndim and not may_grow:
            return self.choice(LITERALS)
        cuts = [
            ":"
            if own in (1, other) or (other == 1 and may_grow)
            else f":{other if own > other else 1}"
            for own, other in zip(shape[::-1], x.shape[::-1], strict=False)
        ]
        return name if set(cuts) <= {":"} else f"{name}[..., {', '.join(cuts[::-1])}]"

    def growth(self, x: Array, draw: Callable[[], object], none: object) -> list:
        """For each axis, how to enlarge it. Only one axis of a large array grows."""
        axes = self.axes(x)[: 3 if x.size < 1000 else 1]
        return [draw() if axis in axes else none for axis in range(x.ndim)]

    def axis(self, x: Array) -> int:
        return self.randrange(-x.ndim, x.ndim) if x.ndim else 0

    def axes(self, x: Array) -> tuple[int, ...]:
        return tuple(self.sample(range(x.ndim), self.randint(min(1, x.ndim), x.ndim)))

    def index(self, extent: int) -> str:
        if self.chance(0.35):
            return ":"
        if self.chance(0.2):
            return str(self.randint(-extent, max(extent - 1, 0)))
        margin = extent // 3 + 1
        start = self.choice(("", self.randint(0, margin)))
        stop = self.choice(("", -self.randint(1, margin), extent + 1))
        step = self.choice((1, 1, 1, -1, -1, 2, -2, 3))
        return f"{start}:{stop}:{step}" if step > 0 else f"{stop}:{start}:{step}"

    def key(self, x: Array) -> str:
        return ", ".join(map(self.index, x.shape)) or "..."


def unary(choose: Chooser, name: str, x: Array) -> str:
    if x.dtype.kind != "c" and choose.chance(0.15):
        return f"{choose.word('- ~ round_away sigmoid rsqrt')}({name})"
    return f"{choose.word(EXACT if choose.chance(0.6) else MATH)}({name})"


def binary(choose: Chooser, name: str, x: Array) -> str:
    a, b = choose.sample([name, choose.partner(x)], 2)
    if choose.chance(0.2):
        return f"{choose.word(BINARY)}({a}, {b})"
    return f"{name} ** 2" if choose.chance(0.05) else f"{a} {choose.word(OPERATORS)} {b}"


def selection(choose: Chooser, name: str, x: Array) -> str:
    other = choose.partner(x)
    if x.dtype.kind == "u" and other in ("-1", "k"):
        other = "2"  # NumPy wraps a negative number before 2.5, and refuses it since.
    a, b = choose.sample([name, other], 2)
    return f"where({choose.partner(x)} {choose.word('< > != >=')} {name}, {a}, {b})"


def conversion(choose: Chooser, name: str, x: Array) -> str:
    # ml_dtypes may round twice on the way to bfloat16.
    types = [each for each in TYPES if each != "bfloat16" or x.dtype == "float32"]
    return f"{name}.astype({choose.choice(types)})"


def position(choose: Chooser, name: str, x: Array) -> str:
    ramp = f"arange({x.shape[-1] if x.ndim else 1}, dtype={choose.word('int32 int64 float32')})"
    return choose.choice((f"{name} + {ramp}", f"where({ramp} % 3 == 1, {name}, 0)"))


def subscript(choose: Chooser, name: str, x: Array) -> str:
    return f"{name}[{choose.key(x)}{', None' if choose.chance(0.15) else ''}]"


def permutation(choose: Chooser, name: str, x: Array) -> str:
    a, b = choose.axis(x), choose.axis(x)
    return choose.choice(
        (
            f"{name}.T",
            f"transpose({name}, {choose.sample(range(x.ndim), x.ndim)})",
            f"moveaxis({name}, {a}, {b})",
            f"flip({name}, {choose.axes(x)})",
            f"expand_dims({name}, {a})",
        )
    )


def reshaping(choose: Chooser, name: str, x: Array) -> str:
    shape, rest = [], x.size
    for _ in range(choose.randint(0, 3) if rest else 0):
        shape.append(math.gcd(rest, choose.choice((*x.shape, 2, 3, 4, 6, 8))))
        rest //= shape[-1]
    shape.insert(choose.randint(0, len(shape)), -1)
    return f"{name}.reshape({shape})"


def rolling(choose: Chooser, name: str, x: Array) -> str:
    distance = choose.choice((1, -1, 1, -1, 2, -3, 9, 100, "k"))
    rolled = f"roll({name}, {distance}, {None if choose.chance(0.1) else choose.axis(x)})"
    return f"{rolled} - {name}" if choose.chance(0.4) else rolled


def padding(choose: Chooser, name: str, x: Array) -> str:
    widths = choose.growth(x, lambda: tuple(choose.choices((0, 1, 1, 2, 5), k=2)), (0, 0))
    modes = ("", "", ", constant_values=1", *(f", '{m}'" for m in ("edge", "wrap", "reflect")))
    return f"pad({name}, {widths}{choose.choice(modes)})"


def joining(choose: Chooser, name: str, x: Array) -> str:
    alike = [other for other, array in choose.arrays.items() if array.shape == x.shape]
    parts = ", ".join([name, *choose.choices(alike, k=choose.randint(1, 2))])
    return f"{choose.word('concatenate stack')}([{parts}], {choose.axis(x)})"


def copying(choose: Chooser, name: str, x: Array) -> str:
    times, offset = choose.choice((2, 3, 5)), choose.randint(-2, 2)
    return choose.choice(
        (
            f"tile({name}, {choose.growth(x, lambda: times, 1)})",
            f"repeat({name}, {times}, {choose.axis(x)})",
            f"broadcast_to({name}, {(times, *x.shape)})",
            f"{choose.word('tril triu')}({name}{'[:1000]' * (x.size > 1000 and x.ndim == 1)}, "
            f"{offset})",
            f"diagonal({name}, {offset}, {choose.axis(x)}, {choose.axis(x)})",
        )
    )


def reduction(choose: Chooser, name: str, x: Array) -> str:
    function = choose.word("sum sum sum max max min mean var std prod any all argmax argmin")
    axis = choose.choice((None, choose.axis(x), choose.axis(x), choose.axes(x)))
    if choose.chance(0.3):
        return f"{name} {choose.word('+ *')} {function}({name}, {axis}, keepdims=True)"
    return f"{function}({name}, {axis}, keepdims={choose.chance(0.3)})"


def contraction(choose: Chooser, name: str, x: Array) -> str:
    """With another array, or with a constant that is mostly zeros and ones."""
    other = choose.choice(list(choose.arrays))
    y, a = choose.arrays[other], choose.axis(x)
    extent = x.shape[a] if x.ndim else 0
    if 0 < extent <= 5 and np.isfinite(x.value).all() and choose.chance(0.4):
        matrix = [
            choose.choices((0, 0, 0, 1, -1, 2), k=extent) for _ in range(choose.randint(1, 4))
        ]
        return f"tensordot({name}, array({matrix}, int8), ({a}, 1))"
    # An array of zeros may be a constant, such as an empty triangle, which drops them against NaN.
    is_safe = all(p.value.any() or np.isfinite(q.value).all() for p, q in ((x, y), (y, x)))
    if is_safe and extent in y.shape and x.size * y.size <= 10 * MOST_ELEMENTS * min(extent, 8):
        return f"tensordot({name}, {other}, ({a}, {y.shape.index(extent)}))"
    if x.ndim > 1 and x.size * x.shape[-2] <= 10 * MOST_ELEMENTS and choose.chance(0.6):
        return f"{name} @ swapaxes({name}, -1, -2)"
    return f"einsum('...i,...i->...', {name}, flip({name}))"


def windows(choose: Chooser, name: str, x: Array) -> str:
    axes = choose.axes(x)[: 2 if x.size < 5000 else 1]
    sizes = tuple(choose.randint(1, 3) for _ in axes)
    if choose.chance(0.3):
        weights = f"arange(1, {math.prod(sizes) + 1}, dtype=int8).reshape({sizes})"
        return f"correlate({name}, {weights}, {axes})"
    steps = {key: choose.choice((1, 1, 1, 2)) for key in ("stride", "dilation", "inflation")}
    padding = choose.choice(("valid", "same", [(choose.randint(0, 2), 1) for _ in axes]))
    options = ", ".join(f"{key}={step}" for key, step in steps.items())
    return f"patches({name}, {sizes}, {axes}, {options}, padding={padding!r})"


def assignment(choose: Chooser, name: str, x: Array) -> str:
    """The statement after the semicolon assigns into the new value, which it calls `$`."""
    key = choose.key(x)
    item = choose.choice(("1", "k", f"flip({name})[{key}]", f"flip({name})[{key}]"))
    return f"{name}.copy(); $[{key}] {choose.word('= = += *=')} {item}"


def indices(choose: Chooser, extent: int) -> str:
    """Valid positions along an axis: a list, or a few that are made from an array's elements."""
    if choose.chance(0.25):
        return str([choose.randint(-extent, extent - 1) for _ in range(choose.choice((1, 3, 11)))])
    source = f"ravel(real({choose.choice(list(choose.arrays))}) > 0)"
    count, dtype = choose.choice((1, 2, 5, 16, 40)), choose.word("int32 int64")
    return f"(cumsum({source}[:{count}], dtype={dtype}) * 7 % {2 * extent or 1} - {extent})"


def lookup(choose: Chooser, name: str, x: Array) -> str:
    axis = choose.axis(x) % max(x.ndim, 1)
    index = indices(choose, max(x.shape[axis], 1) if x.ndim else 1)
    key = ", ".join(index if at == axis else choose.index(n) for at, n in enumerate(x.shape))
    taken = f"take(flip({name}), {index}, {axis})"
    return choose.choice(
        (
            taken,
            f"{name}[{key or '...'}]",
            f"take_along_axis({name}, argmax({name}, {axis}, keepdims=True), {axis})",
            f"scatter_add({name}, {index}, {taken}, {axis})",
            f"{name}.copy(); $[{key or '...'}] {choose.word('= +=')} flip({name})[{key or '...'}]",
        )
    )


def scan(choose: Chooser, name: str, x: Array) -> str:
    axis = None if choose.chance(0.2) else choose.axis(x)
    return f"{choose.word('cumsum cumsum cumprod')}({name}, {axis})"


def barrier(choose: Chooser, name: str, x: Array) -> str:
    return f"materialize({name})"


# Each form, and how often it is drawn.
FORMS: dict[Callable[[Chooser, str, Array], str], int] = {
    unary: 10,
    binary: 24,
    selection: 4,
    conversion: 4,
    position: 2,
    subscript: 8,
    permutation: 6,
    reshaping: 5,
    rolling: 6,
    padding: 4,
    joining: 4,
    copying: 4,
    reduction: 14,
    contraction: 5,
    windows: 4,
    assignment: 5,
    lookup: 6,
    scan: 3,
    barrier: 1,
}
