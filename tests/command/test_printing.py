"""Results are printed exactly as NumPy prints them.

WEFT_PRINT_CASES sets the number of random arrays of each type.
"""

import os

import numpy as np
import pytest

pytestmark = pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.3.0",
    reason="NumPy before 2.3 prints large float16 and float32 values another way",
)

CASES = int(os.environ.get("WEFT_PRINT_CASES", "24"))
BATCH = 32
SHAPES = [(), (), (5,), (31,), (3, 4), (2, 3, 9), (1001,), (7, 150)]
SPECIAL = [0.0, -0.0, np.nan, -np.nan, np.inf, -np.inf, 1.0, 1e-4, 1e3, 1e6, 1e8, 1e16]


def assert_prints(weft, arrays):
    for start in range(0, len(arrays), BATCH):
        batch = {f"x{i}": array for i, array in enumerate(arrays[start : start + BATCH])}
        for name, array in batch.items():
            np.save(name, array)
        printed = weft("eval", ", ".join(batch), *(f"{name}={name}.npy" for name in batch))
        assert printed == "".join(str(array) + "\n" for array in batch.values())


def random_reals(rng, shape, dtype):
    decades = {2: 5, 4: 40, 8: 310}[np.dtype(dtype).itemsize]
    match rng.integers(5):
        case 0:
            values = rng.normal(size=shape) * 10.0 ** rng.integers(-5, 9)
        case 1:
            values = np.round(rng.normal(size=shape) * 100, rng.integers(4))
        case 2:
            values = rng.normal(size=shape) * 10.0 ** rng.uniform(-decades, decades, shape)
        case 3:
            values = 2.0 ** rng.integers(-3 * decades, 3 * decades, shape)
        case _:
            values = rng.uniform(1, 2, shape) * 10.0 ** rng.integers(-4, 9)
    special = rng.random(shape) < rng.choice([0, 0, 0.3])
    return np.where(special, rng.choice(SPECIAL, shape), values).astype(dtype)


def random_array(rng, shape, dtype):
    if dtype.kind == "b":
        return np.asarray(rng.random(shape) < rng.choice([0.5, 1]))
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        values = rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)
        return np.asarray(values >> int(rng.integers(limits.bits)))
    if dtype.kind != "c":
        return random_reals(rng, shape, dtype)
    values = np.empty(shape, dtype)
    values.real = random_reals(rng, shape, values.real.dtype)
    values.imag = random_reals(rng, shape, values.real.dtype)
    return values


def test_random_arrays(weft, dtype):
    rng = np.random.default_rng(list(dtype.name.encode()))
    with np.errstate(all="ignore"):
        arrays = [random_array(rng, SHAPES[i % len(SHAPES)], dtype) for i in range(CASES)]
    assert_prints(weft, arrays)


def test_layout(weft):
    shapes = [(0,), (2, 0, 3), (1, 1, 1), (1000,), (7, 7, 21), (6, 200), (2,) * 10, (2, 1, 2, 40)]
    assert_prints(weft, [np.arange(np.prod(shape)).reshape(shape) for shape in shapes])


def test_words_wider_than_the_line(weft):
    assert_prints(weft, [np.full((1,) * 15 + (3,), -np.pi * 1e100 * (1 + 1j))])


def test_hidden_elements_do_not_set_the_format(weft):
    values = np.ones(2000)
    values[1000] = 1e30
    assert_prints(weft, [values])


@pytest.mark.parametrize("name", ["float16", "float32", "float64"])
def test_edges_of_notation(weft, name):
    limits = np.finfo(name)
    pairs = [[1, 1000], [1, 1001], [1e-4, 1e-3], [9.9e-5, 1e-3], [999, 998], [999999, 1e4]]
    pairs += [[1e8, 1e7], [0.999999999, 0.5], [1e-5, 1 / 3], [np.nan, -np.inf], [-0.0, np.nan]]
    pairs += [[limits.max, limits.smallest_subnormal], [9.9999999999e99, 1]]
    with np.errstate(over="ignore"):
        arrays = [np.array(pair, name) for pair in pairs]
    assert_prints(weft, arrays + [np.array(array[0]) for array in arrays])


def test_complex_scalars(weft):
    values = [0j, 2j, complex(-0.0, 1), 1 - 0.5j, 1e16 + 1e-5j, complex(np.nan, -np.inf)]
    assert_prints(weft, [np.array(value) for value in values])
