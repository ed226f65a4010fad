"""weft.jit, from source and by tracing."""

import collections
import importlib.util
import math
import re
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import numpy
import numpy as xp
import pytest
import weft
from numpy import maximum as larger
from numpy.testing import assert_allclose, assert_array_equal
from weft import sum as total

X = xp.arange(6, dtype=xp.float32).reshape(2, 3)
WEIGHTS = [1, -2, 1]
SCALE = 2.0
max_ = 100


def softmax(x: xp.ndarray, axis: int = -1) -> xp.ndarray:
    """Has a docstring
    of two lines."""
    e: xp.ndarray = numpy.exp(x - x.max(axis=axis, keepdims=True))
    return e / xp.sum(e, axis=axis, keepdims=True)


def layer(x, /, *biases, gain=SCALE / 4, axis=None):
    for bias in biases:
        x = larger(x + bias, 0)
    return total(softmax(x * gain) * math.pi, axis=axis)


def second_difference(u):
    inner = sum(w * u[:, k : u.shape[1] - 2 + k] ** 2 for k, w in enumerate(WEIGHTS))
    v = xp.zeros(xp.asarray(u).shape, xp.float32)
    v[:, 1:-1] = inner * SCALE
    return v


def halve(x, times):
    return x if times == 0 else halve(x / 2, times - 1)


def confusing(max, np, X=1):
    """Its names hide a built-in that softmax needs, NumPy's prefix and a global."""
    return softmax(max) + xp.abs(np) + X + max_ + sum(SCALE for SCALE in range(3)) * SCALE


def accumulate(x, axis):
    y = x.copy()
    y += xp.float64(0.1) * x.sum(axis, keepdims=True)
    y[y > 2] *= 2
    y[1:] -= xp.finfo(y.dtype).eps
    return y


def pythons_sum(x):
    terms = [k * x for k in range(3)]
    return sum(terms) + sum((x, x), start=1)


def with_math(x):
    step = min(0.5, 1 / x.max(), x[0, 1])
    return step * x / math.sqrt(x.shape[0]) + max(x[0, 0], x[1, 1])


CALLS = [
    (with_math, (X,), {}),
    (pythons_sum, (X,), {}),
    (accumulate, (X, xp.int64(1)), {}),
    (softmax, (X,), {}),
    (softmax, (), {"x": X, "axis": 0}),
    (layer, (X, -1.0, X[0]), {"axis": 0}),
    (second_difference, (X,), {}),
    (halve, (X, 3), {}),
    (confusing, (X, -X), {}),
]


def without_source(function):
    """The function as it would be if it had been typed at a prompt."""
    code = function.__code__.replace(co_filename="<stdin>")
    twin = type(function)(code, function.__globals__, None, function.__defaults__)
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin


@pytest.mark.parametrize("is_traced", [False, True])
@pytest.mark.parametrize(("function", "arguments", "keywords"), CALLS)
def test_it_gives_what_python_gives(function, arguments, keywords, is_traced):
    compiled = weft.jit(without_source(function) if is_traced else function)
    expected = xp.asarray(function(*arguments, **keywords))
    assert_allclose(xp.asarray(compiled(*arguments, **keywords)), expected, 1e-6, strict=True)
    assert (compiled._translation is None) == is_traced


def checked(x, mode):
    assert x.ndim == 2
    if mode != "plain":
        raise KeyError(f"no mode {mode}")
    return x if isinstance(x, xp.ndarray) else -x


def counting(x):
    import numpy as np

    y, k = np.zeros(x.shape), 0
    while k < 2:
        y[k] = x[k] * k
        k += 1
    return y


def with_methods(x, name):
    shape = list(x.shape)
    shape.insert(0, 1)
    return x.reshape(shape)[..., xp.argsort([3, 1, 2])] * len(name.strip())


@pytest.mark.parametrize(
    ("function", "arguments"), [(checked, ["plain"]), (counting, []), (with_methods, [" ab "])]
)
def test_python_runs_what_the_language_lacks(function, arguments):
    got = weft.jit(function)(X, *arguments)
    assert_array_equal(xp.asarray(got), function(X, *arguments), strict=True)


def test_its_own_exceptions_pass():
    with pytest.raises(KeyError, match="no mode odd"):
        weft.jit(checked)(X, "odd")


def test_dicts_and_named_tuples_go_in_and_out():
    State = collections.namedtuple("State", "position speed")
    step = weft.jit(lambda s: State(s.position + s.speed, xp.zeros(2)))
    assert_array_equal(step(State(X, 2)).position, X + 2)
    moments = weft.jit(lambda x: {"mean": x.mean(), "top": x.max()})(X)
    assert {name: value.item() for name, value in moments.items()} == {"mean": 2.5, "top": 5}


def sorting(x):
    x.sort()
    return x


