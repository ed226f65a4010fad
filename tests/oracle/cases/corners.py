"""Corners of the op layer: Python's arithmetic, values known when planning, rarer keywords, and
contractions with constants."""

from collections.abc import Iterator

from ..case import Case, Refusal, each
from ..data import Data, given

INF, NAN = float("inf"), float("nan")
INPUTS = {
    "x": Data("float32", (4, 6), "small"),
    "v": Data("float32", (6,), "positive"),
    "z": Data("complex64", (4, 6)),
    "n": Data("int8", (4, 6)),
    "g": given("float64", [[1, NAN, 4, 2], [NAN, NAN, NAN, NAN], [3, -2, 5, NAN]]),
    "k": 7,
    "s": -2.5,
    "c": 1 - 2j,
}
EXPRESSIONS = {
    "literals": """7 // -2; -7 % 3; 7.5 // -2; -7.5 % 2; 2 ** -2; 1 << 62; -5 >> 1; True & False;
        2**53 + 1 > 2.0**53; (1 + 2j) / (3 - 4j); (1 + 2j) ** 3; int(-2.9); (1, 2) < (1, 3)""",
    "scalars": """x * (k // -2 + k % -3); x + s // 2 - s % 2; n + (k << 2 | 1); x * (c * c).imag;
        x * s ** 2; x * int(s); x * (k > s); n * (k ** 2); x * complex(s, k); k / 2""",
    "known-when-planning": """zeros(prod(x.shape)); roll(x, arange(5)[3]); x[argmax([1, 5, 2])];
        zeros(array(x.shape) // 2 + 1); x if all(array([1, 2]) > 0) else -x""",
    "keywords": """asarray([v, v], int8); reshape(x, (3, 8), order='F'); repeat(x, [1, 0, 3, 2], 0);
        meshgrid(v, v[:2], indexing='ij', sparse=True)[1]; isclose(g, g, equal_nan=True)""",
    "numpys-on-numbers": "n * np.max([2, 300]); n + np.abs(-k); n * np.sum([k, 1]); np.max(s, 0)",
    "many-counts": """repeat(x.ravel()[arange(48) // 2], [i % 3 for i in range(48)]);
        repeat(tile(z, 6), [i % 5 for i in range(36)], 1); repeat(arange(40), [0] * 39 + [2])""",
    "where-and-initial": """amin(x, 0, initial=0); amax(x, 1, where=n > 0, initial=-9);
        nansum(n, where=x > 0, initial=3)""",
    "rows-of-nan": "nansum(g, 1); nanmax(g, 1); nanmean(g, 1); nanvar(g, 1); nanstd(g, 0, ddof=1)",
    "pad-statistics": "pad(x, (1, 2), 'maximum'); pad(n, 1, 'minimum'); pad(n, 1, 'mean')",
    "many-pieces": "concatenate([v[i % 6 :] for i in range(40)]); split(x, [1, -1])[1]; diff(x, 9)",
    "einsum": """einsum('bA', x); einsum('ij,kl->', x, x); einsum('ij,ij->i', x, x[:, :1]);
        einsum('...j, jj, -> ...', x[None, :, :4], x[:, :4], v[0]); einsum('ij->j', x[:0])""",
    "constant-factors": """x @ triu(ones((6, 3), float32), -1); [[1, -2j, 0, 1 + 1j]] @ z;
        correlate(x, array([[0, 1, 0], [1, -4, -1]], int8), (0, 1)); zeros((2, 4)) @ z;
        convolve(v, [0.25, 0.5, 0.25], 'same'); einsum('ij,ij->i', x, ones((1, 1)))""",
}
MISTAKES = {
    "split(x, 4, 1)": ("(4, 6)", "array_split"),
    "hstack([x, v])": ("(4, 6)", "(6,)"),
    "max(x, x)": ("maximum",),
    "n + ~(2**63)": ("-9223372036854775809",),
    "max(x, where=x > 0)": ("initial",),
    "add(x, x, out=x)": ("immutable",),
    "def f(x): x * 2\ny = 3\nf(y)": ("no return",),
    "x ^ 2": ("**",),
    "x.T()": ("no brackets",),
    "x.astype(np.cdouble)": ("complex128",),
    "where(x > 0)": ("depend on data",),
    "nan_to_num(x, copy=False)": ("x = nan_to_num(x)",),
    "[1, 2] * 1.5": ("array()",),
    "float(x)": ("(4, 6)", "astype"),
    "zeros(3, 'float31')": ("float31",),
    "2 ** 200": ("limit",),
    "random_uniform(s, 0)": ("seed", "float"),
    "random_normal(0, 0, dtype=int32)": ("int32",),
    "x[0] = 1j": ("complex",),
    "x[v > 0] = 1": ("(6,)", "(4, 6)"),
    "x[n > 0] = x[x > 0]": ("same mask",),
    "x[n > 0] = x[n > 0] + x": ("same mask",),
    "x[n > 0] = x": ("where",),
    "x[:, v > 0] = 1": ("whole subscript",),
    "stack([x] * 3) @ stack([x.T] * 2)": ("(3,)", "(2,)"),
    "tensordot(x, x, 3)": ("(4, 6)",),
    "tensordot(x, x, ([0, 1], [0]))": ("axes",),
    "einsum('ii', x)": ("(4, 6)", "'i'"),
    "einsum('ij,jk', x)": ("operands",),
    "einsum('i', x)": ("(4, 6)",),
    "einsum('ij->ii', x)": ("repeated",),
    "einsum('i..j', x)": ("'..j'",),
    "einsum('...j->j', x)": ("...",),
    "patches(x, 2, 0, stride=0)": ("stride",),
    "patches(x, 2, (0, 1), padding=[(1, 1)])": ("padding",),
    "patches(x, 2, 0, padding='full')": ("'same'",),
    "correlate(x, x, 0)": ("(4, 6)",),
    "correlate(x, v)": ("(4, 6)", "axes"),
}
REFUSALS = [Refusal(text, says, INPUTS) for text, says in MISTAKES.items()]


