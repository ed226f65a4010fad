"""Random programs on fields agree with the model. Their values are whole, so nothing rounds."""

import random
from functools import partial

import numpy as np
import pytest

from ..case import Case
from .model import Field
from .running import check

SEEDS_EACH = 5
# Each takes fields of three components, a, b and c, and gives another.
FORMS = """
    {a} + {b}; {a} * {b}; {a} - 2j; {a} * t; conj({a}); imag({a}); real({a}); {a} ** 0
    ones_like({a}); zeros_like({a}) + t; {a}.astype(complex128); maximum(real({a}), imag({b}))
    where(real({a}) > 0, {b}, {c}); where(imag({a}) < 1, 1j, 2); where(parity() == 1, {a}, t)
    {a}[::-1]; roll({a}, 1); pad({a}, 1)[:3]; concatenate([{a}, {b}])[2:5]; cumsum({a})
    {a}[i % 3]; array([{a}[0], {b}[2], {c}[1]]); {a} - sum({b}); {a} @ m; m @ {a} * 1j
    outer({a}, {b})[1]; {a} + vdot({b}, {c}); {a} * coordinate({mu}); materialize({a})
    shift({a}, {mu}, {n}); shift({a}, {mu}, {n}, -1); shift({a} + 0j, {mu}, {n}, 1j)
    shift({a}, {mu}, {n}, boundary='edge'); shift({a}, {mu}, {n}, boundary='constant', fill=2)
    merge(even({a} + {b}), odd({a} - {b})); merge(shift(odd({a}), {mu}), shift(even({a}), 0, -1))
    {a} - site_max(real({b})); {a} + site_sum(real(odd({b})) * 0 + 1)
    {a} + site_min(imag({b}), keep={mu})[-1]
"""


def generate(seed):
    draw, numbers = random.Random(seed), np.random.default_rng(seed)
    grid = tuple(draw.choice([2, 4, 6]) for _ in range(draw.randint(0, 2)))
    grid += (draw.choice([2, 4, 10, 18, 32]),)
    i, f, real, imaginary = numbers.integers(-3, 4, (4, *grid, 3))
    fields = {"i": i, "f": f * 1.0, "z": real + 1j * imaginary}
    names, lines = list(fields), []
    forms = [form.strip() for line in FORMS.strip().splitlines() for form in line.split(";")]
    for step in range(draw.randint(1, 4)):
        operands = {name: draw.choice(names + names[-1:] * 2) for name in "abc"}
        value = draw.choice(forms).format(
            **operands, mu=draw.randrange(len(grid)), n=draw.choice([1, -1, 2, -3, 7])
        )
        names.append(draw.choice(["r", "_r"]) + str(step))
        lines.append(f"{names[-1]} = {value}")
    inputs = {name: Field(values, len(grid)) for name, values in fields.items()}
    plain = {"t": np.array([1.0, -2, 0]), "m": numbers.integers(-1, 2, (3, 3))}
    return Case(f"fields-{seed}", "\n".join([*lines, f"y = {names[-1]}"]), inputs | plain)


def check_seed(rig, seed):
    case = generate(seed)
    try:
        check(rig, case)
    except Exception as error:
        error.add_note(case.program)
        raise


def pytest_generate_tests(metafunc):
    first = metafunc.config.getoption("first_seed")
    seeds = range(first, first + metafunc.config.getoption("seeds") // SEEDS_EACH)
    jobs = [pytest.param(partial(check_seed, seed=seed), id=f"fields-{seed}") for seed in seeds]
    metafunc.parametrize("job", jobs)


def test_random_program(job, finish):
    finish(job)