def filling(x):
    xp.fill_diagonal(x, 0)
    return x


def through_rows(x):
    for row in x:
        row[0] = 1
    return x


@pytest.mark.parametrize(
    ("function", "message"),
    [(sorting, "'sort'"), (filling, "fill_diagonal"), (through_rows, "changes a view")],
)
def test_a_trace_loses_no_change(function, message):
    with pytest.raises(weft.InputError, match=message):
        weft.jit(without_source(function))(X)


def test_a_trace_has_a_limit(monkeypatch):
    def endless(x):
        while True:
            x = x + 1

    monkeypatch.setattr(weft._expression, "MOST_STEPS", 1000)
    with pytest.raises(weft.InputError, match="limit of 1,000 operations"):
        weft.jit(endless)(X)


def test_repeated_calls_with_defaults_tuples_and_out():
    f, out = weft.jit(lambda x, a=2, b=3: (a * x + b, x.sum())), xp.empty_like(X)
    for _ in range(2):
        for arguments, expected in [((), 2 * X + 3), ((5,), 5 * X + 3), ((5, 7), 5 * X + 7)]:
            first, second = f(X, *arguments)
            assert (first.tolist(), second.item()) == (expected.tolist(), 15)
        assert f(X, out=(out, None))[0] is out
        with pytest.raises(weft.InputError, match="out has 1"):
            f(X, out=out)


def test_it_is_one_fused_program():
    for function in (softmax, without_source(softmax)):
        assert weft.jit(function).explain(xp.ones((64, 512), xp.float32)).kernels == 1


def test_it_looks_like_the_function():
    compiled = weft.jit(device="cpu")(softmax)
    assert (compiled.__name__, compiled.__doc__) == ("softmax", softmax.__doc__)
    with pytest.raises(TypeError, match="missing a required argument: 'x'"):
        compiled()
    with pytest.raises(TypeError, match="takes a def or a lambda"):
        weft.jit(xp.exp)


def test_outer_names_are_read_at_each_call():
    shift, table, step = 1, X, xp.negative

    @weft.jit
    def f(x):
        return step(x) + shift * table

    assert_array_equal(f(X), 0 * X)
    shift, table = 3, 2 * X
    assert_array_equal(f(X), 5 * X)
    step = weft.jit(lambda v: v + v)
    assert_array_equal(f(X), 8 * X)
    assert f._translation is not None


def test_the_language_needs_no_import():
    @weft.jit
    def f(x):
        return sum(rsqrt(x), axis=0), xp.sigmoid(0 * x).astype(weft.float64)  # noqa: F821

    traced = weft.jit(without_source(lambda x: sum(rsqrt(x), axis=0)))  # noqa: F821
    assert traced(xp.full((2, 1), 4.0)).tolist() == [1]
    first, second = f(xp.full((2, 1), 4.0))
    assert (first.tolist(), second.tolist()) == ([1], [[0.5], [0.5]])


def test_lambdas_on_one_line():
    plus, minus, make = lambda x: x + 1, lambda x: x - 1, lambda n: lambda x: x * n
    compiled = [weft.jit(f) for f in (plus, minus, make(5))]
    assert [f(xp.array(2)).item() for f in compiled] == [3, 1, 10]
    assert all(f._translation for f in compiled)


def test_out_and_device_are_options_unless_they_are_parameters():
    out = xp.empty_like(X)
    assert weft.jit(lambda x: x + 1)(X, out=out, device="cpu") is out
    assert_array_equal(out, X + 1)
    assert_array_equal(weft.jit(lambda out, device: out + device)(out=X, device=1), X + 1)


def test_objects_dicts_and_functions_are_arguments_too():
    @dataclass
    class Model:
        rate: float

        @weft.jit
        def step(self, x, parameters, activation):
            return x + self.rate * activation(x * parameters["w"])

    for rate in (0.5, 2.0):
        assert_array_equal(Model(rate).step(X, {"w": X}, lambda v: -v), X - rate * X * X)


def test_a_decorated_helper():
    def twice(function):
        return lambda *values, **keywords: function(function(*values, **keywords))

    step = twice(lambda x: x + 1)
    assert_array_equal(weft.jit(lambda x: step(x))(X), X + 2)


def test_a_function_must_return_something():
    for function in (lambda x: None, without_source(lambda x: None)):
        with pytest.raises(weft.InputError, match="got None"):
            weft.jit(function)(X)


def helper_with_a_fault(θ, y):
    return θ * 2 + θ @ y


