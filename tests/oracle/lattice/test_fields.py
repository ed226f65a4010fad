"""Every lattice case holds on the device, and sums over sites are exact."""

import math
from functools import partial

import numpy as np
import pytest

from ..binding import ERROR_INPUT, WeftError
from ..case import each
from .cases import CASES, REFUSALS, REFUSED_INPUTS, case
from .model import Field
from .running import check, random_field, run


@pytest.mark.parametrize("job", [pytest.param(partial(check, case=c), id=c.name) for c in CASES])
def test_case(job, finish):
    finish(job)


@pytest.mark.parametrize("program", REFUSALS)
def test_refusal(program, rig):
    with pytest.raises(WeftError) as refusal:
        run(rig.context, case(program, f"r = {program}", REFUSED_INPUTS), rig.can_run)
    assert refusal.value.status == ERROR_INPUT
    assert all(words in str(refusal.value) for words in REFUSALS[program]), refusal.value


def test_an_update_and_its_norm_share_a_pass(rig):
    inputs = {
        name: random_field("16x16x16x16", 4, 3, dtype="complex128", seed=name) for name in "xprq"
    }
    program = "x = x + a * p\nr = r - a * q\nnorm = site_sum(vdot(r, r).real)"
    update = case("update", program, inputs | {"a": 0.5}, into={"x": "x", "r": "r"})
    outcome = run(rig.context, update, rig.can_run)
    size = inputs["x"].values.nbytes
    assert outcome.explained["temporary_bytes"] < size / 100
    assert sum(step["bytes"] for step in outcome.explained["steps"]) < 6.1 * size
    if rig.can_run:
        r = inputs["r"].values - 0.5 * inputs["q"].values
        np.testing.assert_array_equal(outcome.outputs["r"].values, r)
        assert outcome.outputs["norm"].values == pytest.approx(np.vdot(r, r).real, rel=1e-13)


def test_random_fields_are_the_arrays_in_natural_order(results):
    got = results(
        each(
            "random_normal(1, 2, 3, like=f); random_normal(1, 2, (6, 4, 3))",
            "random_uniform(1, 2, like=odd(f)); odd(as_field(random_uniform(1, 2, (6, 4)), 2))",
        ),
        f=random_field("4x6"),
    )
    np.testing.assert_array_equal(got["r0"], got["r1"])
    np.testing.assert_array_equal(got["r2"], got["r3"])
    assert got["r2"].shape == (6, 2)


def sums():
    """Lists of terms whose sum needs at most 84 bits below the largest."""
    generator = np.random.default_rng(0)
    normal = generator.standard_normal(30_000)
    tiny, huge = 5e-324, 1.7e308
    yield from (normal * 2.0**power for power in range(-1040, 1000, 97))
    yield normal * 2.0 ** generator.integers(-10, 10, normal.size)
    yield [*normal, *-normal, 2.0**-60]
    yield from ([1e16, 1, -1e16], [1, 2.0**-53, 2.0**-80], [-1, 2.0**-54, 2.0**-80], [-0.0])
    yield from ([tiny, 3 * tiny, -tiny], [2.0**-1022, -tiny], [huge, -huge / 2], [0.1] * 60_000)


@pytest.fixture
def total(results):
    """The site_sum of some terms, scattered over a lattice that takes several tasks."""

    def compute(terms, seed=0, grid=(300, 257)):
        values = np.zeros(math.prod(grid))
        values[np.random.default_rng(seed).permutation(values.size)[: len(terms)]] = terms
        return results("s = site_sum(f)", f=Field(values.reshape(grid), len(grid)))["s"]

    return compute


def test_a_site_sum_is_correctly_rounded(total):
    for terms in sums():
        assert float(total(terms)).hex() == (math.fsum(terms) + 0.0).hex()


def test_a_site_sum_overflows_only_in_its_result(total):
    assert total([1.7e308, 1.7e308, -1.7e308]) == 1.7e308
    assert total([-1.7e308, -1.7e308]) == -math.inf
    assert total([1, math.inf]) == math.inf
    assert math.isnan(total([math.inf, -math.inf]))
    assert math.isnan(total([math.inf, math.nan]))


def test_a_site_sum_ignores_order_and_shape(total):
    """What is left once the large terms cancel shows every bit that was dropped."""
    generator = np.random.default_rng(1)
    large = generator.standard_normal(1000) * 2.0 ** generator.integers(0, 70, 1000)
    terms = [*large, *-large, *generator.standard_normal(20_000)]
    found = {float(total(terms, seed, grid)) for seed in (0, 1) for grid in ((300, 257), (22_000,))}
    assert len(found) == 1
    assert found.pop() == pytest.approx(math.fsum(terms), abs=20_000 * 2.0 ** (72 - 84))
