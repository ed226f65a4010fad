"""weft.evaluate, plans and explanations, on NumPy's arrays and Python's values."""

import array
import ctypes
import enum
import gc
import pickle
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest
import weft
from numpy.testing import assert_array_equal

X = np.arange(6, dtype=np.float32).reshape(2, 3)
TYPES = """bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 complex64
    complex128""".split()  # noqa: SIM905


def assert_same(result, expected):
    assert_array_equal(np.asarray(result), expected, strict=True)


@pytest.mark.parametrize("dtype", [*TYPES, ml_dtypes.bfloat16])
def test_each_type_goes_in_and_out(dtype):
    x = np.arange(5).astype(dtype)
    result = weft.evaluate("x[::-1]", x=x)
    assert result.dtype == x.dtype
    assert_same(result, x[::-1])
    out = np.zeros_like(x)
    assert weft.evaluate("x[::-1]", x=x, out=out) is out
    assert_same(out, x[::-1])


def read_only(x):
    x = x.copy()
    x.flags.writeable = False
    return x


def misaligned(x):
    y = np.zeros(x.nbytes + 1, np.uint8)[1:].view(x.dtype).reshape(x.shape)
    y[...] = x
    return y


def in_record(x):
    records = np.zeros(x.shape, [("value", x.dtype), ("tag", np.uint8)])
    records["value"] = x
    return records["value"]


LAYOUTS = {
    "transposed": X.T,
    "reversed": X[::-1, ::-2],
    "broadcast": np.broadcast_to(X[0], (2, 3)),
    "read-only": read_only(X),
    "0-d": X[1, 1, ...],
    "empty": X[:0],
    "misaligned": misaligned(X),
    "byte-swapped": X.astype(">f4"),
    "in a record": in_record(X),
    "subclass": X.view(np.recarray),
}


@pytest.mark.parametrize("x", LAYOUTS.values(), ids=LAYOUTS)
def test_any_layout_is_read(x):
    assert_same(weft.evaluate("x + 1", x=x), np.asarray(x + 1))


def test_inputs_and_outputs_are_not_copied():
    vast = np.broadcast_to(np.float32(3), (1 << 20, 1 << 20))
    assert weft.evaluate("x[-1, -1]", x=vast).item() == 3
    x = X.copy()
    assert "overlap" in str(
        pytest.raises(weft.InputError, weft.evaluate, "x, x + 1", x=X, out=(x, x[::-1])).value
    )
    weft.evaluate("x + 1", x=X, out=x[::-1, ::-1])
    assert_same(x, X[::-1, ::-1] + 1)


def test_python_numbers_are_weak_and_numpy_scalars_are_not():
    class Two(enum.IntEnum):
        TWO = 2

    assert_same(weft.evaluate("x * s", x=X, s=Two.TWO), X * 2)
    for scale in (2, 2.0, True, 2j, np.float64(2), np.int64(2), np.complex128(2j)):
        assert_same(weft.evaluate("x * s", x=X, s=scale), X * scale)
    assert weft.evaluate("s", s=np.uint64(2**63)).item() == 2**63


def test_a_numpy_integer_may_be_an_axis_or_an_extent():
    for n in np.arange(2, dtype=np.int8):
        assert_same(weft.evaluate("sum(x, axis=n)", x=X, n=n), X.sum(n))
        assert_same(weft.evaluate("full(shape, n)", shape=(n + 1, 2), n=n), np.full((n + 1, 2), n))


def test_a_scalar_that_shapes_the_plan_may_change():
    for n in (1, 2, 1):
        assert_same(weft.evaluate("roll(x, n)", x=X, n=n), np.roll(X, n))


def test_lists_and_buffers_are_arrays():
    assert_same(weft.evaluate("x + 1", x=[[1, 2], [3, 4.5]]), np.array([[2, 3], [4, 5.5]]))
    assert_same(weft.evaluate("x + 1", x=range(3)), np.arange(1, 4))
    numbers = array.array("q", [1, 2, 3])
    weft.evaluate("x + 1", x=numbers, out=numbers)
    assert numbers.tolist() == [2, 3, 4]


def test_other_values_keep_their_meaning():
    result = weft.evaluate(
        """
        # An indented program.
        f(sum(reshape(concatenate(parts), shape)[key], axis=axis).astype(kind))
        """,
        parts=[X, 2 * X],
        shape=(3, -1),
        key=(slice(None, None, -1), ...),
        axis=None,
        kind=np.int16,
        f=np.negative,
    )
    assert_same(result, np.int16(-45))
    assert_same(weft.evaluate("pad(x, 1, mode)", x=X, mode="edge"), np.pad(X, 1, "edge"))


