"""Random programs agree with NumPy. A failure prints a small case that can join the table."""

from functools import partial

import pytest

from .binding import WeftError
from .generator import generate
from .rig import Disagreement, Trial
from .shrink import shrink


def pytest_generate_tests(metafunc):
    first = metafunc.config.getoption("first_seed")
    seeds = range(first, first + metafunc.config.getoption("seeds"))
    jobs = [pytest.param(partial(check_seed, seed=seed), id=f"seed-{seed}") for seed in seeds]
    metafunc.parametrize("job", jobs)


def failure_of(rig, case):
    try:
        rig.check_trial(Trial(case))
    except (Disagreement, WeftError) as error:
        return str(error)
    return None


def check_seed(rig, seed):
    case = generate(seed)
    if failure := failure_of(rig, case):
        small = shrink(case, partial(failure_of, rig))
        pytest.fail(
            f"{failure_of(rig, small) or failure}\n\n{small.program}\n\n{small!r}\n\n"
            f"To run it again: --first-seed {seed} --seeds 1",
            pytrace=False,
        )


def test_random_program(job, finish):
    finish(job)
