"""The programs that the manual shows."""

from collections.abc import Iterator

from ..case import Case
from ..data import Data, given
from ..memory import Layout

SOFTMAX = """
    def softmax(x):
        e = exp(x - max(x, axis=-1, keepdims=True))
        return e / sum(e, axis=-1, keepdims=True)

    y = softmax(a @ w + b)
"""
LAPLACIAN = "laplacian = sum(roll(u, step, axis) for axis in range(3) for step in (1, -1)) - 6 * u"
POOL = "pooled = max(patches(image, 3, (1, 2), stride=2), axis=(-2, -1))"
LOOKUPS = """
    hidden = tanh(table[tokens] + bias)
    best = scores[arange(n), argmax(scores, axis=1)]
    grid[rows, columns] = values
    counts = scatter_add(zeros(256, int64), pixels.ravel(), 1)
"""
REDUCERS = """
    length = reduce(hypot, x, 0, axis=-1)
    parity = reduce(lambda a, b: a ^ b, bits, 0, axis=None)
"""
AVERAGE = """
    def merge(a, b):
        total = a[0] + b[0]
        return total, a[1] + (b[1] - a[1]) * where(total > 0, b[0] / total, 0)

    total, average = reduce(merge, (weights, x), (0, 0))
"""


def floats(**shapes: tuple[int, ...]) -> dict:
    return {name: Data("float64", shape) for name, shape in shapes.items()}


def cases() -> Iterator[Case]:
    yield Case("softmax", SOFTMAX, floats(a=(5, 7), w=(7, 9), b=(9,)))
    yield Case("laplacian", LAPLACIAN, floats(u=(4, 5, 6)))
    yield Case("pool", POOL, floats(image=(2, 7, 9, 3)))
    indices = {name: given("int64", [1, 0, 1]) for name in ("tokens", "rows", "columns")}
    arrays = floats(table=(2, 5), bias=(5,), scores=(4, 6), grid=(2, 2), values=(3,))
    pixels = Data("uint8", (8, 9), "bits")
    yield Case("lookups", LOOKUPS, {**indices, **arrays, "n": 4, "pixels": pixels})
    yield Case(
        "reducers",
        REDUCERS,
        {"x": given("float64", [[3, 4], [-5, 12]]), "bits": given("uint8", [[1, 3], [4, 1]])},
        reference="length = sqrt(sum(x * x, -1)); parity = bits[0, 1] ^ bits[1, 0]",
    )
    yield Case(
        "average",
        AVERAGE,
        {"weights": given("float64", [1, 1, 2, 0]), "x": given("float64", [2, 4, 7, 9])},
        reference="total = sum(weights); average = sum(weights * x) / total",
    )
    yield Case(
        "centered", "y = x - mean(x, 0)", {"x": Data("float32", (7, 19), layout=Layout("F"))}
    )
    yield Case(
        "in-place", "y = a + 1", {"m": Data("int8", (99,)), "a": "m[:-1]"}, into={"y": "m[1:]"}
    )