def test_text_stays_text():
    odd = "'); x = 0 #\\\n\"é"
    assert_same(weft.evaluate("x if s == t else -x", x=X, s=odd, t=odd + " "), -X)
    with pytest.raises(weft.InputError, match="not a name"):
        weft.evaluate("x", {"x": X, "x = 0; y": None})
    with pytest.raises(ValueError, match="null character"):
        weft.evaluate("x\0 + 1", x=X)


def test_an_input_may_be_called_out_or_device():
    out = np.empty_like(X)
    weft.evaluate("out + device * program", {"out": X, "device": 2}, program=3, out=out)
    assert_same(out, X + 6)
    with pytest.raises(weft.InputError, match="called out goes in a dict"):
        weft.evaluate("out + 1", out=out)
    with pytest.raises(TypeError, match="called device goes in a dict"):
        weft.evaluate("device + 1", device=X)


def test_several_results():
    low, high = weft.evaluate("min(x), max(x)", x=X)
    assert (low.item(), high.item()) == (0, 5)
    (only,) = weft.evaluate("x + 1,", x=X)
    assert_same(only, X + 1)
    first = np.empty((), np.float64)
    given, made = weft.evaluate("min(x), max(x)", x=X, out=(first, None))
    assert given is first
    assert (first, made.item()) == (0, 5)


def test_named_outputs():
    x = X.copy()
    results = weft.evaluate("y = x + 1\nx = 2 * x\nunused = 0", x=x, out={"x": x, "y": None})
    assert list(results) == ["x", "y"]
    assert results["x"] is x
    assert_same(x, 2 * X)
    assert_same(results["y"], X + 1)


def test_an_integer_past_int64_is_a_uint64():
    assert weft.evaluate("seed", seed=2**64 - 1).item() == 2**64 - 1


REFUSALS = [
    ({"x": np.ma.array(X, mask=X > 2)}, weft.InputError, "'x' is a masked array"),
    ({"x": np.array(["a"])}, weft.InputError, "'x' has the type <U1"),
    ({"x": np.zeros(2, "M8[s]")}, weft.InputError, "datetime64"),
    ({"x": np.zeros((1,) * 17)}, weft.InputError, "rank is from 0 to 16"),
    ({"x": 2**64}, weft.InputError, "too large for int64"),
    ({"x": {"a": 1}}, TypeError, "'x' is a dict"),
    ({"x": np.r_}, TypeError, "'x' is a RClass"),
    ({"x": [[1], [2, 3]]}, TypeError, "'x' is a list"),
    ({"x": lambda: 0}, TypeError, "use weft.jit"),
    ({"x": X, "out": read_only(X)}, weft.InputError, "out is read-only"),
    ({"x": X, "out": X.astype(">f4")}, weft.InputError, "byte-swapped"),
    ({"x": X, "out": np.empty(3, np.float32)}, weft.InputError, r"shape \(2, 3\)"),
    ({"x": X, "out": np.empty((2, 3), int)}, weft.InputError, "same_kind"),
    ({"x": X, "out": [0.0]}, TypeError, "out takes arrays"),
    ({"x": X, "out": (None, None)}, weft.InputError, "out has 2"),
    ({"x": X, "out": {"y": None}}, weft.InputError, "'y' is not a name"),
    ({"x": X, "device": "abacus"}, weft.InputError, "unknown device"),
]


@pytest.mark.parametrize(("arguments", "error", "message"), REFUSALS)
def test_bad_arguments_are_named(arguments, error, message):
    with pytest.raises(error, match=message):
        weft.evaluate("x + 1", **arguments)


@pytest.mark.parametrize("extra", [{}, {"axis": None}])
def test_an_error_shows_its_line(extra):
    with pytest.raises(ValueError) as caught:
        weft.evaluate("def f(v):\n    return sqr(v)\ny = 1 + f(x)", x=X, **extra)
    assert str(caught.value) == (
        "line 2: the name 'sqr' is not defined; did you mean 'sqrt'?\n"
        "    return sqr(v)\n"
        "           ^\n"
        "called from line 3:\n"
        "    y = 1 + f(x)\n"
        "            ^"
    )


def test_failures_of_a_run_are_exceptions():
    with pytest.raises(weft.InputError, match="index 7 is out of range"):
        weft.evaluate("x[i]", x=X, i=np.array([7]))
    with pytest.raises(MemoryError):
        weft.evaluate("zeros(1 << 55)")


def test_a_plan_runs_on_other_arrays_and_refuses_other_shapes():
    x = X.copy()
    plan = weft.Plan("y = a * x\nsum(y), y", a=1.0, x=x)
    assert [(output.name, output.shape) for output in plan.outputs] == [
        ("result[0]", ()),
        ("y", (2, 3)),
    ]
    watched = weakref.ref(x)
    del x
    assert watched() is None
    total, y = plan(x=X + 1, a=2.0)
    assert total.item() == 42
    assert_same(y, 2 * (X + 1))
    assert plan.explain(x=X, a=0.0).kernels >= 1
    with pytest.raises(weft.InputError, match="but the plan was made with"):
        plan(x=X.T, a=2.0)
    with pytest.raises(weft.InputError, match="'a' is not bound"):
        plan(x=X)


