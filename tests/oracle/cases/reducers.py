"""Reducers that a program defines, against the built-in reductions that they equal."""

from collections.abc import Iterator

from ..case import Case, Refusal
from ..data import Data

LARGEST = """
    def _larger(a, b):
        wins = (a[0] > b[0]) | ((a[0] == b[0]) & (a[1] < b[1]))
        return where(wins, a[0], b[0]), where(wins, a[1], b[1])
    y, at = reduce(_larger, (x, arange(x.shape[1])), (-inf, 2**62), axis=1)
"""
# A program, and NumPy's form of it.
PAIRS = {
    "first-axis": ("y = reduce(lambda a, b: a + b, x, 0)", "y = sum(x, axis=0)"),
    "everything": ("y = reduce(maximum, x, -inf, axis=None)", "y = max(x)"),
    "kept": (
        "y = reduce(lambda a, b: a & b, n | 5, -1, axis=1, keepdims=True) & 5",
        "y = n[:, :1] * 0 + 5",
    ),
    "parity": ("y = reduce(logical_xor, x > 0, False, -1)", "y = sum(x > 0, axis=1) % 2 == 1"),
    "complex": ("y = reduce(add, z, 0, axis=(1,))", "y = sum(z, axis=1)"),
    "several": (LARGEST, "y = max(x, axis=1); at = argmax(x, axis=1)"),
    "empty": ("y = reduce(multiply, x[:0], 1)", "y = prod(x[:0], axis=0)"),
    "half": (
        "y = reduce(add, astype(x, float16), 0, axis=1)",
        "y = astype(sum(x, axis=1), float16)",
    ),
}


def inputs(shape: tuple[int, ...]) -> dict:
    types = {"x": "float32", "n": "int16", "z": "complex64"}
    return {name: Data(dtype, shape, "small") for name, dtype in types.items()}


def cases() -> Iterator[Case]:
    for name, (program, reference) in PAIRS.items():
        yield Case(name, program, inputs((37, 301)), reference=reference)
    program, reference = PAIRS["several"]
    yield Case("several-in-pieces", program, inputs((2, 200_003)), reference=reference)


REFUSALS = [
    Refusal(program, says, {**inputs((3, 4)), "s": 2.0})
    for program, says in {
        "reduce(x, 0)": ("needs a function first",),
        "reduce(add, x)": ("'identity' is missing",),
        "reduce(add, x, s)": ("identity must be a constant",),
        "reduce(add, x, [0, 0])": ("the identity must be a scalar",),
        "reduce(add, n, 0.5)": ("casts to the array's int16",),
        "reduce(add, x, 0, axis=2)": ("axis 2",),
        "reduce(lambda a, b: a / b, n, 1)": ("its function's result", "int16"),
        "reduce(lambda a, b: a + b * s, x, 0)": ("only its two arguments",),
        "reduce(lambda a, b: a + reduce(add, x * b, 0, None), x, 0)": ("only its two arguments",),
        "reduce(lambda a, b: a, (x, n), 0)": ("a tuple of 2",),
        "reduce(lambda a: a, x, 0)": ("at most 1 positional",),
    }.items()
]
