"""Counts past 32 bits, and past what float32 can count. The answers are known without NumPy."""

import numpy as np
import pytest


def result_of(rig, program, x, dtype, shape=()):
    inputs, outputs = {"x": x}, {"y": np.zeros(shape, dtype)}
    with rig.context.plan(program, inputs, outputs) as plan:
        if not rig.can_run:
            assert plan.explain(inputs, outputs)["kernels"] > 0
            pytest.skip("compiled, but a target cannot run it")
        plan.run(inputs, outputs)
    return outputs["y"].tolist()


def test_sum_of_more_than_2_to_the_32_elements(rig):
    ones = np.broadcast_to(np.int64(1), (65537, 65537))
    assert result_of(rig, "y = sum(x)", ones, np.int64) == 4295098369


def test_argmax_past_2_to_the_31(rig):
    # Pages that are only read take no memory.
    flags = np.zeros(2**31 + 8, np.uint8)
    flags[-1] = 1
    assert result_of(rig, "y = argmax(x)", flags, np.int64) == 2147483655


def test_mean_down_a_long_column(rig):
    ones = np.ones((2**25, 2), np.float32)
    assert result_of(rig, "y = mean(x, axis=0)", ones, np.float32, (2,)) == [1, 1]