def test_an_error_points_into_the_file():
    @weft.jit
    def f(x):
        y = x + 1
        return helper_with_a_fault(x,   y)  # fmt: skip

    with pytest.raises(weft.InputError) as caught:
        f(X)
    first, *rest = str(caught.value).split("\n")
    line = helper_with_a_fault.__code__.co_firstlineno + 1
    assert first.startswith(f'File "{__file__}", line {line}, in helper_with_a_fault: ')
    assert rest == [
        "    return θ * 2 + θ @ y",
        "                   ^^^^^",
        f'called from File "{__file__}", line {line + 7}, in f:',
        "    return helper_with_a_fault(x,   y)  # fmt: skip",
        "           ^^^^^^^^^^^^^^^^^^^",
    ]


def test_an_error_in_a_traced_function_has_its_line():
    line = helper_with_a_fault.__code__.co_firstlineno + 1
    with pytest.raises(weft.InputError, match=f'^File "<stdin>", line {line}: '):
        weft.jit(without_source(helper_with_a_fault))(X, X)


@pytest.mark.parametrize("is_traced", [False, True])
def test_a_branch_on_an_array_is_refused(is_traced):
    def f(x):
        return x if x.sum() > 0 else -x

    with pytest.raises(weft.InputError, match="where"):
        weft.jit(without_source(f) if is_traced else f)(X)


def test_a_helper_does_not_see_the_caller_s_names():
    def helper():
        return x  # noqa: F821

    with pytest.raises(weft.InputError, match="'x' is not defined"):
        weft.jit(lambda x: helper())(X)


def test_a_file_that_has_changed_is_not_believed(tmp_path):
    path = tmp_path / "changing.py"
    path.write_text("def f(x):\n    return x + 1\n")
    module = importlib.util.module_from_spec(importlib.util.spec_from_file_location("m", path))
    module.__spec__.loader.exec_module(module)
    path.write_text("def f(x):\n    return x - 1\n")
    assert_array_equal(weft.jit(module.f)(X), X + 1)


def test_the_module_has_the_names_of_the_language():
    page = (Path(__file__).parents[2] / "docs/language.md").read_text()
    tables = page[page.index("## Functions") : page.index("### Beyond NumPy")]
    listed = " ".join(re.findall(r"^\| [^|]*\| `([a-z0-9_ ]+)`", tables, re.MULTILINE)).split()
    names = [name for name in vars(weft.language) if not name.startswith("_")]
    assert len(listed) > 150
    assert set(listed) <= set(names)
    assert weft.evaluate(f"len([{', '.join(names)}])").item() == len(names)


class Tenfold:
    def __init__(self, function):
        self._function = function

    def __call__(self, x):
        return 10 * self._function(x)


TENFOLD = Tenfold(lambda x: x * x)
LONG = [1.0] * 40


@pytest.mark.parametrize(
    "function",
    [
        lambda x, y: TENFOLD(x),
        lambda x, y: x * len(LONG + LONG) * LONG[0],
        lambda x, y: x if x is y else -x,
    ],
)
def test_what_only_python_can_tell_is_traced(function):
    for other in (X, X.copy()):
        assert_array_equal(
            xp.asarray(weft.jit(function)(X, other)), function(X, other), strict=True
        )


def test_an_outer_list_keeps_its_meaning_as_it_grows():
    items = [1, 2]
    compiled = weft.jit(lambda x: x * len(items * 2))
    assert compiled(1).item() == 4
    items *= 50
    assert compiled(1).item() == 200


@pytest.mark.parametrize("is_traced", [False, True])
def test_what_would_silently_differ_from_python_is_refused(is_traced):
    def floor(x):
        return max(xp.sum(x), 0)

    def double_rows(x):
        for row in x:
            row *= 2
        return x

    for function, words in ((floor, "use maximum"), (double_rows, "this changes")):
        with pytest.raises(weft.InputError, match=words):
            weft.jit(without_source(function) if is_traced else function)(X)


def test_a_trace_reads_a_real_array_as_it_was():
    def doubling(x, state):
        for _ in range(3):
            x = x + state.weights
            state.weights *= 2
        is_plain = xp.issubdtype(x.dtype, xp.floating) and not hasattr(x, "toarray")
        return sum(map(xp.negative, [x])) if is_plain else x

    state = SimpleNamespace(weights=xp.ones(3))
    assert_array_equal(weft.jit(doubling)(X, state), -X - 7)


def test_a_trace_refuses_to_lose_a_change():
    def keep(x, state):
        state.kept = state.kept + x
        return x

    def push(x, state):
        state.real -= x
        return x

    def descend(x, state):
        values = [x * 1]
        for value in values:
            value -= len(state.real)
        return values

    state = SimpleNamespace(kept=0, real=xp.zeros((2, 3)))
    weft.jit(keep)(X, state)
    for function, words in ((keep, "was kept"), (push, "real array"), (descend, "does nothing")):
        with pytest.raises(weft.InputError, match=words):
            weft.jit(function)(X, state)
    assert_array_equal(state.real, xp.zeros((2, 3)))
