"""Running sums and products."""

from collections.abc import Iterator

from ..case import Case, Into, Refusal, each
from ..data import Data, given
from ..dtypes import TYPES
from ..memory import LAYOUTS, REPEATED_COLUMNS, REPEATED_ROWS

BOTH_AXES = each("cumsum(x, 0); cumsum(x, 1)")
# Each is long enough to be cut into blocks, and the first for the blocks' totals to be cut again.
LONG = {
    "line": ((4_500_001,), "cumsum(x)"),
    "few-rows": ((3, 200_003), "cumsum(x, 1)"),
    "few-columns": ((150_001, 7), "cumsum(x, 0)"),
    "middle-axis": ((2, 1030, 520), "cumsum(x, 1)"),
}
REFUSALS = [
    Refusal("cumsum(x, 2)", ("axis",), {"x": Data("float32", (2, 3))}),
    Refusal("cumprod(x, (0, 1))", ("axis",), {"x": Data("float32", (2, 3))}),
]


def cases() -> Iterator[Case]:
    for dtype in TYPES:
        program = each("cumsum(x, 1); cumprod(x[:5], 0)")
        yield Case(dtype, program, {"x": Data(dtype, (21, 150), "small")})
    for dtype in ("float32", "complex128", "int32"):
        yield Case(
            f"long-product-{dtype}",
            "y = cumprod(x | 1 if x.dtype == int32 else 1 + x / 99)",
            {"x": Data(dtype, (777,), "unit")},
        )
    x = {"x": Data("float32", (5, 6, 37))}
    yield Case("axes", each("x.cumsum(); cumsum(x, 0); cumsum(x, -2); x.cumprod(axis=0)"), x)
    yield Case("short", each("cumsum(x[..., :3], 2); cumsum(x[:1], 0); cumsum(x[0, 0, 0])"), x)
    yield Case("empty", each("cumsum(x[:0], 0); cumprod(x[:0], 1); cumsum(x[:0])"), x)
    yield Case(
        "composed", each("cumsum(x * x, 2) / 2; cumsum(cumsum(x, 1).T, 0); cumsum(x > 0)"), x
    )
    yield Case("in-place", "x = cumsum(x, 2)", x, {"x": "x"})
    yield Case(
        "dtype",
        each("cumsum(n, dtype=int8); cumsum(n, 0, dtype=bool); cumprod(n, 1, dtype=bool)")
        + "\nwide = cumsum(n, 1, dtype=float64); paired = cumsum(n, 0, dtype=complex64)",
        {"n": Data("int16", (9, 40))},
    )
    yield Case(
        "special-values",
        each("cumsum(x); nancumsum(x); nancumprod(x); cumsum(tile(x[:1], 50))"),
        {"x": given("float64", [-0.0, -0.0, 2, float("nan"), float("inf"), 1])},
        reference=each(
            "array([-0.0, -0.0, 2, nan, nan, nan]); array([-0.0, -0.0, 2, 2, inf, inf])",
            "array([-0.0, 0, 0, 0, nan, nan]); -zeros(50)",
        ),
    )
    for name, layout in list(LAYOUTS.items())[1:]:
        laid = {"x": Data("float32", (45, 260), layout=layout)}
        yield Case(name, BOTH_AXES, laid, {"r1": Into(layout)})
    for name, layout in (("repeated-rows", REPEATED_ROWS), ("repeated-columns", REPEATED_COLUMNS)):
        yield Case(name, BOTH_AXES, {"x": Data("float64", (40, 130), layout=layout)})
    for name, (shape, expression) in LONG.items():
        dtype = "int32" if name == "line" else "float32"
        yield Case(name, f"y = {expression}", {"x": Data(dtype, shape)})
    yield Case("long-complex", "y = cumsum(x)", {"x": Data("complex64", (530_000,))})
