"""The tensor examples give what NumPy and the physics say."""

import subprocess

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from tests.places import BUILD


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name, *words: subprocess.check_output([BUILD / name, *words], text=True)


def test_heat_decays_by_the_factor_of_the_discrete_mode(run):
    printed = dict(line.split() for line in run("examples/heat").splitlines())
    factor = 1 - 8 * 0.2 * np.sin(np.pi / 129 / 2) ** 2
    peak = np.sin(64 * np.pi / 129) ** 2 * factor**2000
    assert float(printed["peak"]) == pytest.approx(peak, abs=1e-11)
    assert 0 < float(printed["error"]) < 1e-4


def test_kmeans_settles_where_lloyds_algorithm_does(run):
    rng = np.random.default_rng(1)
    points = rng.normal(size=(3000, 5)) + 2 * rng.normal(size=(4, 5))[rng.integers(4, size=3000)]
    np.save("points.npy", points)
    printed = run("examples/kmeans", "points.npy", "4", "centres.npy")
    centres, rounds, labels = points[::750], 0, None
    while True:
        nearest = ((points[:, None] - centres) ** 2).sum(-1).argmin(1)
        rounds += 1
        if np.array_equal(nearest, labels):
            break
        centres = np.array([points[nearest == k].mean(0) for k in range(4)])
        labels = nearest
    assert printed == f"settled after {rounds} rounds\n"
    np.testing.assert_allclose(np.load("centres.npy"), centres, atol=1e-12)


@pytest.mark.parametrize("shape", [(41, 67), (41, 67, 4)])
def test_edges_are_the_gradient_of_the_blurred_image(run, shape):
    image = np.random.default_rng(2).integers(256, size=shape, dtype=np.uint8)
    np.save("image.npy", image)
    run("examples/edges", "image.npy", "edges.npy")

    def slide(x, kernel):
        return (sliding_window_view(x, kernel.shape) * kernel).sum((2, 3))

    grey = image[..., :3] @ [0.299, 0.587, 0.114] if image.ndim == 3 else image
    bell, sobel = np.array([1, 4, 6, 4, 1]) / 16, np.outer([1, 2, 1], [-1, 0, 1])
    blurred = slide(np.pad(grey, 3, mode="edge"), np.outer(bell, bell))
    gradient = np.hypot(slide(blurred, sobel), slide(blurred, sobel.T))
    edges = np.load("edges.npy")
    assert edges.dtype == np.uint8
    np.testing.assert_allclose(edges, np.minimum(gradient, 255), atol=0.501)


def test_the_cluster_collapses_and_keeps_its_energy(run):
    _, kinetic, _, total = np.loadtxt(run("examples/nbody").splitlines()[1:]).T
    start = "stack([random_normal(1, 0, (3, 1024)), 0.1 * random_normal(1, 1, (3, 1024))])"
    run("weft", "eval", start, "-o", "start.npy")
    x, v = np.load("start.npy")
    distances = np.sqrt(((x[:, None] - x[:, :, None]) ** 2).sum(0) + 0.01)
    np.testing.assert_allclose(total, ((v * v).sum(0).mean() - (1 / distances).mean()) / 2, 1e-4)
    assert (np.diff(kinetic) > 0).all()
    assert kinetic[-1] > 3 * kinetic[0]


def test_quadratic_elements_converge_at_the_third_order(run):
    rows = [line.split() for line in run("examples/poisson").splitlines()[1:]]
    errors = [float(row[1]) for row in rows]
    assert [int(row[0]) for row in rows] == [8, 64, 512]
    assert np.log2(errors[1] / errors[2]) == pytest.approx(3, abs=0.1)
    assert errors[2] < 3e-4
