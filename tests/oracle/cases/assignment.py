"""Assignment to slices and through masks."""

from collections.abc import Iterator

from ..case import Case
from ..data import Data

PROGRAMS = {
    "slices": "x[1:3] = 0; x[:, -1] = 7; x[0, 0] = s; x[..., 2:5] = y[..., :3]",
    "steps": "x[::2, 1::3] = y[::2, 1::3]; x[::-1, ::-2] += y[:, ::2]; x[4:1:-2] *= 3",
    "broadcast": "x[1:] = y[0]; y[:, :2] = [[1, 2]]; x[2] = y[None, 3]; x[:, None, 0] = 1",
    "whole-and-empty": "x[:] = 2; y[3:3] = 9; n[...] = n[::-1]",
    "cast": "n[1] = x[0] * 9; n[2, 2] = 2.9; x[0] = n[3] > 0",
    "from-itself": "x[1:] = x[:-1]; x[:, :-1] -= x[:, 1:]; x[0], x[1] = y[1], y[0]",
    "masks": "x[x < 0] = 0; y[n > 3] = x[n > 3] * 2 + s; n[n[:, 0] > 0] = -1; y[y > 1] *= 3",
    "filled-in-a-loop": "z = zeros((6, 13))\nfor i in range(6):\n    z[i, i:] = x[i, i:] + i",
}
JACOBI = """
    for _ in range(3):
        u[1:-1, 1:-1] = (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) / 4
    u[0] = 1
"""


def cases() -> Iterator[Case]:
    shape = (6, 13)
    inputs = {"x": Data("float32", shape), "y": Data("float64", shape), "n": Data("int16", shape)}
    for name, program in PROGRAMS.items():
        yield Case(name, program, {**inputs, "s": 0.1})
    yield Case("jacobi-in-place", JACOBI, {"u": Data("float64", (301, 403))}, {"u": "u"})
    yield Case(
        "values-are-immutable",
        "a = x; b = a; b[0] = 1; b[1][2] = 5; c = a; c += 1",
        inputs,
        reference="a = x; b = x.copy(); b[0] = 1; b[1, 2] = 5; c = x + 1",
    )
