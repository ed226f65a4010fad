"""Reductions: every name, type and choice of axes, and sizes that are split among threads."""

from collections.abc import Iterator

import numpy as np

from ..case import Case, calls, each
from ..data import Data, given
from ..dtypes import COMPLEXES, TYPES

ADDING = "sum mean var std"
ORDERING = "max min argmax argmin"
NAN = float("nan")
INF = float("inf")
# A shape, and the axes to reduce.
SHAPES = {
    "long": ((1_000_003,), None),
    "long-rows": ((3, 200_001), 1),
    "many-rows": ((2_003, 131), 1),
    "short-rows": ((100_003, 3), 1),
    "long-columns": ((200_001, 3), 0),
    "many-columns": ((131, 2_003), 0),
    "short-columns": ((2, 100_003), 0),
    "middle": ((17, 301, 37), 1),
}


def type_cases() -> Iterator[Case]:
    for dtype in TYPES:
        names = f"{ADDING} all any" + ("" if dtype in COMPLEXES else f" {ORDERING}")
        program = each(calls(names, "x, axis=1"), "prod(x[:, :3], axis=1)")
        yield Case(dtype, program, {"x": Data(dtype, (5, 77))})
    for dtype in ("int8", "uint32", "int64", "uint64", "float32", "float64"):
        program = each(calls(f"sum all any {ORDERING}", "x, 1"))
        yield Case(f"edges-{dtype}", program, {"x": Data(dtype, (203, 4), "edges")})


def axis_cases() -> Iterator[Case]:
    x = {"x": Data("float32", (5, 6, 19), "small")}
    for axis in (None, 0, 1, -1):
        yield Case(f"axis-{axis}", each(calls(f"{ADDING} {ORDERING}", f"x, axis={axis}")), x)
    for axes in ((0, 1), (0, 2), (-1, 1), (0, 1, 2), ()):
        name = "axes-" + "-".join(map(str, axes))
        yield Case(name, each(calls("sum mean max any", f"x, axis={axes}")), x)
    program = each(
        calls(f"{ADDING} {ORDERING} all", "x, 1, keepdims=True"), "sum(x, keepdims=True)"
    )
    yield Case("keepdims", program, x)
    methods = f"{ADDING} {ORDERING} prod all any".split()
    yield Case("methods", each(*(f"x.{name}(0)" for name in methods)), x)
    yield Case("ddof", each("var(x, 2, ddof=1); std(x, axis=2, ddof=2)"), x)
    yield Case("dtype", each("sum(x, 2, dtype=float64); sum(x * 30 > 0, 2, dtype=int8)"), x)
    yield Case("trace", each("trace(x); trace(x, 1); x.trace(-1, 1, 2); trace(x[0])"), x)
    yield Case("of-one", each(calls(f"{ADDING} {ORDERING}", "x[:, :1], 1"), "sum(x[0, 0, 0])"), x)
    yield Case("of-nothing", each(calls("sum prod all any", "x[:0], 0"), "max(x[:0], 1)"), x)
    yield Case("mean-of-nothing", "r = mean(x[:0])", x, reference="r = float32(nan)")


def fused_cases() -> Iterator[Case]:
    x = {"x": Data("float64", (23, 45), "small"), "v": Data("float64", (45,), "small")}
    expressions = {
        "nested": "max(sum(x * x, 1)); sum(max(x, 0) * v); sum(x - min(x))",
        "both-axes": "x - sum(x, 0) - sum(x, 1, keepdims=True)",
        "transposed-result": "sum(x[:, :23], 1) + x[:, :23]",
        "views": "sum(roll(x, 1, 1) * x, 1); sum(pad(x, ((0, 0), (2, 3))), 1); max(x.T[::-2], 0)",
        "of-reshapes": "sum(x.reshape(15, 69), 0); argmax(x.T); sum(x.reshape(23, 5, 9), 2)",
        "of-broadcasts": "sum(broadcast_to(v, (7, 45)), 0); sum(x[:, None] * x[None], -1)",
        "then-views": "roll(sum(x, 1), 2); sum(x, 0)[::-2]; tile(max(x, 1), 2); sum(x, 1)[3]",
        "three-deep": "sum(max(x[:, None] - x[None], 2) * min(x, 1), 1)",
    }
    for name, text in expressions.items():
        yield Case(name, each(text), x)


def size_cases() -> Iterator[Case]:
    for name, (shape, axis) in SHAPES.items():
        program = each(calls("sum max argmin", f"n, {axis}"), calls("sum argmax", f"x, {axis}"))
        yield Case(name, program, {"n": Data("int32", shape), "x": Data("float32", shape)})
    for length in (1, 2, 7, 8, 9, 31, 64, 65, 1023, 4097):
        program = each(calls("sum max argmax", "x - 9, 1"))
        yield Case(f"tail-{length}", program, {"x": Data("float32", (3, length), "small")})
    yield Case("long-variance", each("var(x + 1000)"), {"x": Data("float64", (300_007,))})
    yield Case("long-complex", each("sum(z * conj(z))"), {"z": Data("complex64", (300_007,))})
    yield Case(
        "error-grows-as-log-n",
        each("sum(x); sum(x, 0); sum(x.reshape(2, -1), 1)"),
        {"x": Data("float32", (1_500_000, 2), "positive")},
    )
    yield Case(
        "late-nan",
        each(calls(ORDERING, "where((arange(300007) % 100000) == 99998, nan, x)")),
        {"x": Data("float32", (300_007,))},
    )


def narrow_cases() -> Iterator[Case]:
    """On each side of the longest row whose sum, or whose position beside a value, fits 32 bits."""
    for dtype, longest in (("uint16", 2**15), ("int16", 2**15), ("uint8", 2**23)):
        ends = np.iinfo(dtype).min, np.iinfo(dtype).max
        rows = [[ends[0]] * 2, [ends[1]] * 2, ends, ends[::-1]]
        for length in (longest, longest + 1):
            program = f"_x = where(arange({length}) < {length - 1}, e[:, :1], e[:, 1:])\n"
            program += each(calls("sum argmax argmin", "_x, 1"))
            yield Case(f"full-{dtype}-{length}", program, {"e": given(dtype, rows)})
    program = each(calls("sum argmax argmin", "x, 1"), "sum(x, 1, dtype=uint64)")
    for dtype in ("int8", "int16"):
        yield Case(f"long-{dtype}", program, {"x": Data(dtype, (3, 70_001), "edges")})


def cases() -> Iterator[Case]:
    for group in (type_cases, axis_cases, fused_cases, size_cases, narrow_cases):
        yield from group()
    rows = [[-INF, -INF, -INF], [INF, INF, INF], [1, INF, -INF], [NAN, 1, NAN], [0.0, -0.0, 0.0]]
    yield Case("infinities", each(calls(f"sum {ORDERING}", "x, 1")), {"x": given("float32", rows)})
