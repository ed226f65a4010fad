"""Patches, pooling and correlation."""

from collections.abc import Iterator

from ..case import Case, each
from ..data import Data, given

EXPRESSIONS = {
    "valid": "patches(x, 3, 1); patches(x, (2, 3), (1, 2)); patches(x, 2, (2, 0), stride=(3, 1))",
    "same": """patches(x, 3, (1, 2), padding='same'); patches(x, 4, -1, stride=3, padding='same');
        patches(x, 1, 1, stride=4, padding='same'); patches(v, 9, 0, padding='same', fill=-1)""",
    "spread": """patches(x, 3, 2, dilation=2); patches(x, 2, 1, inflation=3, fill=5);
        patches(x, (2, 3), (1, 2), 2, (3, 1), (1, 2), [(1, 0), (2, 4)])""",
    "numpys": "sliding_window_view(x, (2, 3), (0, 2)); sliding_window_view(v, 2)",
    "correlate": "correlate(x, k, (1, 2)); correlate(x, k, (2, 0)); correlate(x, v, axes=-1)",
    "modes": """correlate(x[0, 0], v); correlate(x[0, 0], v, 'same'); correlate(v, x[0, 0], 'same');
        correlate(v, x[0, 0], mode='full'); convolve(x[0, 0], v); convolve(v, x[0, 0], 'same')""",
}
POOL = "y = max(patches(x, 3, (1, 2), stride=2), axis=(-2, -1))"


def cases() -> Iterator[Case]:
    for name, expressions in EXPRESSIONS.items():
        dtype = "complex64" if name in ("correlate", "modes") else "float32"
        inputs = {"x": Data(dtype, (3, 8, 11)), "k": Data(dtype, (2, 3)), "v": Data(dtype, (4,))}
        yield Case(name, each(expressions), inputs)
    yield Case(
        "correlate-does-not-flip",
        "y = correlate(x, [1, 10], 0)",
        {"x": given("int64", [1, 2, 4, 8])},
        reference="y = [21, 42, 84]",
    )
    inputs = {"x": Data("float32", (301, 413)), "k": Data("float32", (5, 5))}
    yield Case("image", "y = correlate(x, k, (0, 1))", inputs, most_kernels=1)
    yield Case("pool", POOL, {"x": Data("float32", (3, 29, 29, 64))}, most_kernels=1)
