"""The oracle itself: it covers the language, and it notices what it is meant to notice."""

import re

import numpy as np
import pytest

from .case import Case
from .cases import CASES
from .cases.refusals import INPUTS, MISTAKES
from .compare import mismatch
from .data import Data, place_inputs
from .memory import LAYOUTS, Memory
from .rig import Trial
from .shim import Interpreter
from .shim.array import ONE_WAY_OPERATORS, OPERATORS, PUBLIC
from .shim.extras import philox


def bounds_of(expression, values="normal"):
    return Trial(Case("", f"y = {expression}", {"x": Data("float32", (50,), values)})).expected["y"]


def test_the_table_calls_every_function():
    called = {name for case in CASES.values() for name in re.findall(r"(\w+)\(", case.program)}
    assert set(PUBLIC) - called - {*OPERATORS.values(), *ONE_WAY_OPERATORS.values()} == set()


@pytest.mark.parametrize("program", MISTAKES)
def test_numpy_refuses_each_mistake(program):
    interpreter = Interpreter()
    interpreter.bind(place_inputs(INPUTS, Memory()))
    with pytest.raises((ValueError, TypeError, LookupError, ArithmeticError, AttributeError)):
        interpreter.run(program)


@pytest.mark.parametrize(
    ("expression", "values", "allowed", "refused"),
    [
        ("sqrt(x) * x / 3 - 1", "positive", 0, 1),
        ("sum(x + 9)", "small", 0, 1),
        ("exp(x)", "normal", 2, 4),
        ("exp(x) * 3", "normal", 1, 8),
        ("sum(x)", "positive", 16, 100),
        ("cumsum(x)[-1]", "positive", 16, 100),
    ],
)
def test_bounds_are_tight(expression, values, allowed, refused):
    expected = bounds_of(expression, values)

    def moved(steps):
        return np.asarray(expected.value.view(np.int32) + steps).view(np.float32)

    assert mismatch(moved(allowed), expected) is None
    assert mismatch(moved(refused), expected) is not None


def test_a_long_running_sum_may_drift_as_numpy_does_and_little_more():
    trial = Trial(Case("", "y = cumsum(x, 0)", {"x": Data("float64", (20000, 9), "positive")}))
    expected = trial.expected["y"]
    assert mismatch(np.cumsum(trial.inputs["x"], 0), expected) is None
    assert np.all(expected.radius < 400 * np.spacing(expected.value))


def test_signed_zeros_and_nans_are_told_apart():
    expected = bounds_of("abs(x) * 0")
    assert mismatch(-expected.value, expected) is not None
    assert mismatch(expected.value * np.nan, bounds_of("exp(x)")) is not None


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_guard_zones_show_a_stray_write(layout):
    memory = Memory()
    array = memory.allocate(np.dtype("int16"), (3, 4), layout)
    snapshot = memory.snapshot()
    np.lib.stride_tricks.as_strided(array, (3, 5), array.strides)[2, 4] = 0
    assert not memory.matches(snapshot)


def test_philox_gives_its_published_answer():
    assert philox(0, 0, 0) == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]
