"""Programs whose shapes lead the compiler down its rarer paths. Integers keep their sums exact."""

from collections.abc import Iterator

from ..case import Case
from ..data import Data


def small(*shape: int, dtype: str = "int32") -> Data:
    return Data(dtype, shape, "small")


def repeated(times: int, start: str, step: str) -> str:
    return f"y = {start}\nfor _k in range({times}):\n    {step}"


def cut_folds() -> Iterator[Case]:
    yield Case(
        "pieces-of-short-axes",
        "y = sum(x[:, :3, :3, :3, :3, :3, :3, :3, :3, :3])",
        {"x": small(9, *[4] * 9, dtype="int8")},
    )
    yield Case(
        "pieces-shorter-than-a-team",
        "v = v * 2; y = sum(v * max(m, 1))",
        {"v": small(600), "m": small(600, 2048, dtype="int8")},
        {"v": "v"},
    )
    for name, shape in {"exchange": (5001, 16), "barrier": (601, 2048)}.items():
        yield Case(f"uneven-pieces-around-{name}", "y = sum(max(m, 1))", {"m": small(*shape)})


def cases() -> Iterator[Case]:
    yield from cut_folds()
    yield Case(
        "second-store-in-place",
        "_s = max(w, 1, keepdims=True) + sum(x, 1, keepdims=True); z = u + _s; x = x + _s",
        {"x": small(8, 100), "u": small(8, 100), "w": small(8, 1024)},
        {"x": "x"},
    )
    yield Case(
        "zero-signs-whatever-the-lanes",
        "y = einsum('ij,ij->i', concatenate([-a, a]), b)",
        {"a": small(53, 3, dtype="float32"), "b": small(106, 3, dtype="float32")},
    )
