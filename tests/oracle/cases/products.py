"""Contractions that are large enough for a library, and what surrounds them."""

from collections.abc import Iterator

from ..case import Case, Into, each
from ..data import Data
from ..memory import LAYOUTS, Layout

SHAPES = {"a": (40, 48), "b": (48, 36), "q": (48, 48), "t": (3, 40, 48), "u": (3, 48, 36)}
WITHOUT_COPIES = {
    "transposed": "a @ b; b.T @ a.T; a @ a.T; a.T @ a; (a @ q).T",
    "adjoint": "conj(a).T @ a; a @ conj(a.T); conj(b.T) @ conj(a).T; (conj(b) @ b.T).T",
    "sliced": "a[3:, 5:] @ b[5:, 2:]; t[1] @ u[2]; t[::2] @ u[1:]; a[::2] @ q",
    "batched": "t @ u; t @ b; swapaxes(u, 1, 2) @ swapaxes(t, 1, 2); einsum('bij,bkj->ibk', t, t)",
    "merged": "tensordot(t, t, ([0, 1], [0, 1])); reshape(t, (120, 48)) @ b; (t @ b).reshape(-1)",
    "chained": "a @ q @ q @ b; (a @ q).T @ a; (t @ q)[1, 2:] @ b",
}
WITH_COPIES = {
    "awkward": "a[::-1] @ b; a[:, ::2] @ q[::2]; conj(a) @ b; t[::-1] @ u; a @ u; a.real @ b.imag",
    "computed": "(a + 1) @ (b * 2); (a + 1).T @ (a + 1); broadcast_to(a[0], (40, 48)) @ b",
    "followed": "a @ b + 1; sum(a @ q, axis=1); flip(t @ u); (a @ a.T) + (a @ a.T).T",
    "outer-batches": "t[:, None] @ u; einsum('bij,bjk->ik', t, u); einsum('bij,cjk->ik', t, u)",
}
RESIDUAL = """
    _h = x
    for _ in range(6):
        _h = _h + maximum((_h - mean(_h, axis=1, keepdims=True)) @ w, 0) / 64
    x = _h
"""


def inputs(dtype: str) -> dict:
    return {name: Data(dtype, shape, "small") for name, shape in SHAPES.items()}


def cases() -> Iterator[Case]:
    for name, expressions in WITHOUT_COPIES.items():
        yield Case(
            name, each(expressions), inputs("complex64"), most_kernels=0, counts_on_library=True
        )
    for name, expressions in WITH_COPIES.items():
        yield Case(name, each(expressions), inputs("complex64"))
    for dtype in ("float16", "float32", "float64", "complex128"):
        yield Case(dtype, each("a @ b; conj(a).T @ t; t @ u"), inputs(dtype))
    for name, layout in LAYOUTS.items():
        factors = {key: Data("float64", SHAPES[key], layout=layout) for key in "abtu"}
        yield Case(name, "y = a @ b; z = t @ u", factors, {"y": Into(layout), "z": Into(layout)})

    single = inputs("float32")
    yield Case("in-place", "q = q @ q", single, {"q": "q"})
    yield Case("over-another-input", "y = a @ q; z = sum(t[0] * y)", single, {"y": "t[0]"})
    yield Case("wider-output", "y = a @ b", single, {"y": Into(dtype="complex128")})
    yield Case("outputs-as-operands", "h = a * 2; y = h @ q; z = y @ b; w = y", single)
    yield Case("output-and-its-function", "y = a @ b; z = y + 1", single)
    yield Case("then-updated", "y = t @ q\nfor _ in range(8):\n    y[1, _] = _", single)
    state = {"x": Data("float64", (40, 48), "unit"), "w": Data("float64", (48, 48), "unit")}
    yield Case("residual", RESIDUAL, state, {"x": "x"})

    # The result is cut into tiles, with a remainder either way.
    for order in "CF":
        tiled = {
            "a": Data("float32", (1100, 17), layout=Layout(order)),
            "b": Data("float32", (17, 1030), layout=Layout(order)),
            "c": Data("float32", (1030,)),
        }
        program, copies = "y = maximum(a @ b + c, 0)", 2 if order == "F" else 0
        yield Case(f"tiled-{order}", program, tiled, most_kernels=1, factor_copies=copies)
