"""Faults that users have met in other libraries, each with its right answer written out."""

from collections.abc import Iterator

from ..case import Case
from ..data import Data, given
from ..memory import LAYOUTS

NAN = float("nan")
NEIGHBOURS = "x[1:] = x[1:] + x[:-1]"
DIFFUSION = """
    for _ in range(30):
        u = (roll(u, 1) + roll(u, -1)) / 2
    y = u
"""


def answer(name: str, program: str, reference: str, into: dict | None = None, **inputs) -> Case:
    return Case(name, program, inputs, into or {}, reference)


def value_cases() -> Iterator[Case]:
    yield answer(
        "empty-sums",
        "a = sum(zeros((0, 3)), axis=0); b = sum(zeros((0, 3)), axis=1)",
        "a = [0.0, 0.0, 0.0]; b = zeros(0)",
    )
    yield answer(
        "nan-wins",
        "a = max(x); b = argmax(x); c = argmin(x)",
        "a = nan; b = 1; c = 1",
        x=given("float64", [2, NAN, 7, NAN]),
    )
    yield answer(
        "steep-softmax",
        "_e = exp(x * s - max(x * s)); y = _e / sum(_e)",
        "y = float32([0, 0, 1])",
        x=given("float32", [1, 2, 3]),
        s=3e10,
    )
    yield answer(
        "constants-keep-their-bits",
        "a = x * (1 / 3); b = where(x > 0, 5, nan)",
        "a = float32([0xAAAAAB / 2**25]); b = [5.0]",
        x=given("float32", [1]),
    )
    yield answer(
        "tanh-saturates",
        "y = tanh(x)",
        "y = float32([1, -1, 1])",
        x=given("float32", [50, -50, 1e4]),
    )
    yield answer(
        "sinh-near-overflow",
        "y = sinh(x)",
        "y = full(17, 2.2448064e38, float32)",
        x=given("float32", [89] * 17),
    )
    yield answer("huge-angle", "y = sin(x)", "y = -0.8522008497671888", x=given("float64", 1e22))
    yield answer(
        "ties",
        "a = rint(x); b = round_away(x)",
        "a = [0, 2, 2, -0.0]; b = [1.0, 2, 3, -1]",
        x=given("float64", [0.5, 1.5, 2.5, -0.5]),
    )
    yield answer(
        "division-never-traps",
        "a = x // y; b = x % y",
        "a = int32([-2**31, 0, -3]); b = int32([0, 0, 2])",
        x=given("int32", [-(2**31), 7, -7]),
        y=given("int32", [-1, 0, 3]),
    )
    yield answer("nan-times-zero", "y = x * 0", "y = [0, nan]", x=given("float64", [1, NAN]))


def cases() -> Iterator[Case]:
    yield from value_cases()
    five = given("int64", [1, 2, 3, 4, 5])
    yield answer("reversed-in-place", "x = x[::-1]", "x = [5, 4, 3, 2, 1]", {"x": "x"}, x=five)
    yield answer("neighbours-in-place", NEIGHBOURS, "x = [1, 3, 5, 7, 9]", {"x": "x"}, x=five)
    matrix = given("float64", [[1, 2], [3, 4]])
    yield answer("squared-in-place", "A = A @ A", "A = [[7.0, 10], [15, 22]]", {"A": "A"}, A=matrix)
    many = {"x": Data("int64", (100_000,))}
    yield Case("many-reversed-in-place", "x = x[::-1]", many, {"x": "x"})
    yield Case("many-neighbours-in-place", NEIGHBOURS, many, {"x": "x"})
    yield Case("many-neighbours-into-a-view", "y = x[1:] + x[:-1]", many, {"y": "x[1:]"})
    yield answer(
        "nested-stencils", DIFFUSION, "y = [0.5, 0, 0.5, 0]", u=given("float64", [1, 0, 0, 0])
    )
    yield Case("nested-stencils-on-many-points", DIFFUSION, {"u": Data("float64", (1001,))})
    arrays = {f"x{i}": Data("float32", (5,), layout=LAYOUTS["stepped"]) for i in range(1000)}
    yield Case("a-thousand-inputs", "y = " + " + ".join(arrays), arrays)
