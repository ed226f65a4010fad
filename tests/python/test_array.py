"""A result as a Python value, and on its way to other libraries."""

import copy
import gc
import pickle
import sys

import numpy as np
import pytest
import weft
from numpy.testing import assert_array_equal

X = np.arange(6, dtype=np.float32).reshape(2, 3)


@pytest.fixture
def result():
    return weft.evaluate("x + 1", x=X, device="cpu")


def test_it_describes_itself(result):
    assert (result.shape, result.ndim, result.size, len(result)) == ((2, 3), 2, 6, 2)
    assert (result.dtype, result.device) == (weft.float32, "cpu")
    assert repr(result) == "weft.Array([[1., 2., 3.],\n            [4., 5., 6.]], dtype=float32)"
    assert str(result) == str(X + 1)
    assert repr(weft.evaluate("x + 1", x=X[:0])).startswith("weft.Array([], shape=(0, 3)")


def test_one_element_is_a_number():
    total = weft.evaluate("sum(x)", x=X)
    assert (float(total), int(total), complex(total), bool(total)) == (15, 15, 15, True)
    assert (f"{total:.2f}", f"{total}") == ("15.00", "15.0")
    assert total == round(total) == 15
    assert total != None  # noqa: E711
    assert "abcdefg"[weft.evaluate("argmax(x)", x=X)] == "f"
    with pytest.raises(TypeError):
        len(total)


def test_it_is_indexed_as_numpy_would(result):
    assert result[1, 2] == 6
    assert (6 in result, 7 in result) == (True, False)
    assert result.tolist() == [row.tolist() for row in result] == (X + 1).tolist()
    with pytest.raises(ValueError, match="ambiguous"):
        bool(result)


def test_it_has_the_methods_of_an_array(result):
    assert (result.sum(), np.mean(result), result.nbytes) == (21, 3.5, 24)
    assert_array_equal(result.reshape(3, 2).astype(int), [[1, 2], [3, 4], [5, 6]], strict=True)
    assert not hasattr(result, "sort")


def test_operators_and_builtins_run_at_once(result):
    for got, expected in [
        (1.5 - result, 0.5 - X),
        (X * result, X * (X + 1)),
        (weft.sum(result, axis=0, keepdims=True), (X + 1).sum(0, keepdims=True)),
        (weft.zeros((2, 7), weft.int8), np.zeros((2, 7), np.int8)),
        (weft.evaluate("x + 1", x=result), X + 2),
    ]:
        assert isinstance(got, weft.Array)
        assert_array_equal(np.asarray(got), expected, strict=True)
    with pytest.raises(weft.InputError, match=r"^[^\n]*\(2, 3\)[^\n]*$"):
        result + X.T


class Legacy:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


def test_its_memory_is_shared(result):
    view = np.asarray(result)
    for other in (np.asarray(result), np.from_dlpack(result), np.from_dlpack(Legacy(result))):
        assert np.shares_memory(view, other)
    for other in (np.array(result), np.from_dlpack(result, copy=True), np.asarray(result, float)):
        assert not np.shares_memory(view, other)
        assert_array_equal(other, view)
    assert weft.evaluate("x + 1", x=Legacy(result), out=result) is result
    assert_array_equal(view, X + 2)


def test_dlpack_is_versioned_on_request(result):
    assert '"dltensor"' in repr(result.__dlpack__())
    assert '"dltensor_versioned"' in repr(result.__dlpack__(max_version=(1, 0)))
    assert result.__dlpack_device__() == (1, 0)
    with pytest.raises(BufferError):
        result.__dlpack__(dl_device=(2, 0))


def test_its_memory_lasts_as_long_as_any_view():
    large = np.ones(1 << 20)
    views = [
        take(weft.evaluate("x + 1", x=large, device="cpu")) for take in (np.asarray, np.from_dlpack)
    ]
    gc.collect()
    weft.evaluate("x + 1", x=-large)
    assert [view.sum() for view in views] == [2 << 20] * 2


def test_it_can_be_copied_and_pickled(result):
    for twin in (copy.copy(result), pickle.loads(pickle.dumps(result))):
        assert_array_equal(twin, X + 1)
        assert not np.shares_memory(twin, result)


def test_bfloat16_prints_without_ml_dtypes(monkeypatch):
    monkeypatch.setitem(sys.modules, "ml_dtypes", None)
    result = weft.evaluate("bfloat16(1.5)", device="cpu")
    assert (repr(result), float(result)) == ("weft.Array(1.5, dtype=bfloat16)", 1.5)
    with pytest.raises(ImportError, match="pip install ml_dtypes"):
        np.asarray(result)


def test_numpys_operators_in_place_write_their_array(result):
    total = alias = np.ones((2, 3), np.float32)
    total -= weft.evaluate("float64(x)", x=result)
    assert total is alias
    assert_array_equal(total, -X, strict=True)
    assert [type(v) for v in (X + result, np.float32(2) * result, result < X)] == [weft.Array] * 3
    assert_array_equal(np.hypot(result, 0, where=result > 0, out=total), X + 1, strict=True)
    assert np.add.reduce(result, None) == 21


def test_its_own_operators_in_place_write_it_unless_it_is_a_number(result):
    alias, view = result, np.asarray(result)
    result *= np.float64(2)
    assert result is alias
    assert_array_equal(view, 2 * X + 2, strict=True)
    result[0, 1:] += 1
    np.negative(result, out=result)
    assert view[0].tolist() == [-2, -5, -7]
    with pytest.raises(weft.InputError, match="shape"):
        result += np.ones((4, 2, 3))
    field = alias = weft.Field(X, 1)
    field += field
    assert_array_equal(alias, 2 * X)
    number = before = weft.evaluate("sum(x)", x=X)
    number += X
    assert (number.shape, before.item()) == ((2, 3), 15)


def test_a_plan_takes_the_names_of_its_outputs():
    plan = weft.Plan("x + 1, x * 2", x=X)
    made = plan(x=X, out=dict.fromkeys(output.name for output in plan.outputs))
    assert_array_equal(made["result[1]"], 2 * X)
    assert_array_equal(weft.evaluate("x + 1", x=X, out={"result": None})["result"], X + 1)
