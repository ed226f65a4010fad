"""Random chains of slice updates and large products, whose outputs lie over their inputs."""

import random
import re
from functools import partial

from .case import Case
from .data import Data
from .memory import LAYOUTS
from .rig import Rig, Trial

SIDE = 64
# These programs have many kernels each, so one stands for this many of --seeds.
SEEDS_EACH = 12


def box(draw: random.Random, extents: tuple[int, int]) -> str:
    slices = []
    for extent in extents:
        step = draw.choice([1, 1, 2]) if 2 * extent <= SIDE else 1
        start = draw.randrange(SIDE - (extent - 1) * step)
        slices.append(f"{start}:{start + (extent - 1) * step + 1}:{step}")
    return f"[{', '.join(slices)}]"


def statement(draw: random.Random, names: list[str]) -> str:
    """A value in <> is one that NumPy must copy, since its arrays are not immutable."""
    target, a, b = (draw.choice(names) for _ in range(3))
    extents = draw.choice([(1, SIDE), (SIDE, 2), (8, 8), (32, 32)])
    to, here, there = (box(draw, extents) for _ in range(3))
    turned = draw.choice(["", ".T"])
    updates = [
        f"{target}{to} = {a}{here}",
        f"{target}{to} += {a}{here} - {b}{there}",
        f"{target}{to} = max({a}) - min({b}{here})",
        f"{target}[8:40, :32] = {a}[:32] @ {b}{turned}[:, 32:] / 64",
    ]
    others = [
        f"{target} = <{a}{turned}>",
        f"{target} = {a} - {b}{turned}",
        f"{target} = {a}{turned} @ {b}",
        f"{target} = clip({a} @ {b}{turned} + {target}, -4, 4)",
    ]
    return draw.choice(updates if draw.random() < 0.7 else others)


def chain(seed: int) -> Case:
    draw = random.Random(seed)
    names = draw.choice([["x"], ["x", "y"], ["x", "y", "_t"]])
    lines = ["_t = <x>", *(statement(draw, names) for _ in range(draw.randint(2, 10)))]
    text = "\n".join([*lines, "x = x", "y = y", "z = _t[0] + max(y)"])
    layouts = [LAYOUTS["contiguous"]] * 4 + list(LAYOUTS.values())
    inputs = {name: Data("float64", (SIDE, SIDE), "small", draw.choice(layouts)) for name in "xy"}
    into = draw.choice([{"x": "x", "y": "y"}] * 4 + [{"x": "y", "y": "x"}, {"x": "x.T"}, {}])
    program, reference = (re.sub("<(.*)>", form, text) for form in (r"\1", r"\1.copy()"))
    return Case(f"chain-{seed}", program, inputs, into, reference)


def check_chain(rig: Rig, seed: int) -> None:
    rig.check_trial(Trial(chain(seed)))


def pytest_generate_tests(metafunc):
    first = metafunc.config.getoption("first_seed")
    seeds = range(first, first + metafunc.config.getoption("seeds") // SEEDS_EACH)
    metafunc.parametrize("job", [partial(check_chain, seed=seed) for seed in seeds], ids=seeds)


def test_chain(job, finish):
    finish(job)
