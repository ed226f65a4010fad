"""The lattice table, and cases that only a divided lattice could get wrong."""

import numpy as np

from tests.oracle.case import calls, each
from tests.oracle.lattice import cases as table
from tests.oracle.lattice.cases import C128, PLAQUETTE, case
from tests.oracle.lattice.model import Field
from tests.oracle.lattice.running import noise, random_field, special_unitary
from tests.oracle.lattice.test_physics import HOP

LAPLACIAN = "sum(shift(u, mu) + shift(u, mu, -1) - 2 * u for mu in range({}))"


def depth_cases():
    rules = ("phase=z", "boundary='constant', fill=3", "boundary='edge'")
    distances = (2, -3, 5, -6, 9, -10, 12)
    yield case(
        "every-depth",
        each(*[f"shift(f, {mu}, {n}, {r})" for mu in (0, 1) for n in distances for r in rules]),
        {"f": random_field("11x10"), "z": 0.5},
    )
    yield case(
        "every-depth-of-halves",
        each(
            *[f"shift(o, {mu}, {n}, {r})" for mu in (0, 1) for n in distances for r in rules[:2]],
            "shift(shift(o, 0), 1, -1); site_sum(o, keep=0); site_min(o, keep=1)",
        ),
        {"o": random_field("14x10", parity=1), "z": -2.0},
    )
    yield case(
        "one-site-a-rank",
        each(
            "shift(shift(coordinate(0), 1), 0); shift(shift(coordinate(1), 0), 1, -1)",
            *[f"shift(shift(f * 0 + 1, 1, {n}, boundary='constant'), 1)" for n in (1, 2)],
            "shift(parity() + f, 1, 2); shift(ones(2), 0); site_sum(1); site_sum(f, keep=1)",
        ),
        {"f": random_field("3x4")},
    )


def value_cases():
    yield case(
        "random-fields",
        each(
            "random_normal(1, 2, 3, like=f); shift(random_uniform(3, 4, like=odd(f)), 1)",
            "shift(as_field(x, 2, subset='odd'), 0); as_field(arange(48).reshape(6, 8), 2) + f",
        ),
        {"f": random_field("8x6"), "x": noise((6, 4, 2))},
    )
    yield case(
        "unrounded-halves",
        each("shift(h * h, 0) + shift(h / 3, 1, -1) - h; as_tensor(h * h) - 1; site_max(h / 3)"),
        {"h": random_field("8x6", dtype="float16")},
    )
    yield case(
        "plain-work-on-results",
        each(
            "sum(as_tensor(f)); cumsum(as_tensor(f))",
            "sum(site_sum(f, keep=1)); sum(site_max(f) * x)",
            calls("site_max site_min site_sum", "z"),
            "f / site_sum(shift(f, 0) ** 2) + shift(f * site_mean(f), 1)",
        ),
        {"f": random_field("40x12", 9), "z": random_field("40x12", dtype=C128), "x": noise((7, 9))},
    )
    yield case(
        "long-local-axes",
        each("sum(f); sum(shift(f, 1), axis=1); cumsum(f[0]); f[1] @ shift(f[0], 0)"),
        {"f": random_field("4x5", 2, 5000, dtype="float32")},
    )
    yield case(
        "some-components",
        each(
            "shift(m, 1)[2]; shift(m, 1, -1).imag; trace(shift(m[0], 1, 2, phase=1j))",
            "shift((eye(4) - gamma(1)) @ m[:, 0], 1, boundary='edge')",
            "shift(m, 0, -1)[0] * shift(m, 0, -1)[1, 0, 0].real; (shift(e, 1)[0] * m)[1]",
            "shift(stack([m[0].real, m[0].real, coordinate(1) * ones((3, 3))]), 0, 3)",
        ),
        {"m": random_field("6x8", 4, 3, 3, dtype=C128), "e": random_field("6x8", 2, parity=0)},
    )
    point = np.zeros((8, 4, 4, 4, 4, 3), complex)
    point[0, 0, 0, 0, 1, 2] = -1
    links = special_unitary("4x4x4x8", 4)
    yield case("signs-of-zero", HOP + "out = _hop", {"U": links, "psi": Field(point, 4)})


def interior_cases():
    """Large enough to be cut into an interior and a boundary."""
    yield case(
        "interior-in-place",
        f"v += {LAPLACIAN.format(3)}\nu += 0.1 * shift(shift(u, 1, 2), 2, -1, boundary='edge')",
        {name: random_field("12x21x18", seed=name) for name in "uv"},
        into={"u": "u", "v": "v"},
    )
    yield case("interior-of-a-line", f"v = {LAPLACIAN.format(1)}", {"u": random_field("30011")})
    yield case(
        "interior-of-a-sum",
        f"v = {LAPLACIAN.format(2)}\nnorm = site_sum(v * v)",
        {"u": random_field("300x610")},
    )
    yield case(
        "interior-of-halves",
        "v = shift(u, 0) + shift(u, 0, -1) + shift(u, 1, phase=-1) + shift(u, 1, -3)",
        {"u": random_field("1200x46", parity=0)},
    )
    yield case("interior-plaquette", PLAQUETTE, {"U": special_unitary("4x6x6x12", 4)})


CASES = {c.name: c for c in [*table.CASES, *depth_cases(), *value_cases(), *interior_cases()]}
