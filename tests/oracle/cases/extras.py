"""NumPy's less central names, the special functions, and random arrays."""

from collections.abc import Iterator

from ..case import Case, calls, each
from ..data import Data
from ..dtypes import FULL_FLOATS

EXPRESSIONS = {
    "tests": calls("isposinf isneginf nan_to_num fabs fix absolute conjugate around", "w")
    + "; signbit(x); heaviside(w, x); isclose(w, w + 1e-6); nan_to_num(w, nan=2, posinf=9)",
    "ignoring-nan": "fmax(w, x); fmin(w, x)",
    "other-spellings": calls("true_divide mod bitwise_left_shift bitwise_right_shift", "n, 3")
    + "; bitwise_not(n); bitwise_invert(n); pow(x, 3); float_power(n, 2)",
    "angles": calls("radians deg2rad degrees rad2deg sinc", "x"),
    "logarithms": "logaddexp(x, x[::-1]); logaddexp2(x, 1); logspace(0, 2, 6)",
    "joining": calls("concat hstack vstack column_stack dstack", "[x, n]") + "; append(x, n[0])",
    "splitting": "split(x, 2)[1]; array_split(x, 4, 1)[1]; split(x, [1, 3])[1]; unstack(x)[2]",
    "differences": "diff(x); diff(n, 2, 0); diff(x, prepend=0); diff(n > 0)",
    "copies": calls("asarray copy ascontiguousarray asfortranarray flipud fliplr", "x")
    + "; atleast_1d(x[0, 0]); atleast_2d(x[0]); materialize(x + 1) * 2; index_tuples(x)[0]",
    "turning": "rot90(x); rot90(x, -1); permute_dims(x); matrix_transpose(x); swap_layout(x)",
    "making": """identity(4); tri(4, k=-1); diag(x); diag(x[0], -1); indices((2, 3));
        meshgrid(x[0], x[:, 0])[1]; broadcast_arrays(x[0], n)[0]""",
    "reductions": calls("amax amin ptp count_nonzero average", "n, 1")
    + "; average(x, 1, x[0] * x[0]); allclose(x, x + 1e-9); array_equal(w, w)",
    "nan-reductions": calls(
        "nansum nanprod nanmean nanvar nanstd nanmax nanmin", "where(eye(4, 6), nan, x), 1"
    ),
    "types": """shape(x); ndim(x); size(x, 1); ones(2, result_type(x, n)); iscomplexobj(x);
        isrealobj(x); finfo(float32).eps; iinfo(n.dtype).min""",
    "uniform": """random_uniform(1, 2, (5, 9)); random_uniform(-3, 2**40, (5, 9), float32);
        random_uniform(k, k + 1, (5, 9), dtype=float16); random_uniform(0, 0)""",
    "normal": "random_normal(1, 2, 301); random_normal(k, 0, 301, float32)",
}


def cases() -> Iterator[Case]:
    inputs = {
        "x": Data("float32", (4, 6)),
        "w": Data("float32", (4, 6), "edges"),
        "n": Data("int16", (4, 6)),
        "k": 2**35 + 1,
    }
    for name, expressions in EXPRESSIONS.items():
        yield Case(name, each(expressions), inputs)
    for dtype in FULL_FLOATS:
        program = each(calls("erf erfc lgamma digamma", "p"), "erfc(-p); ndtri(p / 8)")
        yield Case(f"special-{dtype}", program, {"p": Data(dtype, (203,), "positive")})