def cases() -> Iterator[Case]:
    for name, expressions in EXPRESSIONS.items():
        yield Case(name, each(expressions), INPUTS)
    yield Case(
        "a-scalar-past-the-type-bounds-nothing",
        "low = clip(n, -k * 100, k); high = clip(n, 0, k * 100)",
        INPUTS,
        reference="low = minimum(n, k); high = maximum(n, 0)",
    )
    yield Case(
        "ints-that-a-run-computes",
        each(
            "v * 2 ** -int(i[1]); d / 10 ** int(i[2]); int(i[1]) ** -1; n * 2 ** int(i[1])",
            "int(sum(u[:1])) - int(sum(u)); v / int(sum(u)); u - int(i[1]); float(sum(u))",
            "clip(u, 0, int(i[0])); clip(u, -int(i[1]), 100); v / max(float(d[0]), 1e-12)",
            "u * round(float(d[0])); u * round(2.6); zeros(round(-s)); v * round(s * 1e30)",
            "(u > 10).conj(); d * (1 - 2 ** -int(i[1])); d * round(float(d[0]) * 2.0**70)",
            "d / int(i[0] * 0 + 2**20) ** 4; float(i[0] ** i[2]) == i[0] ** i[2]",
            "v * (round(s) - 1)",
        ),
        INPUTS
        | {
            "i": given("int64", [300, 5, 25]),
            "u": given("uint8", [10, 200, 250]),
            "d": given("float64", [2.5]),
        },
        reference=each(
            "v / 32; d / 1e25; 0.2; n * 32; -450; v / 460; u - 5; 460.0",
            "u; minimum(u, 100); v / 2.5; u * 2; u * 3; zeros(2); v * (s * 1e30); u > 10",
            "d * (31 / 32); d * (2.5 * 2.0**70); d / 2.0**80; True; v * -3",
        ),
    )
    yield Case(
        "rarer-forms-of-the-contract",
        """i[i > 0] = t[i[i > 0]]; v[v > 1] = ones_like(v[v > 1]); c = correlate(a=t, v=[1, 10])
none = patches(t, 2, 0, stride=2, dilation=3)""",
        {"i": given("int64", [2, -99, 1]), "t": given("int64", [5, 6, 7]), "v": INPUTS["v"]},
        reference="""i = array([7, -99, 6]); v = minimum(v, 1); c = array([65, 76])
none = zeros((0, 2), int64)""",
    )
    yield Case(
        "contractions-start-from-plus-zero",
        "sign = signbit(-a @ b); cut = signbit(vdot(w, -w).imag); kept = isnan(h @ zeros(1000))",
        {
            "a": given("float64", [1, 1]),
            "b": given("float64", [1, -1]),
            "w": given("complex128", [1 + 1j, 2]),
            "h": given("float64", [NAN] * 1000),
        },
        reference="sign = cut = False; kept = True",
    )
    yield Case(
        "assigning-to-a-large-half-array-rounds-nothing",
        "_y = h * h\nfor _j in range(9): _y[_j] = 300\nr = (_y / h)[9:]\n"
        "joined = stack([h[_j] * h[_j] for _j in range(30)]) / h[0]",
        {"h": given("float16", [300] * 8192)},
        reference="r = h[9:]; joined = h[:30]",
    )
    yield Case(
        "whole-powers-of-complex-numbers-are-multiplied-out",
        "exact = all(1j ** arange(-2, 4) == [-1, -1j, 1, 1j, -1, -1j]); same = all(z**k == z**7)",
        INPUTS,
        reference="exact = same = True",
    )
    yield Case(
        "rare-arguments",
        each(
            "var(array([1j, -1j]), dtype=float32); logspace(0, 2, 3, base=[1, 2, 4])",
            "arange(0, 1, inf); arange(1, 0, inf); nan_to_num(h * h)",
            "isclose(float32(1), float32(0), atol=array(1 - 1e-12))",
        ),
        {"h": given("float16", [300, 2])},
        reference=each(
            "float32(1); array([[1.0, 1, 1], [1, 2, 4], [1, 4, 16]])",
            "zeros(1); zeros(0); array([65504, 4], float16); False",
        ),
    )
    yield Case(
        "a-computed-fraction-is-rounded",
        "_t = 100 * 2 ** -int(i[0]); cut = v * int(_t); near = v * round(_t + 1)\n"
        "whole = i + int(_t * 2); even = i + round(_t); y = 1 * v; y[v > 0] *= 2 ** -int(i[0])",
        {"i": given("int64", [3]), "v": given("float32", [1, -2])},
        reference="cut = v * 12; near = v * 14; whole = i + 25; even = i + 12\n"
        "y = array([0.125, -2], float32)",
    )
    yield Case(
        "parts-of-a-computed-number-are-weak",
        each(
            "v * c.item().real; v * complex(c).imag; v * c.item().conjugate(); v * float(v[0]).imag"
        ),
        {"c": given("complex64", 1 + 2j), "v": given("float32", [1, -2])},
        reference=each("v; v * 2; v * (1 - 2j); v * 0"),
    )
    yield Case(
        "hundreds-of-narrow-gathers",
        "_z = concatenate([(a * b)[_j * 16 : _j * 16 + 16] for _j in reversed(range(16))])\n"
        "y = stack([_z[:, _j] * a[:, 7 - _j] for _j in range(8)], 1)",
        {"a": Data("int16", (256, 8)), "b": Data("int16", (256, 8))},
    )
    yield Case(
        "concatenate-takes-numbers-as-weak",
        "y = concatenate([h, 0.1], axis=None); z = append(h, 0.1)",
        {"h": given("float32", [300, 2])},
    )
    yield Case(
        "linspace-with-a-step-that-underflows",
        "same = all(linspace(0, t[0], 8) / t[1] == [0, 0, 1, 1, 2, 2, 3, 3])",
        {"t": given("float64", [15e-324, 5e-324])},
        reference="same = True",
    )
    yield Case(
        "a-computed-count-repeats-a-list",
        "y = [1, 2] * int(sqrt(k))",
        INPUTS,
        reference="y = [1, 2, 1, 2]",
    )
    yield Case(
        "numbers-taken-from-arrays-are-pythons",
        "_t = float(v[0]); y = x * ((_t > 0) + (_t > -1)); same = [_t] == _t",
        INPUTS,
        reference="y = x * 2; same = False",
    )
    yield Case(
        "an-infinite-weight-meets-no-padding",
        "y = correlate([1.0, 2.0, 4.0], k, mode='full')",
        {"k": given("float64", [1, INF])},
        reference="y = [inf, inf, inf, 4]",
    )
