"""Python's own behaviour, which a compiled function must keep or else refuse."""

import copy
import gc
import math
import weakref

import numpy as np
import pytest
import weft
from numpy.testing import assert_allclose

X = np.array([1.0, 2.0, 3.0])
steps = 0
state = X
log = []


def helper(x):
    return x + 1


helper.gain = 3


class Chooser:
    def pick(self, w):
        return w if isinstance(w, np.ndarray) else 0


def compares(x, dtype=np.float32, act=np.tanh, function=None):
    assert x.ndim == 1
    tests = [dtype == np.float32, dtype in (np.float32, np.int8), act == np.tanh, act != np.exp]
    tests += [{np.float64: True}.get(x.dtype.type), isinstance(np.pi, (np.float32, float))]
    tests += [isinstance(max(x.shape), int), {2: True}[abs(-2)], function == helper]
    return Chooser().pick(x) * helper.gain + len([test for test in tests if test])


def test_a_trace_compares_types_and_functions_as_python_does():
    assert_allclose(weft.jit(compares)(X, function=helper), 3 * X + 9)


@pytest.mark.parametrize("value", [np.uint8([12]), np.float32([100])])
def test_math_has_double_precision(value):
    def function(a):
        return math.exp(a[0]) + math.log10(a.max())

    assert_allclose(weft.jit(function)(value), function(value), rtol=1e-15)


def test_changes_to_outer_values_are_kept():
    @weft.jit
    def count(x):
        global steps
        steps += 1
        return x * steps

    @weft.jit
    def note(x):
        log.append(1)
        return x * len(log)

    assert [float(call(X)[0]) for call in (count, count, note, note)] == [1, 2, 1, 2]
    assert (steps, log) == (2, [1, 1])


def test_a_trace_keeps_no_old_global_alive():
    global state
    state = X.copy()
    first = weakref.ref(state)
    gc.disable()
    try:
        weft.jit(compares)(X)
        state = X
        assert first() is None
    finally:
        gc.enable()


class Stepper:
    def advance(self):
        global steps
        steps += 1

    def scale(self, x):
        return x * steps


def test_methods_and_a_trace_share_their_globals():
    global steps

    @weft.jit
    def assigns(stepper, x):
        global steps
        steps = 2
        return stepper.scale(x)

    @weft.jit
    def reads(stepper, x):
        stepper.advance()
        return x * steps

    steps = 0
    assert_allclose(assigns(Stepper(), X), 2 * X)
    assert_allclose(reads(Stepper(), X), 3 * X)
    steps = 0


def test_a_function_that_assigns_a_global_is_left_as_it_is():
    def assigns(x):
        globals()["steps"] = 5
        return x * steps

    def fills(x):
        global steps
        steps, y = 0, np.zeros(3)
        y[:] = x

    assert_allclose(weft.jit(assigns)(X), 5 * X)
    with pytest.raises(TypeError, match=r"fills\(\) assigns to a global"):
        weft.jit(fills)(X)


def test_a_predicate_of_math_gives_one_of_pythons_bools():
    function = weft.jit(lambda x, s: x if math.isfinite(s) is False else -x)
    assert_allclose(function(X, math.inf), X)
    assert_allclose(function(X, 1.0), -X)


def test_functions_of_plain_numbers_are_pythons():
    @weft.jit
    def function(x):
        root = math.sqrt(x.shape[0] + 1)
        assert (f"{root:.1f}", type(sum(range(4)))) == ("2.0", int)
        assert repr(x.nbytes) == "<traced int64 array of shape ()>"
        return copy.deepcopy(x) * root

    assert_allclose(function(X), 2 * X)


def test_a_view_of_a_buffer_is_read_when_it_is_used():
    buffer = X.copy()
    view = np.broadcast_to(buffer, (3,))

    @weft.jit
    def function(x):
        y = x * view
        buffer[:] = 0
        return y + view

    assert_allclose(function(X), X * X)


def test_a_tensor_is_read_when_it_is_used():
    torch = pytest.importorskip("torch")
    gain = torch.ones(3)

    @weft.jit
    def function(x):
        assert isinstance(x, torch.Tensor)
        return x * gain + x * gain.add_(1)

    assert_allclose(function(torch.ones(3)), 3)


def test_new_code_in_a_helper_is_noticed(monkeypatch):
    function = weft.jit(lambda x: helper(x))
    assert_allclose(function(X), X + 1)
    monkeypatch.setattr(helper, "__code__", (lambda x: x + 50).__code__)
    assert_allclose(function(X), X + 50)


def catches(x):
    try:
        return np.linalg.cholesky(x)
    except Exception:
        return x


def converts(x):
    try:
        return x * float(x.sum())
    except ValueError:
        return x


def sets(x):
    assert x.ndim
    z = np.zeros(3)
    z.flat = x
    return z


def keeps(x):
    global state
    state = state + x
    return x


def flips(x):
    assert x.ndim
    np.flip(x)[0] = 0
    return x


@pytest.mark.parametrize(
    ("function", "says"),
    [
        (catches, "no cholesky"),
        (converts, "no values yet"),
        (sets, "flat"),
        (flips, "a view"),
        (keeps, "global state"),
    ],
)
def test_what_a_trace_would_get_wrong_is_refused(function, says):
    with pytest.raises(weft.InputError, match=says):
        weft.jit(function)(X)
    assert state is X


def test_a_matrix_is_refused():
    with pytest.raises(weft.InputError, match="matrix"):
        weft.evaluate("a * a", a=np.eye(2).view(np.matrix))
