"""Matrix products and their relatives, from register-sized to cache-sized."""

from collections.abc import Iterator

from ..case import Case, Into, each
from ..data import Data, given
from ..memory import LAYOUTS

SHAPES = {"a": (5, 7), "b": (7, 3), "v": (7,), "t": (4, 5, 7), "q": (7, 7)}
EXPRESSIONS = {
    "matmul": "a @ b; matmul(a, v); v @ b; v @ v; t @ b; t[:, None] @ swapaxes(t, 1, 2)",
    "dot": "dot(a, b); dot(t, v); a.dot(swapaxes(t, 1, 2)); dot(v, 2); inner(a, t); vecdot(a, v)",
    "outer": "outer(v, a); vdot(a, a[::-1]); kron(a, b)",
    "tensordot": "tensordot(t, a); tensordot(a, b, 1); tensordot(a, v, 0); tensordot(t, a, (1, 0))",
    "einsum": """einsum('ij,jk->ik', a, b); einsum('ij,jk', a, b); einsum('...j,j', t, v);
        einsum('bij,ij->bi', t, a); einsum('ij,jk,kl->li', a, q, b)""",
    "einsum-of-one": "einsum('ii', q); einsum('ii->i', q); einsum('ji', a); einsum('bij->j', t)",
    "fused": "maximum(a @ b + 1, 0); (a * 2 + v) @ (b - 1); sum(a @ q * a); a @ q @ b",
    "constants": "a @ eye(7); [[0, 1, 0, -1, 2]] @ a; v[:2] @ array([[0, 1j], [-1j, 0]])",
    "empty": "a[:, :0] @ b[:0]; a[:0] @ b; v[:0] @ v[:0]",
}
# Rows, the contracted extent, and columns.
SIZES = (
    (67, 129, 71),
    (256, 256, 256),
    (3, 50_001, 2),
    (20_001, 3, 3),
    (1, 301, 503),
    (503, 301, 1),
)


def cases() -> Iterator[Case]:
    def inputs(dtype: str) -> dict:
        return {name: Data(dtype, shape) for name, shape in SHAPES.items()}

    for name, expressions in EXPRESSIONS.items():
        yield Case(name, each(expressions), inputs("float64"))
    for dtype in ("bool", "int8", "uint64", "float16", "bfloat16", "float32", "complex64"):
        yield Case(dtype, each("a @ b; vdot(v, q[0])"), inputs(dtype))
    for rows, inner, columns in SIZES:
        factors = {"a": Data("float32", (rows, inner)), "b": Data("float32", (inner, columns))}
        yield Case(f"size-{rows}x{inner}x{columns}", "y = a @ b", factors)
    for name, layout in LAYOUTS.items():
        factors = {"a": Data("float64", (70, 90), layout=layout), "b": Data("int16", (80, 90))}
        yield Case(name, "y = a @ b.T", factors, {"y": Into(layout)})
    matrices = {name: Data("complex128", (2_003, 3, 3)) for name in "AB"}
    yield Case("many-small", "A = A @ B", matrices, {"A": "A"})
    yield Case(
        "zeros-of-a-constant-are-dropped",
        "y = array([[1, 0], [0, 2]]) @ x",
        {"x": given("float64", [3, float("nan")])},
        reference="y = [3, nan]",
    )
