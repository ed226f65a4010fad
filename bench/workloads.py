"""The workloads: each a plain program, which Weft and the Python peers all run from this text."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Sizes:
    n: int  # elements of a long vector
    side: int  # of an image
    cube: int  # side of a volume
    images: int  # in a batch
    matrix: int  # side of a matrix in a product
    lattice: int  # extent along each of four directions


SIZES = {
    "cpu": Sizes(n=2**25, side=4096, cube=256, images=32, matrix=1024, lattice=16),
    "gpu": Sizes(n=2**27, side=8192, cube=512, images=256, matrix=4096, lattice=32),
    "small": Sizes(n=37 * 1024, side=131, cube=19, images=1, matrix=67, lattice=6),
}


@dataclass(frozen=True)
class Input:
    """Random data: standard normal, or uniform within plus or minus `bound`."""

    shape: tuple[int, ...]
    dtype: str = "float32"
    bound: float | None = None
    dimensions: int = 0  # of a lattice field: its last axes, which are the sites
    centres: tuple[float, ...] = ()  # what is added to each row


@dataclass(frozen=True)
class Workload:
    name: str
    program: str
    inputs: dict[str, Input]
    # Where the result is the index of each row's least score, the program for those scores.
    # Rounding may then choose any index whose score is as good.
    scores: str | None = None
    # It measures the cost of a call: it runs in long batches, and stays out of the mean.
    latency: bool = False
    # It repeats another in single precision, and stays out of the mean.
    repeats: bool = False
    # What peers run instead, having no fields or point functions. The first gives the answer.
    peer_programs: tuple[str, ...] = ()
    # A point function for Weft's program: its header in examples/functions, and its symbol.
    function: tuple[str, str] | None = None

    @property
    def dtype(self) -> str:
        return next(iter(self.inputs.values())).dtype

    @property
    def precision(self) -> str:
        return {"complex64": "float32", "complex128": "float64"}.get(self.dtype, self.dtype)

    @property
    def array_programs(self) -> tuple[str, ...]:
        return self.peer_programs or (self.program,)


ARC = """\
a = sin((lat2 - lat1) / 2)**2 + cos(lat1) * cos(lat2) * sin((lon2 - lon1) / 2)**2
2 * 6371.0 * arctan2(sqrt(a), sqrt(1 - a))"""

SOFTMAX = """\
e = exp(x - max(x, axis=1, keepdims=True))
e / sum(e, axis=1, keepdims=True)"""

LAYERNORM = """\
centred = x - mean(x, axis=1, keepdims=True)
centred / sqrt(var(x, axis=1, keepdims=True) + 1e-5) * gain + bias"""

DISTANCES = "sum((x[:, None] - c[None])**2, axis=-1)"

LAPLACE = """\
(roll(u, 1, 0) + roll(u, -1, 0) + roll(u, 1, 1) + roll(u, -1, 1)
 + roll(u, 1, 2) + roll(u, -1, 2) - 6 * u)"""

PLAQUETTE = """\
site_mean(sum(
    trace(U[mu] @ shift(U[nu], mu) @ adj(shift(U[mu], nu)) @ adj(U[nu])).real
    for mu in range(4) for nu in range(mu))) / 18"""

HOP = """\
sum((eye(4) - gamma(mu)) @ shift(psi, mu) @ U[mu].T
    + shift((eye(4) + gamma(mu)) @ psi @ conj(U[mu]), mu, -1)
    for mu in range(4))"""

GEOMETRY = """\
M = [[J[3 * i + j] for j in (0, 1, 2, 0, 1)] for i in (0, 1, 2, 0, 1)]
A = [[M[i + 1][j + 1] * M[i + 2][j + 2] - M[i + 1][j + 2] * M[i + 2][j + 1] for i in (0, 1, 2)]
     for j in (0, 1, 2)]
