"""Strides, alignment and tails, and outputs that share memory with inputs."""

from collections.abc import Iterator

from ..case import Case, Into, each
from ..data import Data
from ..memory import LAYOUTS, REPEATED_COLUMNS, REPEATED_ROWS, Layout

SIZES = {"small": (7, 19), "threaded": (515, 523)}
# A program, its inputs beside `m`, and where its outputs go.
OVERLAPS = {
    "same": ("y = m * 2 + 1", {}, {"y": "m"}),
    "same-name": ("m = m * m", {}, {"m": "m"}),
    "forward": ("y = a + 1", {"a": "m[:-1]"}, {"y": "m[1:]"}),
    "backward": ("y = a + 1", {"a": "m[:, 1:]"}, {"y": "m[:, :-1]"}),
    "mirrored": ("y = m + 1", {}, {"y": "m[::-1, ::-1]"}),
    "transposed": ("y = m.T", {}, {"y": "m"}),
    "interleaved": ("y = a * 3", {"a": "m[:, :-1:2]"}, {"y": "m[:, 1::2]"}),
    "stencil": ("m = roll(m, 1, 0) + roll(m, -1, 1) - m", {}, {"m": "m"}),
    "broadcast-row": ("m = m - m[0]", {}, {"m": "m"}),
    "reduced-into-a-row": ("y = sum(m, 1)", {}, {"y": "m[0]"}),
    "centered": ("m = m - max(m, 0) - min(m)", {}, {"m": "m"}),
    "swapped": ("a, b = b, a", {"a": "m[:3]", "b": "m[3:6]"}, {"a": "a", "b": "b"}),
    "read-by-a-later-output": ("m, y = m + 1, sum(m, 0)", {}, {"m": "m"}),
    "another-type": ("y = m > 0", {}, {"y": "m.view('bool')[:, : len(m)]"}),
}


def stride_cases() -> Iterator[Case]:
    program = "a = x * y + 1; b = sum(x * y, 0); c = argmax(x, 1); d = sum(x)"
    every = {**LAYOUTS, "repeated-rows": REPEATED_ROWS, "repeated-columns": REPEATED_COLUMNS}
    for size, shape in SIZES.items():
        for name, layout in every.items():
            inputs = {"x": Data("float32", shape, layout=layout), "y": Data("float32", shape)}
            yield Case(f"input-{name}-{size}", program, inputs)
        for name, layout in LAYOUTS.items():
            inputs = {"x": Data("float64", shape, layout=layout), "y": Data("int8", shape)}
            yield Case(f"output-{name}-{size}", program, inputs, dict.fromkeys("abc", Into(layout)))
    for dtype in ("bool", "uint8", "float16", "int64", "complex64"):
        for name in ("reversed", "stepped"):
            inputs = {"x": Data(dtype, (5, 67), layout=LAYOUTS[name])}
            into = {"b": Into(LAYOUTS[name])}
            yield Case(f"{dtype}-{name}", "a = x; b = x[::-1]", inputs, into)
    inputs = {"x": Data("float32", (33, 34, 35), layout=Layout((1, 2, 0), (1, -1, 1), gap=1))}
    yield Case("permuted", "y = x + 1", inputs, {"y": Into(Layout((2, 0, 1)))})
    yield Case(
        "any-byte-is-true",
        each("x + 0; ~x; x == True; x & (m > 0); sum(x)"),
        {"m": Data("uint8", (99,), "small"), "x": "m.view('bool')"},
        reference="x = m != 0\n" + each("x + 0; ~x; x; x; sum(x)"),
    )


def size_cases() -> Iterator[Case]:
    for length in (0, 1, 3, 15, 16, 17, 63, 257):
        inputs = {"x": Data("float32", (length,)), "n": Data("uint8", (length,))}
        yield Case(f"tail-{length}", each("x * n; n + 1; astype(x, float64); x > n"), inputs)
    for offset in (0, 1):
        inputs = {"x": Data("float32", (5_000_011,), layout=Layout(offset=3 * offset))}
        into = {"y": Into(Layout(offset=offset))}
        yield Case(f"beyond-the-caches-{offset}", "y = x + 1", inputs, into)
    for shape in ((70_000, 1, 2), (2, 70_000, 1), (1, 1, 1), ()):
        name = "shape-" + "x".join(map(str, shape))
        yield Case(name, each("x + 1; x.T * 2"), {"x": Data("float32", shape)})


def cases() -> Iterator[Case]:
    yield from stride_cases()
    yield from size_cases()
    for size, (side, _) in SIZES.items():
        for name, (program, views, into) in OVERLAPS.items():
            inputs = {"m": Data("float32", (side, side), "small"), **views}
            yield Case(f"overlap-{name}-{size}", program, inputs, into)
