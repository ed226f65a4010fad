"""Whole programs as users write them."""

from collections.abc import Iterator

from ..case import Case
from ..data import Data

SOFTMAX = """
    def softmax(x):
        e = exp(x - max(x, axis=-1, keepdims=True))
        return e / sum(e, axis=-1, keepdims=True)

    y = softmax(x)
"""
LAYER_NORM = """
    _centered = x - mean(x, axis=1, keepdims=True)
    y = _centered * rsqrt(mean(_centered**2, axis=1, keepdims=True) + 1e-5) * gain + bias
"""
ARC = """
    _h = sin((c - a) / 2)**2 + cos(a) * cos(c) * sin((d - b) / 2)**2
    y = 2 * 6371.0 * arctan2(sqrt(_h), sqrt(1 - _h))
"""
GELU = "y = 0.5 * x * (1 + tanh(0.7978845608 * (x + 0.044715 * x * x * x)))"
LAPLACE = "y = sum(roll(u, step, axis) for axis in range(3) for step in (1, -1)) - 6 * u"
NEAREST = "y = argmin(sum((x[:, None] - c[None])**2, axis=-1), axis=1)"
STATEMENTS = '''
    """Most of the language at once."""
    def horner(x, coefficients, scale=1):
        total = zeros_like(x)
        for c in reversed(coefficients):
            total = total * x + c
        return total * scale

    def shifted(axis):
        return lambda x, by=1: np.roll(x, by, axis)

    _terms = []
    for _i, (_move, _weight) in enumerate(zip([shifted(0), shifted(1)], (0.5, -2))):
        if _i == steps:
            break
        elif _weight > 0 and x.ndim == 2:
            _terms.append(_move(x) * _weight)
        else:
            _terms += [_move(x, by=-2)]
    first, *_rest = _terms
    y = horner(first, [1, 2, 3], scale=s); y -= _rest[-1]
    e = max = x if flag else -x
    z = np.max(max, axis=0) + sum(row * k for k, row in enumerate(x) if k % 2)
'''
LIFE = """
    _board = x > 0
    for _ in range(3):
        _near = sum(roll(_board, (i, j), (0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)
        _board = (_near == 3) | (_board & (_near == 2))
    y = _board
"""
MANDELBROT = """
    _c = linspace(-2, 1, 40) + 1j * linspace(-1, 1, 30)[:, None]
    _z = _c
    for _ in range(4):
        _z = _z * _z + _c
    y = abs(_z)
"""


def single(*shape: int, values: str = "normal") -> Data:
    return Data("float32", shape, values)


def cases() -> Iterator[Case]:
    x = {"x": single(301, 1024)}
    yield Case("triad", "z = 2.5 * x + y", {**x, "y": single(301, 1024)}, most_kernels=1)
    yield Case("gelu", GELU, x, most_kernels=1)
    yield Case(
        "arc", ARC, {name: Data("float64", (50_001,), "unit") for name in "abcd"}, most_kernels=1
    )
    yield Case("dot", "z = sum(x * y)", {**x, "y": single(301, 1024)}, most_kernels=2)
    yield Case("colsum", "y = sum(x * x, axis=0)", x, most_kernels=2)
    yield Case("softmax", SOFTMAX, x, most_kernels=1)
    for shape in ((5, 3), (20_001, 5), (2, 100_003), (77,)):
        yield Case("softmax-" + "x".join(map(str, shape)), SOFTMAX, {"x": single(*shape)})
    yield Case("softmax-in-place", SOFTMAX, x, into={"y": "x"})
    inputs = {**x, "gain": single(1024), "bias": single(1024)}
    yield Case("layernorm", LAYER_NORM, inputs, most_kernels=1)
    inputs = {"a": single(517, 389), "b": single(389, 517)}
    yield Case("transpose", "y = a + b.T", inputs, most_kernels=1)
    inputs = {"x": single(5003, 8, values="small"), "c": single(64, 8, values="small")}
    yield Case("nearest", NEAREST, inputs, most_kernels=1)
    yield Case("laplace", LAPLACE, {"u": Data("float64", (37, 41, 67))}, most_kernels=1)
    inputs = {**x, "p": single(301, 1024), "s": 0.25}
    yield Case("update-and-norm", "x -= s * p; norm = sum(x * x)", inputs, into={"x": "x"})
    yield Case("statements", STATEMENTS, {"x": single(6, 11), "s": 0.5, "steps": 2, "flag": False})
    yield Case("life", LIFE, {"x": single(33, 47)})
    yield Case("mandelbrot", MANDELBROT)
    names = ("int", "__global__", "threadIdx", "float4", "restrict", "i0", "main", "θ")
    program = "kernel = " + " + ".join(names) + " # */ \\"
    yield Case("names-stay-text", program, dict.fromkeys(names, single(9)))
