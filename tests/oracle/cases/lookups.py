"""Index arrays, read and assigned, take() and its kin, and scatter_add()."""

from collections.abc import Iterator

from ..case import Case, Into, Refusal, each
from ..data import Data, given
from ..memory import LAYOUTS, REPEATED_ROWS

# The indices lie within ±50, and those called small within ±4.
INPUTS: dict = {
    "x": Data("float32", (51, 53)),
    "t": Data("int16", (5, 6, 7, 9)),
    "v": Data("float64", (61,)),
    "i": Data("int64", (37,)),
    "j": Data("int32", (37,)),
    "p": Data("int8", (3, 1), "small"),
    "q": Data("uint8", (11,), "small"),
    "w": Data("float32", (37, 53)),
}
READS = {
    "axes": "x[i]; x[:, j]; x[i, j]; v[i]; x[i[:, None], j]",
    "placement": "t[p, q]; t[:, p, q]; t[p, :, q]; t[..., q]; t[:, q, ..., q, :]; t[:, 2, :, q]",
    "with-slices": "t[1:4, None, q, ::-2]; t[None, p, None, q]; t[::2, q, -1]; x[i, 3]; x[-7, j]",
    "take": """take(x, i); take(x, i, 1); t.take(p, axis=-2); take(v, 3); take(x.T, j * 50);
        take(v, i * 9, mode='wrap'); take(v, j * 2, mode='clip')""",
    "along-axis": """take_along_axis(w, i[:, None], 1); take_along_axis(x, j[:3, None] + 0, 0);
        take_along_axis(x, argmax(x, 1, keepdims=True), axis=1); take_along_axis(x, i, None)""",
    "of-views": "roll(v, 5)[i]; x.T[i]; x[::-1, 1:][j]; tile(v, 3)[i * 3]; x.ravel()[i * j]",
    "of-values": "(x * 2)[i] + w; v[i][q]; v[i[q]]; arange(99)[i]; ones(51)[j]; x.sum(0)[j]",
    "into-folds": "x[i].sum(0); x[i].sum(1); v[j].max(); x[i] @ w.T; w - x[i].max(1)[:, None]",
    "scalars": "x[argmax(v[:50])]; x[i[0], j[1]]; v[i.max()]; t[:, q[2], 1:]; x[i[3], j]",
    "lists": """x[[3, 1, 3, -1]]; x[:, [0, 2, 4]]; x[[1, 2], [5, 0]]; v[[[1, 9], [4, 0]]]; v[[]];
        v[[k * k % 61 for k in range(40)]]; x[arange(37), j]; x[(0, 5), :]; v[arange(9) - 4]""",
    "tables": "array([1.5, 2, -7, 4, 0])[q]; array([[1, 2], [3, 4]])[q % 2, p % 2]",
    "empty": "x[i[:0]]; x[i, :0]; x[:0][i[:0]]; take(x, i[:0], 1)",
}
WRITES = {
    "rows": "x[i] = w; v[j] = w[:, 0]",
    "columns": "x[:, j] = w[:, :51].T; t[..., q] = 3",
    "pairs": "x[i, j] = w[:, 1]; t[p, :, q] = arange(11)[:, None, None]; t[1, q, p] = -1",
    "with-slices": "x[i, 2:40:3] = w[:, :13]; t[None, 1:, q, 0] = 9; x[::-1, j[0]] = v[:51]",
    "updated": "x[i] += w; v[j] *= 2; v[i] = v[j]; x[j[0]][3] = 0",
    "lists": "x[[3, 1, 3]] = w[:3]; v[[2]] = 5; v[[]] = 1; t[[0, 0], 1] = t[2, :2]",
    "read-around": "before = x * 2; x[i] = w; between = x[j]; x[j] = 0",
}
SCATTERS = """scatter_add(x, i, w); scatter_add(x, j, w[:, :51].T, axis=1); scatter_add(v, i, 1);
    scatter_add(t, p, t[0, 0], 1); scatter_add(v, i[0], 2.5); scatter_add(x, [1, 1, 4], v[:53])"""
TYPES = "bool uint8 int16 int32 uint64 float16 bfloat16 float32 float64 complex64 complex128"

