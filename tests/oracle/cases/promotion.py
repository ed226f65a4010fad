"""NumPy 2's result types: between arrays, with weak scalars, and through functions."""

from collections.abc import Iterator

from ..case import Case, Into, calls, each
from ..data import Data, given
from ..dtypes import COMPLEXES, TYPES

SHAPE = (19,)
SCALARS = {"flag": True, "k": 3, "s": 0.1, "c": 1 - 2j}


def cases() -> Iterator[Case]:
    arrays = {f"x_{dtype}": Data(dtype, SHAPE) for dtype in TYPES}
    for dtype in TYPES:
        yield Case(f"arrays-{dtype}", each(*(f"x_{dtype} + {name}" for name in arrays)), arrays)
        weak = "x + True; x * 3; 0.1 * x; x + 2j; x + flag; x * k; s * x; x + c; x * (k + 1)"
        strong = "x + float32(2); x + [1]; x * array(0.5); x + int8(3); x / 2; where(x, x, 1)"
        yield Case(f"scalars-{dtype}", each(weak, strong), {"x": Data(dtype, SHAPE), **SCALARS})
    for dtype in ("bool", "int8", "uint16", "int32", "uint64"):
        program = each(calls("sqrt exp rint", "x"), "x / x; hypot(x, x); copysign(x, -1)")
        yield Case(f"functions-{dtype}", program, {"x": Data(dtype, SHAPE, "small")})
    yield Case(
        "comparisons-are-exact",
        each("u < i; u == i; i >= u; b < 300; b == -1; b > -1000; u > -1; i < 2**63; b >= k"),
        {
            "u": Data("uint64", (203,), "edges"),
            "i": Data("int64", (203,), "edges"),
            "b": Data("uint8", (203,), "edges"),
            "k": 256,
        },
    )
    yield Case(
        "scalars-are-combined-as-doubles",
        each("x * (s / 3 + 1e-9); x * (1 / 3); x + (k // 2); x * s ** 2; x - (k > 2); x * -s"),
        {"x": Data("float32", SHAPE), **SCALARS},
    )
    yield Case(
        "rank-0-arrays-are-strong",
        each("x * d; x + n; n + 1; d * 2"),
        {"x": Data("float32", SHAPE), "d": given("float64", 0.1), "n": given("int16", 7)},
    )
    yield Case(
        "updates-keep-the-type",
        "x += d; n *= m; n //= 3; z -= x",
        {
            "x": Data("float32", SHAPE),
            "d": Data("float64", SHAPE),
            "n": Data("int8", SHAPE),
            "m": Data("int64", SHAPE),
            "z": Data(COMPLEXES[0], SHAPE),
        },
    )
    outputs = {"a": "float32", "b": "complex64", "c": "int8", "d": "float16", "f": "uint8"}
    yield Case(
        "outputs-are-cast",
        "a = x * 3; b = x + 1; c = n * 9; d = n + 1; f = x > 0",
        {"x": Data("float64", SHAPE), "n": Data("int64", SHAPE)},
        into={name: Into(dtype=dtype) for name, dtype in outputs.items()},
    )
