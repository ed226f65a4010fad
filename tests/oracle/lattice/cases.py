"""The lattice cases, and the programs that must be refused."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..case import Case, calls, each
from .model import Field
from .running import noise, random_field, special_unitary

C128, C64 = "complex128", "complex64"

PLAQUETTE = """
plaquette = site_mean(sum(
    trace(U[mu] @ shift(U[nu], mu) @ adj(shift(U[mu], nu)) @ adj(U[nu])).real
    for mu in range(4) for nu in range(mu))) / 18
"""

STAGGERED = """
def eta(mu):
    return 1 - 2 * (sum(coordinate(nu) for nu in range(mu)) % 2)

out = m * chi + 0.5 * sum(
    eta(mu) * (U[mu] @ shift(chi, mu, phase=-1 if mu == 3 else 1)
               - shift(adj(U[mu]) @ chi, mu, -1, phase=-1 if mu == 3 else 1))
    for mu in range(4))
"""

CLOVER = """
def strength(mu, nu):
    u, v = U[mu], U[nu]
    leaves = (u @ shift(v, mu) @ adj(shift(u, nu)) @ adj(v)
              + v @ shift(adj(shift(u, nu)) @ adj(v) @ u, mu, -1)
              + shift(adj(u) @ shift(adj(v) @ u @ shift(v, mu), nu, -1), mu, -1)
              + shift(adj(v) @ u @ shift(v, mu), nu, -1) @ adj(u))
    return (leaves - adj(leaves)) / 8j

charge = site_sum(trace(strength(0, 1) @ strength(2, 3) - strength(0, 2) @ strength(1, 3)
                        + strength(0, 3) @ strength(1, 2)).real) / (4 * pi**2)