REFUSALS = [
    Refusal(program, says, INPUTS)
    for program, says in {
        "x[[0, 51]]": ("index 51", "axis 0 of shape (51, 53)"),
        "x[None, 1:3, [-54]]": ("index -54", "axis 1 of shape (51, 53)"),
        "x[i, 53]": ("index 53", "axis 1"),
        "take(v, arange(62))": ("index 61", "(61,)"),
        "x[[60]] = 0": ("index 60",),
        "x[:0][i]": ("out of range", "(0, 53)"),
        "x[v]": ("integers", "float64"),
        "x[i, q]": ("(37,)", "(11,)"),
        "x[i, j, i]": ("too many indices",),
        "x[i] = v": ("(61,)", "(37, 53)"),
        "take(x, i, 2)": ("axis",),
        "take(x, i, mode='nearest')": ("mode", "wrap"),
        "take_along_axis(x, i, 0)": ("(37,)", "(51, 53)"),
        "scatter_add(t, q, 0.5)": ("same_kind", "int16"),
        "scatter_add(x, i, v)": ("(61,)", "(37, 53)"),
    }.items()
]


def cases() -> Iterator[Case]:
    for name, expressions in READS.items():
        yield Case(name, each(expressions), INPUTS)
    for name, program in WRITES.items():
        reference = program.replace("x[j[0]][3]", "x[j[0], 3]")
        yield Case(f"assign-{name}", program, INPUTS, reference=reference)
    for name in ("rows", "updated", "read-around"):
        program = WRITES[name].removesuffix("; x[j[0]][3] = 0")
        yield Case(f"assign-{name}-in-place", program, INPUTS, {"x": "x", "v": "v"})
    yield Case("scatter-add", each(SCATTERS), INPUTS)
    yield Case("scatter-add-in-place", "x = scatter_add(x, i, x[j])", INPUTS, {"x": "x"})
    yield Case("permuted-in-place", "v = v[arange(61) * i[0] % 61]", INPUTS, {"v": "v"})
    yield Case("indices-in-place", "i = i[abs(i) % 37]", INPUTS, {"i": "i"})
    yield Case("fused", "y = x[(i + j) % 51] * 2 + w", INPUTS, most_kernels=2)

    both = each("x[i]; scatter_add(x, j, w)") + "\nx[i] = w"
    for dtype in TYPES.split():
        typed = {name: Data(dtype, INPUTS[name].shape, "small") for name in "xw"}
        yield Case(dtype, both, INPUTS | typed)
    for name, layout in list(LAYOUTS.items())[1:]:
        laid = {n: Data(INPUTS[n].dtype, INPUTS[n].shape, layout=layout) for n in "xwij"}
        program = f"{both}\npairs = x[i, j]; x[j, i] = 1"
        yield Case(name, program, laid, {"x": "x", "r1": Into(layout)})
    repeated = {"w": Data("float32", (37, 53), layout=REPEATED_ROWS)}
    yield Case("repeated-values", both, INPUTS | repeated)

    large = {"x": Data("float32", (3001, 64)), "i": Data("int32", (9001,), "bits")}
    yield Case(
        "embedding",
        "_i = i % 3001; y = x[_i]; g = scatter_add(x, _i, y); few = scatter_add(x, _i[:99], y[:99])"
        "; x[_i] = y * arange(9001, dtype=float32)[:, None]",
        large,
    )
    many = {"v": Data("float64", (300_001,), "small"), "i": Data("int64", (300_001,), "bits")}
    yield Case(
        "histogram",
        each("scatter_add(zeros(97, int64), i % 97, 1); scatter_add(v[:97], i % 97, v)")
        + "\ny = v[i % 300001]; v[i % 1009] = y",
        many,
    )
    for dtype, tiny, huge in (("float32", 1e-45, 3e38), ("float64", 5e-324, 1e308)):
        inf, nan = float("inf"), float("nan")
        pairs = [(inf, 1), (inf, -inf), (-inf, -inf), (nan, 1), (-0.0, -0.0), (0.0, -0.0)]
        pairs += [(tiny, 3 * tiny), (huge, -huge), (huge, huge), (1, tiny), (-1.25, 0.1)]
        yield Case(
            f"scatter-add-edges-{dtype}",
            "y = scatter_add(-zeros(12, v.dtype), i, v)",
            {"v": given(dtype, pairs), "i": given("int32", [[k, k] for k in range(11)])},
            reference="y = concatenate([v[:, 0] + v[:, 1], -zeros(1, v.dtype)])",
        )
