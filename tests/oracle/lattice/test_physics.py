"""The Wilson operator has the properties that physics gives it."""

import numpy as np
import pytest

from .cases import PLAQUETTE, case
from .model import Field, evaluate, gamma
from .running import check, random_field, run, special_unitary

EXTENTS, MASS = "4x2x3x6", 0.2

# Antiperiodic in time.
HOP = """
_phase = [1, 1, 1, -1]
_hop = sum((eye(4) - gamma(mu)) @ shift(psi, mu, phase=_phase[mu]) @ U[mu].T
           + shift((eye(4) + gamma(mu)) @ psi @ conj(U[mu]), mu, -1, phase=_phase[mu])
           for mu in range(4))
"""
WILSON = HOP + "out = (4 + m) * psi - 0.5 * _hop"

LINKS = special_unitary(EXTENTS, 4)
PSI, CHI = (random_field(EXTENTS, 4, 3, dtype="complex128", seed=seed) for seed in "ab")


@pytest.fixture
def wilson(results):
    return lambda links, psi: results(WILSON, U=links, psi=Field(psi, 4), m=MASS)["out"]


def test_the_operator_is_one_kernel_and_agrees_with_numpy(rig):
    inputs = {"U": LINKS, "psi": PSI, "m": MASS}
    outcome = check(rig, case("wilson", WILSON, inputs, most_kernels=1))
    assert outcome.explained["temporary_bytes"] == 0


def test_the_hopping_term_takes_the_textbook_flops(rig):
    program = HOP.replace("-1]", "1]") + "hop = _hop"
    outcome = run(rig.context, case("hop", program, {"U": LINKS, "psi": PSI}), can_run=False)
    (step,) = outcome.explained["steps"]
    assert step["flops"] / np.prod(LINKS.grid) == pytest.approx(1320, rel=0.05)


def test_free_plane_waves_have_the_known_eigenvalues(wilson):
    free = Field(np.broadcast_to(np.eye(3, dtype=complex), LINKS.values.shape), 4)
    for numbers in ([0, 0, 0, 0.5], [1, 0, 2, 1.5], [3, 1, 1, -2.5]):
        momentum = 2 * np.pi * np.array(numbers) / LINKS.grid[::-1]
        wave = np.exp(1j * np.tensordot(momentum[::-1], np.indices(LINKS.grid), 1))
        signs, spinors = np.linalg.eigh(sum(np.sin(p) * gamma(mu) for mu, p in enumerate(momentum)))
        assert abs(signs) == pytest.approx(np.linalg.norm(np.sin(momentum)))
        for sign, spinor in zip(signs, spinors.T, strict=True):
            psi = np.multiply.outer(wave, np.outer(spinor, [1, 2j, 3]))
            eigenvalue = MASS + (1 - np.cos(momentum)).sum() + 1j * sign
            np.testing.assert_allclose(wilson(free, psi), eigenvalue * psi, atol=1e-12)


def test_the_operator_is_gamma5_hermitian(wilson):
    left = np.vdot(CHI.values, gamma(5) @ wilson(LINKS, PSI.values))
    right = np.vdot(gamma(5) @ wilson(LINKS, CHI.values), PSI.values)
    assert left == pytest.approx(right, rel=1e-12)


def rotated(links, psi, extents):
    program = "V = stack([g @ U[mu] @ adj(shift(g, mu)) for mu in range(4)]); phi = psi @ g.T"
    names = evaluate(program, {"U": links, "psi": psi, "g": special_unitary(extents, seed="g")})
    return names["V"], names["phi"]


def test_the_operator_is_gauge_covariant(wilson):
    links, psi = rotated(LINKS, PSI, EXTENTS)
    _, expected = rotated(LINKS, Field(wilson(LINKS, PSI.values), 4), EXTENTS)
    np.testing.assert_allclose(wilson(links, psi.values), expected.values, atol=1e-12)


def test_the_plaquette_is_gauge_invariant(results):
    links = special_unitary("3x2x1x5", 4)
    before, after = (
        results(PLAQUETTE, U=each)["plaquette"]
        for each in (links, rotated(links, links, "3x2x1x5")[0])
    )
    assert before != 0
    assert after == pytest.approx(before, abs=1e-15)