scale = w[0] / (J[0] * A[0][0] + J[1] * A[1][0] + J[2] * A[2][0])
stack([scale * (A[j][0] * A[k][0] + A[j][1] * A[k][1] + A[j][2] * A[k][2])
       for j, k in [(0, 0), (1, 1), (2, 2), (1, 2), (0, 2), (0, 1)]])"""


def lattice_suite(extent: int, single: bool) -> list[Workload]:
    def field(*local: int, volumes: int = 1) -> Input:
        shape = (*local, volumes * extent, extent, extent, extent)
        return Input(shape, "complex64" if single else "complex128", dimensions=4)

    def workload(name: str, program: str, inputs: dict[str, Input], *peers: str) -> Workload:
        return Workload(
            name + "-c64" * single, program, inputs, repeats=single, peer_programs=peers
        )

    matrices, links = field(3, 3, volumes=4), field(4, 3, 3)
    return [
        workload(
            "su3",
            "A @ B",
            {"A": matrices, "B": matrices},
            "einsum('ik...,kj...->ij...', A, B)",
            "lattice.su3(A, B)",
            "in_pairs.su3(A, B)",
        ),
        workload(
            "plaquette", PLAQUETTE, {"U": links}, "lattice.plaquette(U)", "in_pairs.plaquette(U)"
        ),
        workload(
            "dslash",
            HOP,
            {"U": links, "psi": field(4, 3)},
            "lattice.hop(U, psi)",
            "lattice.projected_hop(U, psi)",
            "in_pairs.projected_hop(U, psi)",
        ),
    ]


def suite(sizes: Sizes) -> list[Workload]:
    vector, short = Input((sizes.n,)), Input((1024,))
    rows = Input((sizes.n // 1024, 1024))
    image = Input((sizes.side, sizes.side))
    matrix = Input((sizes.matrix, sizes.matrix))
    latitude = Input((sizes.n // 4,), "float64", math.pi / 2)
    longitude = Input((sizes.n // 4,), "float64", math.pi)
    return [
        Workload("copy", "x + 1", {"x": vector}),
        Workload("triad", "2.5*x + y", {"x": vector, "y": vector}),
        Workload("gelu", "0.5*x*(1 + tanh(0.7978845608*(x + 0.044715*x*x*x)))", {"x": vector}),
        Workload(
            "arc", ARC, {"lat1": latitude, "lon1": longitude, "lat2": latitude, "lon2": longitude}
        ),
        Workload("dot", "sum(x*y)", {"x": vector, "y": vector}),
        Workload("colsum", "sum(x*x, axis=0)", {"x": rows}),
        Workload("argmax", "argmax(x, axis=1)", {"x": rows}),
        Workload("softmax", SOFTMAX, {"x": rows}),
        Workload("layernorm", LAYERNORM, {"x": rows, "gain": short, "bias": short}),
        Workload("transpose", "a + b.T", {"a": image, "b": image}),
        Workload(
            "nearest",
            f"argmin({DISTANCES}, axis=1)",
            {"x": Input((sizes.n // 128, 8)), "c": Input((64, 8))},
            scores=DISTANCES,
        ),
        Workload("laplace", LAPLACE, {"u": Input((sizes.cube,) * 3, "float64")}),
        Workload("conv5", "correlate(x, k, (0, 1))", {"x": image, "k": Input((5, 5))}),
        Workload(
            "pool",
            "max(patches(x, (3, 3), (1, 2), stride=2), axis=(-2, -1))",
            {"x": Input((sizes.images, 113, 113, 64))},
        ),
        Workload(
            "dense",
            "maximum(a @ b + c, 0)",
            {"a": matrix, "b": matrix, "c": Input((sizes.matrix,))},
        ),
        *lattice_suite(sizes.lattice, single=False),
        *lattice_suite(sizes.lattice, single=True),
        Workload(
            "geometry",
            "set_up_poisson(J, w, outputs=[6])",
            {
                "J": Input((9, sizes.n // 8), "float64", 0.25, centres=(1, 0, 0, 0, 1, 0, 0, 0, 1)),
                "w": Input((1, sizes.n // 8), "float64"),
            },
            peer_programs=(GEOMETRY,),
            function=("poisson.h", "set_up_poisson"),
        ),
        Workload("tiny", "sqrt(x*x + y*y)", {"x": short, "y": short}, latency=True),
    ]