"""

BOLTZMANN = """
_c = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
_w = array([4 / 9] + [1 / 9] * 4 + [1 / 36] * 4)
_rho = sum(f)
_u = f @ array(_c) / _rho
_cu = array(_c) @ _u
_post = f + omega * (_w * _rho * (1 + 3 * _cu + 4.5 * _cu**2 - 1.5 * (_u @ _u)) - f)
f = stack([shift(shift(_post[i], 0, -_c[i][0]), 1, -_c[i][1]) for i in range(9)])
"""


def case(name: str, program: str, inputs: dict[str, Any], **options: Any) -> Case:
    return Case(name, program, inputs, **options)


def local_cases() -> Iterator[Case]:
    a, b = (random_field("9x3", 3, 3, dtype=C128, seed=seed) for seed in "ab")
    v = random_field("9x3", 3, dtype=C128)
    yield case(
        "algebra",
        each(
            "A; A + B; A - B; A * B; s * A; z * A; A + z; A + 2 * eye(3); A @ B; A @ v; v @ A",
            "outer(v, conj(v)); adj(A); A.T; trace(A); vdot(v, v); A[1]; A[:, ::-1].imag; M @ v",
        ),
        {"A": a, "B": b, "v": v, "s": 0.5, "z": 1 - 2j, "M": noise((2, 3))},
    )
    yield case(
        "one-constant-part",
        each(
            "f.astype(complex128); f.astype(complex64); where(f > 0, 1j, 2j); conj(ones_like(v))",
            "coordinate(0).astype(complex128); shift(f, 0, 0, 1j); even(f) + 0j",
        ),
        {"f": random_field("4x2", 3), "v": random_field("4x2", 3, dtype=C128)},
    )
    yield case(
        "nothing-at-each-site",
        each(
            "site_sum(prod(even(f)[:0])); f[:0]; site_sum(prod(hstack([odd(f)[:0], f[:0]])))",
            "site_sum(prod(split(even(f), [0])[0]))",
        ),
        {"f": random_field("4x2", 3)},
        reference=each("float64(4); f[:0]; float64(4); float64(4)"),
    )
    yield case(
        "a-tensor-that-is-updated-keeps-its-bits",
        "x = array([2.0**24 + 1]); x += 0 * f; x -= 2**24",
        {"f": random_field("4x2", 1, dtype="float32")},
        reference="x = 0 * f.astype(float64) + 1",
    )
    sizes = {f"m{n}": random_field("5", n, n) + 4 * np.eye(n) for n in (1, 2, 3, 4)}
    yield case(
        "determinants",
        each(*[calls("det inv", name) for name in (*sizes, "c", "several", "plain")]),
        sizes
        | {"c": special_unitary("5"), "several": random_field("5", 2, 2, 2) + 4 * np.eye(2)}
        | {"plain": np.array([[2, 1], [1, 3]])},
    )
    yield case(
        "constant-values-keep-their-sites",
        "t = ones(3)[n % 3]; y = zeros(2); y[f > 0] = 0; s = site_sum(ones(3)[even(n) % 3])",
        {"f": random_field("4x2", 2), "n": random_field("4x2", dtype="int32")},
        reference="t = 0.0 * n + 1; y = 0 * abs(f); s = site_sum(0.0 * even(n) + 1)",
    )
    yield case(
        "functions",
        each(
            calls("exp abs max argmax mean var flip ravel materialize zeros_like ones_like", "f"),
            "where(f > 0, f, 0.5); roll(f, 1, 1); concatenate([f, f[:1]]); pad(f, 1); f.imag; f**0",
            "einsum('ij,kj->ik', f, f); array([f[0, 0], 1.0]); f.astype(int32); sum(f, axis=0)",
        ),
        {"f": random_field("11x2", 2, 3)},
    )
    yield case(
        "indexed",
        each(
            "cumsum(f, axis=1); f[[1, 0, 1]]; f[n % 2]; take(table, n % 5); f[argmax(f[:, 0])]",
            "take(table, even(n) % 5) * f",
        ),
        {
            "f": random_field("10x2", 2, 3),
            "n": random_field("10x2", dtype="int32"),
            "table": noise((5,)),
        },
    )
    yield case(
        "assignment",
        "f[0] = f[1] * 2\nf[1, 1:] = coordinate(0)\ng[...] = 1\nh += f[0, 0]",
        {name: random_field("4x3", 2, 3, seed=name) for name in "fgh"},
    )
    yield case("gammas", each(*[f"gamma({mu})" for mu in (0, 1, 2, 3, 5)]), {})
    types = ("bool", "int8", "uint16", "int32", "int64", "float16", "float32", C64)
    yield case(
        "types",
        each(*[f"shift(f{k}, 0); site_sum(f{k}); site_max(f{k})" for k in range(len(types))]),
        {f"f{k}": random_field("10x3", dtype=dtype) for k, dtype in enumerate(types)},
    )
    yield case(
        "single-stays-single",
        each(
            "psi * coordinate(0); f * exp(1j * coordinate(1)); gamma(0) @ psi; psi + M",
            "where(parity() == 0, 1.0, -1.0) * f; stack([f, M[0]]); einsum('i,i', M, psi)",
            "shift(f, 0, phase=1j); f * shift(coordinate(0), 0); maximum(f, M); f * d",
            "coordinate(0) * 0.5; n * M; f * n; multiply(M, [f, 1, 2, 3])",
        ),
        {
            "psi": random_field("4x2", 4, dtype=C64),
            "f": random_field("4x2", dtype="float32"),
            "d": random_field("4x2"),
            "n": random_field("4x2", dtype="int32"),
            "M": noise((4,)),
        },
    )


def indexed_cases() -> Iterator[Case]:
    inputs = {"f": random_field("6x4", 5, 2), "k": random_field("6x4", 3, dtype="int32")}
    yield case(
        "index-arrays",
        each(
            "f[k % 5]; f[[4, 0, 1]]; take(arange(7) ** 2, k % 7); cumsum(f, 0); cumprod(f[:, 1])",
            "even(f)[k % 10 - 5, 1] * shift(f, 0, 2)[argmax(f[:, 0]), 0]",
        )
        + "\nf[[3, 1, 3], 1] = k",
        inputs,
    )


def shift_cases() -> Iterator[Case]:
    for extents in ("3x5x6x7", "1x2x1x2", "2x1x9", "19", "8x2x2x1x3"):
        shifts = [f"shift(f, {mu}, {n})" for mu in range(extents.count("x") + 1) for n in (1, -1)]
        yield case(
            f"neighbours-{extents}", each(*shifts), {"f": random_field(extents, 2)}, most_kernels=1
        )
    f = random_field("11x4", dtype=C128)
    yield case(
        "distances",
        each(
            *[f"shift(f, 0, {n})" for n in (0, 3, -7, 11, 25, -(10**15))],
            "shift(shift(f, 0), 1); shift(shift(f, 0, 2) * f, 0, -3); shift(f, 1, k)",
        ),
        {"f": f, "k": -2},
    )
    yield case(
        "phases",
        each(
            *[f"shift(f, 0, {n}, phase={p})" for n in (1, -2, 11, -13) for p in ("-1", "z", "s")],
            "shift(f, 1, 9, phase=1j); shift(f.real, 1, -1, phase=z); shift(n, 1, phase=-1)",
        ),
        {"f": f, "n": random_field("11x4", dtype="int32"), "z": 0.6 + 0.8j, "s": 0.5},
    )
    yield case(
        "open-boundaries",
        each(
            *[
                f"shift(f, {mu}, {n}, boundary='{rule}', fill=7)"
                for mu, n in ((0, 1), (0, -3), (1, 2), (1, -4), (0, 100))
                for rule in ("constant", "edge")
            ],
            "shift(shift(f, 0, boundary='constant') + 1, 1, -1, boundary='constant', fill=s)",
            "shift(f.real > 0, 0, boundary='constant'); shift(coordinate(0), 0, boundary='edge')",
        ),
        {"f": f, "s": 2.5},
    )
    point = np.zeros((4, 4, 4, 4))
    point[0, 1, 2, 0] = 1
    yield case(
        "point-source",
        each("shift(b, 0); site_sum(shift(shift(b, 0), 3) != 0)"),
        {"b": Field(point, 4)},
    )
    yield case(
        "in-place",
        "b = shift(b, 0)\nA = A @ A\nc = shift(c, 1, -1) + c",
        {name: random_field("24x20", 3, 3, seed=name) for name in "bAc"},
        into={name: name for name in "bAc"},
    )
    yield case(
        "nested-stencils",
        "for _k in range(12):\n    u = (shift(u, 0) + shift(u, 0, -1) + shift(u, 1)) / 3\nv = u",
        {"u": random_field("6x5")},
    )


def half_cases() -> Iterator[Case]:
    for extents in ("20x2x4", "2x2", "6"):
        last = extents.count("x")
        yield case(
            f"halves-{extents}",
            each(
                "even(f); odd(f); merge(e, o); f * e; e + coordinate(0); o * parity()",
                *[f"shift({h}, {mu}, {n})" for h, n in ("e1", "o3", "o2") for mu in (0, last)],
                "shift(e, 0, -1, phase=-1) + o; shift(o, 0, -1, boundary='constant', fill=3)",
                "shift(f * shift(e, 0), 0, -1); odd(shift(merge(e, o), 0))",
                "zeros_like(o); as_tensor(o)",
            ),
            {"f": random_field(extents, 2)}
            | {name: random_field(extents, 2, parity=k, seed=name) for k, name in enumerate("eo")},
        )


def reduction_cases() -> Iterator[Case]:
    names = "site_sum site_mean site_max site_min"
    yield case(
        "site-reductions",
        each(calls(names, "f"), calls(names, "f[0], keep=0"), "site_sum(f[1], keep=2)"),
        {"f": random_field("9x5x3", 2)},
    )
    yield case(
        "half-reductions",
        each(calls(names, "o, keep=0"), "site_sum(o); site_mean(o); site_mean(o, keep=1)"),
        {"o": random_field("6x4", parity=1)},
    )
    yield case(
        "reductions-feed-back",
        each("site_sum(z, keep=0); site_mean(n); z / sqrt(site_sum(abs(z)**2))"),
        {"z": random_field("13", dtype=C64), "n": random_field("13", dtype="int32")},
    )
    yield case(
        "several-lattices",
        each(
            "coordinate(1, like=f) * extent(0, like=g); parity(like=g); g * site_sum(f)",
            "as_tensor(shift(as_field(x, 2), 0)); as_field(as_tensor(f), 1)",
        ),
        {"f": random_field("3x4"), "g": random_field("5"), "x": noise((2, 3, 2))},
    )


def program_cases() -> Iterator[Case]:
    yield case("plaquette", PLAQUETTE, {"U": special_unitary("3x2x1x5", 4)}, most_kernels=2)
    links = special_unitary("4x2x2x4", 4)
    for parity in (None, 1):
        chi = random_field("4x2x2x4", 3, dtype=C128, parity=parity)
        program = STAGGERED if parity is None else STAGGERED.replace("m * chi + ", "")
        inputs = {"U": links, "chi": chi, "m": 0.1}
        yield case(f"staggered-{'half' if parity else 'whole'}", program, inputs, most_kernels=1)
    yield case("clover-charge", CLOVER, {"U": special_unitary("2x3x2x3", 4)})
    populations = abs(random_field("17x6", 9, dtype="float32")) + 1
    yield case("lattice-boltzmann", BOLTZMANN, {"f": populations, "omega": 1.7}, into={"f": "f"})


CASES = [
    *local_cases(),
    *indexed_cases(),
    *shift_cases(),
    *half_cases(),
    *reduction_cases(),
    *program_cases(),
]

REFUSED_INPUTS = {
    "f": random_field("4x6", 3),
    "g": random_field("4x5", 3),
    "m": random_field("4x6", 2, 3, 3),
    "e": random_field("4x6", parity=0),
    "o": random_field("4x6", parity=1),
    "x": noise((0, 2)),
}
# Each program, and what its message must hold.
REFUSALS = {
    "f + g": ("4x6", "4x5"),
    "f + m[0, 0, :2]": ("(3,)", "(2,)"),
    "f @ m[:, :2]": ("(3,)", "(2, 2, 3)"),
    "e + o": ("even sites", "odd sites"),
    "shift(e, 0) * e": ("even sites", "odd sites"),
    "even(o)": ("odd sites",),
    "merge(o, e)": ("odd sites",),
    "merge(e, g)": ("4x6", "4x5"),
    "even(g)": ("4x5", "odd extent 5"),
    "shift(f, 2)": ("direction 2", "4x6"),
    "shift(f, -1)": ("direction -1",),
    "shift(f, 0, 0.5)": ("n in shift()", "integer"),
    "shift(f, 0, boundary='open')": ("'wrap'", "'open'"),
    "shift(f, 0, phase=-1, boundary='edge')": ("phase",),
    "shift(f[0], 0, phase=[1, -1])": ("phase[mu]",),
    "shift(f, 0, phase=f)": ("same at every site",),
    "shift(e, 0, boundary='edge')": ("whole field",),
    "site_sum(f, keep=2)": ("direction 2",),
    "coordinate(0)": ("4x6", "4x5", "like="),
    "coordinate(0, like=x)": ("lattice field",),
    "random_uniform(1, parity(like=f), like=f)": ("stream cannot be a field",),
    "trace(m)": ("(2, 3, 3)", "axis1"),
    "adj(f)": ("(3,)", "conj"),
    "det(m[:, 0])": ("square", "(2, 3)"),
    "inv(eye(5))": ("4x4", "(5, 5)"),
    "f[f.astype(int32)] = 1": ("same at every site",),
    "gamma(4)": ("not 4",),
    "as_field(f, 1)": ("already",),
    "as_field(x, 1)": ("needs sites",),
    "as_field(x, 3)": ("3 axes", "(0, 2)"),
    "as_field(x, 6)": ("1 to 5",),
    "1 if e > 0 else 2": ("known when planning",),
}
