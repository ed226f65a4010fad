"""The lattice examples print what NumPy computes."""

import functools
import os
import re
import subprocess

import numpy as np
import pytest

from tests.places import BUILD

from .cases import PLAQUETTE
from .model import evaluate, gamma
from .running import special_unitary

LINKS = special_unitary("4x2x2x4", 4)


@pytest.fixture
def example(rig, pytestconfig, tmp_path):
    """Runs an example on LINKS, and returns what it printed."""
    if not rig.can_run:
        pytest.skip("--target compiles, and runs nothing")
    np.save(tmp_path / "links.npy", LINKS.values)
    environment = os.environ | {"WEFT_DEVICE": pytestconfig.getoption("device")}

    def run(name, *words):
        command = [BUILD / "examples" / name, tmp_path / "links.npy", *words]
        return subprocess.check_output(command, env=environment, text=True)

    return run


def test_the_plaquette_and_the_polyakov_loop(example):
    plaquette, real, imaginary = map(float, re.findall(r"[-+]?\d\.\d+", example("plaquette")))
    line = functools.reduce(np.matmul, LINKS.values[..., 3, :, :])
    assert plaquette == pytest.approx(evaluate(PLAQUETTE, {"U": LINKS})["plaquette"], abs=1e-12)
    loop = np.trace(line, axis1=-2, axis2=-1).mean() / 3
    assert complex(real, imaginary) == pytest.approx(loop, abs=1e-12)


def wilson_matrix(mass):
    """With rows and columns in the order (t, z, y, x, spin, colour)."""
    grid, size = LINKS.grid, 12 * np.prod(LINKS.grid)
    hop = np.zeros((*grid, 12, *grid, 12), complex)
    for site in np.ndindex(grid):
        for mu, step in enumerate(np.eye(4, dtype=int)[::-1]):
            beside = tuple((site + step) % grid)
            link = LINKS.values[site][mu] * (-1 if mu == 3 and beside[0] == 0 else 1)
            hop[*site, :, *beside] += np.kron(np.eye(4) - gamma(mu), link)
            hop[*beside, :, *site] += np.kron(np.eye(4) + gamma(mu), link.conj().T)
    return (4 + mass) * np.eye(size) - 0.5 * hop.reshape(size, size)


def test_the_pion_correlator_and_the_true_residual(example):
    printed = example("pion", "0.3")
    residuals = [float(text) for text in re.findall(r"true residual (\S+)", printed)]
    assert len(residuals) == 12
    assert max(residuals) < 1e-9
    matrix = wilson_matrix(0.3)
    propagator = np.linalg.solve(matrix, np.eye(len(matrix), 12))
    expected = (abs(propagator) ** 2).reshape(LINKS.grid[0], -1).sum(axis=1)
    correlator = np.loadtxt(printed.partition("correlator\n")[2].splitlines())
    np.testing.assert_allclose(correlator[:, 1], expected, rtol=1e-7)
