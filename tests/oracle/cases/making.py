"""Arrays made from nothing but literals, shapes and scalars."""

from collections.abc import Iterator

from ..case import Case, each
from ..data import Data

EXPRESSIONS = {
    "constant": """zeros((3, 4)); ones((3, 4), int8); ones([3, 4], dtype=complex64);
        full((3, 4), 2.5); full((3, 4), 7); full((3, 4), True); full((3, 4), s, float32);
        full((3, 4), [1, 2, 3, 4]); full(x.shape, 2.9, dtype=int32)""",
    "like": """zeros_like(x); ones_like(x); full_like(x, 3); full_like(x, s); ones_like(x, bool);
        zeros_like(x, dtype=uint16)""",
    "empty-and-rank-0": "zeros(0); ones((2, 0, 3)); zeros(()); arange(0); arange(5, 2); array([])",
    "integer-ranges": """arange(7); arange(2, 9); arange(20, 0, -3); arange(-3, 4, dtype=int8);
        arange(k + 2); arange(7, dtype=float32)""",
    "float-ranges": "arange(0, 1, 0.1); arange(10.0); arange(1, 2, 0.1); arange(2.5, -2.4, -0.5)",
    "long-range": "arange(100003) * 3",
    "linspace": """linspace(0, 1, 11); linspace(-2, 7.3, 11, endpoint=False); linspace(s, 1, 11);
        linspace(0, 1, num=11, dtype=float32); linspace(3, 3, 11)""",
    "short-linspace": "linspace(0, 1); linspace(2, 3, 1); linspace(2, 3, 0)",
    "eye": "eye(4); eye(4, k=1); eye(4, 4, -2); eye(4, dtype=bool); eye(3, 4) * x; eye(3, 4, 9)",
    "literals": """array([[1, 2], [3, 4]]); array([[1, 2.5], [True, 0]]); array([[1j, 2], [3, 4]]);
        array([[True, False]] * 2); array(((1, 2), (3, 4)), float32); array([[s, k], [1, -s]])""",
    "of-arrays": "array([x[0], x[2], -x[1]]); array(x, dtype=int16); x + [1, 2, 3, 4]; array(x)",
    "table": "array([i * i % 17 for i in range(1001)]) + arange(1001)",
    "numbers": "pi; e; -inf; nan; True; 7; 2 - 1j; float32(0.1); s * k; uint64(2**64 - 1)",
}


def cases() -> Iterator[Case]:
    for name, expressions in EXPRESSIONS.items():
        yield Case(name, each(expressions), {"x": Data("float32", (3, 4)), "s": 0.3, "k": 5})
