"""Indices that a run finds out of range, and the order of cumsum() and scatter_add()."""

import numpy as np
import pytest

from .binding import ERROR_INPUT, WeftError
from .data import Data, place_inputs
from .memory import Memory
from .rig import Rig

TARGET = {"x": Data("float32", (40, 24)), "w": Data("float32", (300, 24))}
# Each program's output, and the axis that it indexes.
PROGRAMS = {
    "y = x[i]": ((300, 24), 0),
    "y = x[:, i]": ((40, 300), 1),
    "y = x[i % 40, i]": ((300,), 1),
    "y = take_along_axis(x, i[None], 1).sum(1)": ((40,), 1),
    "y = scatter_add(x, i, w)": ((40, 24), 0),
    "y = x; y[i] = w": ((40, 24), 0),
    "y = x; y[3, i] = 1": ((40, 24), 1),
}


@pytest.fixture
def running(rig: Rig) -> Rig:
    if not rig.can_run:
        pytest.skip("a target cannot run")
    return rig


@pytest.mark.parametrize("dtype", ["int32", "int64"])
@pytest.mark.parametrize("program", PROGRAMS)
def test_an_index_out_of_range_fails_and_touches_nothing_else(program, dtype, running):
    shape, axis = PROGRAMS[program]
    memory, extent = Memory(), (40, 24)[axis]
    inputs = place_inputs({**TARGET, "i": Data(dtype, (300,), "small")}, memory)
    outputs = place_inputs({"y": Data("float32", shape)}, memory)
    with running.context.plan(program, inputs, outputs) as plan:
        for bad in (extent, -extent - 1, 2**30 + 1, np.iinfo(dtype).max, np.iinfo(dtype).min):
            inputs["i"][297] = bad
            snapshot, before = memory.snapshot(), outputs["y"].copy()
            with pytest.raises(WeftError) as failure:
                plan.run(inputs, outputs)
            named = f"index {bad} is" if abs(bad) < 2**39 else "an index is far"
            assert str(failure.value) == f"{named} out of range for axis {axis} of shape (40, 24)"
            assert failure.value.status == ERROR_INPUT
            assert np.abs(outputs["y"]).max() < 1e4, "a guard zone was read"
            outputs["y"][...] = before
            assert memory.matches(snapshot)
        inputs["i"][297] = -extent
        plan.run(inputs, outputs)


def test_a_bad_index_changes_no_element_in_place(running):
    x, i = np.zeros(9), np.array([2, 9, -10, 4])
    with (
        running.context.plan("x[i] = 1", {"x": x, "i": i}, {"x": x}) as plan,
        pytest.raises(WeftError, match="out of range"),
    ):
        plan.run({"x": x, "i": i}, {"x": x})
    assert x.nonzero()[0].tolist() == [2, 4]


def test_the_first_failure_in_the_program_is_reported(running):
    inputs = {"a": np.zeros(3), "b": np.zeros(5), "i": np.array([4]), "j": np.array([-6])}
    outputs = {"y": np.zeros(1)}
    with (
        running.context.plan("b[i]; unused = a[i]; y = b[j]", inputs, outputs) as plan,
        pytest.raises(WeftError, match=r"index 4 is out of range for axis 0 of shape \(3,\)"),
    ):
        plan.run(inputs, outputs)


def test_cumsum_down_columns_on_a_cpu_has_the_bits_of_numpy(running, pytestconfig):
    if not pytestconfig.getoption("device").startswith("cpu"):
        pytest.skip("only a CPU takes so few columns in order")
    inputs = place_inputs({"x": Data("float64", (20000, 9), "positive")}, Memory())
    outputs = {"y": np.empty((20000, 9))}
    with running.context.plan("y = cumsum(x, 0)", inputs, outputs) as plan:
        plan.run(inputs, outputs)
    assert outputs["y"].tobytes() == np.cumsum(inputs["x"], 0).tobytes()


def test_scatter_add_on_a_cpu_has_the_bits_of_add_at(running, pytestconfig):
    if not pytestconfig.getoption("device").startswith("cpu"):
        pytest.skip("only a CPU adds in index order")
    inputs = place_inputs({**TARGET, "i": Data("int64", (300,), "small")}, Memory())
    expected, outputs = inputs["x"].copy(), {"y": np.empty((40, 24), np.float32)}
    np.add.at(expected, inputs["i"], inputs["w"])
    with running.context.plan("y = scatter_add(x, i, w)", inputs, outputs) as plan:
        plan.run(inputs, outputs)
    assert outputs["y"].tobytes() == expected.tobytes()
