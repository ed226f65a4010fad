"""Programs whose shapes lead the compiler down its rarer paths. Integers keep their sums exact."""

import itertools
from collections.abc import Iterator

import numpy as np

from ..case import Case, Into, each
from ..data import Data, given
from ..memory import Layout


def small(*shape: int, dtype: str = "int32") -> Data:
    return Data(dtype, shape, "small")


def many_pieces() -> Iterator[Case]:
    yield Case(
        "300-pieces",
        "y = concatenate([x[_k] * _k for _k in range(300)])",
        {"x": small(300, 16)},
        most_kernels=1,
    )
    rows = "[x[_k] + x[29 - _k] for _k in range(30)]"
    programs = {
        "transposed": f"y = stack({rows}, axis=1).T[::-1]",
        "ragged": "y = concatenate([x[_k, : _k % 3] for _k in range(30)] * 2) + 1",
        "folded": "y = sum(stack([sum(x[_k]) for _k in range(30)]) * x.T, axis=1)",
        "updated": f"y = stack({rows}); before = y[3] * 2; y[3] = 0; y[4] = y[5]",
    }
    for name, program in programs.items():
        yield Case(f"pieces-{name}", program, {"x": small(30, 160, dtype="complex64")})
    folds = "\n".join(["y = argmax(x)", *(f"r{k} = sum(x ^ {k})" for k in range(31))])
    yield Case("pieces-of-many-folds", folds, {"x": Data("int32", (300_000,))}, most_kernels=2)
    yield Case("pieces-in-place", f"x = stack({rows})", {"x": small(30, 160)}, {"x": "x"})


def cut_folds() -> Iterator[Case]:
    yield Case(
        "pieces-of-short-axes",
        "y = sum(x[:, :3, :3, :3, :3, :3, :3, :3, :3, :3])",
        {"x": small(9, *[4] * 9, dtype="int8")},
    )
    yield Case(
        "pieces-shorter-than-a-team",
        "v = v * 2; y = sum(v * max(m, 1))",
        {"v": small(600), "m": small(600, 2048, dtype="int8")},
        {"v": "v"},
    )
    for name, shape in {"exchange": (5001, 16), "barrier": (601, 2048)}.items():
        yield Case(f"uneven-pieces-around-{name}", "y = sum(max(m, 1))", {"m": small(*shape)})


def interleaved() -> Iterator[Case]:
    columns = "a = x[:, 1] - x[:, -1]; b = max(x, axis=1); c = x.ravel()[3::4]; d = x[1:, 2]"
    for dtype, width in ("uint8", 4), ("int16", 8), ("int32", 4), ("int32", 16), ("int64", 8):
        yield Case(f"unzipped-{dtype}-{width}", columns, {"x": small(192, width, dtype=dtype)})
    for dtype in "complex64", "complex128":
        yield Case(
            f"gathered-rows-{dtype}",
            "a = x[[4, 0, 4, 2]]; b = x.imag[i % 5]",
            {"x": small(5, 48, dtype=dtype), "i": small(9)},
        )
    for dtype in "int8", "uint8":
        quotients = [f"r{k} = x // {k}; s{k} = x % {k}; t{k} = fmod(x, {k})" for k in (3, 64, 127)]
        yield Case(
            f"bytes-divided-{dtype}",
            "x = concatenate([x, x + 1]); " + "; ".join(quotients),
            {"x": given(dtype, np.arange(256).astype(dtype).tolist())},
        )


def joined_instructions() -> Iterator[Case]:
    """Compilers join an integer operation with the next, and must still wrap between the two."""
    inner = ["-{a}", "abs({a})", "~{a}", "{a} + {b}", "{a} - {b}", "{a} * {b}", "{a} // {b}"]
    inner += ["{a} + 1", "~{a} + 1", "{a} * 127", "{a} << 3", "{a} >> 3", "sign({a})"]
    inner += ["(-{a}.astype(int64)).astype({dtype})", "fmod({a}, 7)", "{a} // ~{dtype}(1)"]
    outer = ["maximum(maximum({}, {c}), {d})", "minimum({d}, minimum({c}, {}))", "{} < {c}"]
    outer += ["maximum({}, {c})", "{}.astype(int64)", "{}.astype(float32) > 0", "{} >> 1"]
    for dtype in "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64":
        lines = []
        for k, (first, second) in enumerate(itertools.product(inner, outer)):
            rows = {name: f"x[{k}, {row}]" for row, name in enumerate("abcd")}
            value = second.format(f"({first.format(**rows, dtype=dtype)})", **rows)
            lines.append(f"({value}).astype(int64)")
        inputs = {"x": Data(dtype, (len(lines), 4, 256), "edges")}
        yield Case(f"joined-{dtype}", f"y = stack([{', '.join(lines)}])", inputs)
    for dtype in "int16", "int32":
        folds = "y = max(abs(a), axis=1); z = min(-a, axis=1); w = max(-a[:, :3], axis=1)"
        yield Case(f"joined-in-folds-{dtype}", folds, {"a": Data(dtype, (40, 1024), "bits")})
    casts = [f"x.astype({sign}int{bits})" for sign in ("", "u") for bits in (16, 32, 64)]
    yield Case("joined-narrowings", each(*casts), {"x": Data("int64", (1024,), "bits")})
    yield Case(
        "joined-over-short-rows",
        "_t = abs(a); y = maximum(_t.reshape(3, 4, -1), _t[:, :4, :1]); z = max(_t, axis=2)",
        {"a": Data("int16", (3, 16, 3))},
    )


def cases() -> Iterator[Case]:
    yield from joined_instructions()
    yield from interleaved()
    yield from cut_folds()
    yield from many_pieces()
    yield Case(
        "second-store-in-place",
        "_s = max(w, 1, keepdims=True) + sum(x, 1, keepdims=True); z = u + _s; x = x + _s",
        {"x": small(8, 100), "u": small(8, 100), "w": small(8, 1024)},
        {"x": "x"},
    )
    yield Case(
        "one-element-at-a-time",
        "y = x * 1\nfor _k in range(1, 30):\n    y[_k] += y[_k - 1]",
        {"x": small(30)},
        most_kernels=3,
    )
    yield Case(
        "zero-signs-whatever-the-lanes",
        "y = einsum('ij,ij->i', concatenate([-a, a]), b)",
        {"a": small(53, 3, dtype="float32"), "b": small(106, 3, dtype="float32")},
    )
    yield Case(
        "arrays-in-the-frame",
        "y = tensordot(minimum(a, a).astype(complex64), a, (0, 0)) ** 2",
        {"a": Data("complex128", (9, 6), "small", Layout(steps=(-1, -1)))},
        {"y": Into(Layout(steps=(-3, -1), offset=3))},
    )
    for function, length in ("exp", 3), ("log", 7):
        rows = {name: Data("bfloat16", (length,), "positive") for name in "ab"}
        yield Case(f"rare-paths-in-tails-{length}", f"y = {function}(stack([a, b]))", rows)
    yield Case("over-an-unread-input", "x = u + 1", {"x": small(9), "u": small(9)}, {"x": "x"})