def test_a_plan_keeps_its_named_outputs_and_its_constants():
    plan = weft.Plan("s = sum(x, axis)\nt = -s", x=X, axis=None, out={"s": None, "t": None})
    t = np.empty((), np.float32)
    assert plan(x=X, axis=None, out={"t": t})["s"].item() == 15 == -t
    with pytest.raises(weft.InputError, match="other tuples"):
        plan(x=X, axis=(0,))


def test_a_plan_is_timed_step_by_step():
    x, out = np.ones(1000), np.empty(1000)
    plan = weft.Plan("2 * x", x=x, device="cpu:jit")
    (step,) = plan.profile(x=x, out=out)
    assert (step.kind, step.flops, step.bytes) == ("kernel", 1000, 16000)
    assert step.seconds > 0
    assert_same(out, 2 * x)


def test_a_plan_is_exported_with_its_inputs_in_order(tmp_path):
    plan = weft.Plan("sum(a - x, axis)", a=[1.0, 2, 3], axis=None, x=X.T[:, 1], device="cpu")
    plan.export(tmp_path / "f.c")
    subprocess.run(["cc", "-shared", "-fPIC", "f.c", "-o", "f.so"], cwd=tmp_path, check=True)
    a, total = np.full(3, 10.0), np.empty(())
    assert ctypes.CDLL(tmp_path / "f.so").f(a.ctypes, X.ctypes, total.ctypes) == 0
    assert total == 27


def test_explain():
    explanation = weft.explain("sum(x * x)", x=X, device="cpu:jit")
    assert (explanation.kernels, explanation.temporary_bytes) == (1, 0)
    assert "1 kernel" in explanation
    assert explanation.json["steps"][0]["kind"] == "kernel"
    assert len(explanation) < len(explanation.source)
    assert len(explanation) < len(explanation.ir)
    assert explanation.dot.startswith("digraph")
    assert weft.explain("zeros(1 << 50)").kernels == 1


def test_a_device_has_options():
    device = weft.Device("cpu:jit", threads=1, vectorize=False)
    assert_same(weft.evaluate("x + 1", x=X, device=device), X + 1)
    assert repr(pickle.loads(pickle.dumps(device))) == repr(device)
    long = np.ones(1000)
    assert weft.explain("x + 1", x=long, device=device).source != (
        weft.explain("x + 1", x=long, device="cpu:jit").source
    )
    with pytest.raises(weft.InputError, match="number of threads"):
        weft.Device(threads=-1)


def test_devices_are_described(monkeypatch, tmp_path):
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path))  # some drivers refuse a sanitizer
    assert "cpu" in weft.describe_devices()


def test_threads_share_programs():
    def total(n):
        return [weft.evaluate("sum(x) + k", x=np.ones(n % 3), k=k).item() for k in range(50)]

    with ThreadPoolExecutor(4) as pool:
        for n, totals in enumerate(pool.map(total, range(12))):
            assert totals == [n % 3 + k for k in range(50)]


def test_the_gil_is_released_while_a_plan_runs():
    """Python never takes the GIL from this thread, so the other runs only if Weft gives it up."""
    x = np.ones(1 << 20)
    weft.evaluate("sum(x)", x=x)
    gate, seen = threading.Lock(), []
    gate.acquire()
    other = threading.Thread(target=lambda: seen.append(gate.acquire()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.release()
        for _ in range(10_000):
            if not seen:
                weft.evaluate("sum(x)", x=x)
        assert seen
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_nothing_keeps_an_input():
    x = X.copy()
    count = sys.getrefcount(x)
    result = weft.evaluate("x + 1", x=x)
    weft.evaluate("x + 1", x=x, out=x)
    with pytest.raises(weft.InputError):
        weft.evaluate("x + y", x=x)
    gc.collect()
    assert sys.getrefcount(x) == count
    assert_same(result, X + 1)


def test_an_infinite_scalar_gives_the_same_in_a_new_plan_and_an_old_one():
    for program, values in [("x + int(s)", [np.inf, 2.5]), ("int(s) + x", [2.5, np.inf])]:
        for s in values:
            assert_same(weft.evaluate(program, x=X, s=s), X + float(np.trunc(s)))


def test_a_member_of_the_result_can_be_asked_for_alone():
    y = np.empty_like(X)
    weft.evaluate("x + 1, x * 2", x=X, out={"result[1]": y})
    assert_same(y, X * 2)
