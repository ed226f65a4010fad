"""Assignment to slices of arrays that are large enough to be updated in place."""

from collections.abc import Iterator

from ..case import Case, Into
from ..data import Data
from ..memory import LAYOUTS

SHAPE = (70, 90)
PROGRAMS = {
    "one": "x[10:20] = y[:10] * 2",
    "chain": "x[0] = 1; x[:, -1] = y[:, 0]; x[5:50:3, ::-7] += 2; x[3, 4] = x[3, 5] + x[0, 0]",
    "overlapping": "x[1:9] = x[:8]; x[2:10] = x[4:12] + x[:8]",
    "swap": "_t = x[0] * 1; x[0] = x[1]; x[1] = _t",
    "read-before": "before = max(x); row = x[3] + 1; x[3] = 99; after = max(x)",
    "read-between": "x[0] = 50; between = x * 2; x[0] = 60; x[1] = between[0]",
    "read-together": "_old = x * 1; x[2] = 7; change = x - _old",
    "two-ways": "z = x * 1; z[1] = 5; x[2] = 6",
    "between-is-output": "x[1] = 5; z = x * 1; x[1:3] += 1",
    "two-arrays": "x[0] = y[1]; y[1] = x[1]; x[1] = y[0] - y[1]; y[0] = x[0]",
    "computed": "x = x * 2 + y\nfor _i in range(9):\n    x[_i + 1] += x[_i]",
    "long-then-fused": "_z = x * 1\nfor _i in range(9):\n    _z[:, _i] = _i\nx = _z + y",
}


def cases() -> Iterator[Case]:
    inputs = {name: Data("float32", SHAPE) for name in "xy"}
    for name, program in PROGRAMS.items():
        yield Case(name, program, inputs, {"x": "x", "y": "y"})
    for name in ("chain", "computed"):
        yield Case(f"{name}-elsewhere", PROGRAMS[name], inputs)
    yield Case("wider-output", PROGRAMS["computed"], inputs, {"x": Into(dtype="float64")})
    for name, layout in LAYOUTS.items():
        strided = {"x": Data("complex64", SHAPE, "small", layout), "y": inputs["y"]}
        yield Case(name, "x[3:9:2, ::-4] = 1j; x[:, 0] = y[:, 1]", strided, {"x": "x"})
    for dtype in ("bool", "float16"):
        yield Case(dtype, "x[4] = y[5] / 3", {**inputs, "x": Data(dtype, SHAPE)}, {"x": "x"})
    memory = {"m": Data("int32", (71, 90)), "x": "m[1:]", "y": "m[:-1]"}
    yield Case("shifted-output", "x[5] = 3; x[6] = 4", memory, {"x": "y"})
    yield Case("shifted-reader", "x[5] = 3; z = x + y", memory, {"x": "x"})
