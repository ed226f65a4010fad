"""Weft's own matrix product: its values, its epilogues and its order of summing."""

from contextlib import closing

import numpy as np
import pytest

from .binding import Context, WeftError
from .case import Case, Into, each
from .cases import products
from .data import Data, given
from .memory import LAYOUTS, Layout
from .rig import Rig, Trial
from .shim.bounds import exact

RUN = 128
BY_COLUMNS = Layout("F")
TYPES = "int8 uint16 int32 uint64 float16 bfloat16 float32 float64 complex64 complex128"


def factors(dtype, rows, inner, columns, values="normal", orders="CC"):
    return {
        "a": Data(dtype, (rows, inner), values, Layout(orders[0])),
        "b": Data(dtype, (inner, columns), values, Layout(orders[1])),
    }


def shape_cases():
    for dtype in TYPES.split():
        values = "bits" if "int" in dtype else "normal"
        yield Case(dtype, "y = a @ b", factors(dtype, 70, 150, 131, values))
    for shape in [(8, 512, 8), (9, 300, 200), (200, 300, 9), (300, 17, 290), (12, 9001, 20)]:
        yield Case("x".join(map(str, shape)), "y = a @ b", factors("float32", *shape))
    for dtype in ("complex64", "int8", "bfloat16"):
        yield Case(f"pieces-{dtype}", "y = a @ b + 1", factors(dtype, 20, 4500, 24, "small"))
    for name, layout in LAYOUTS.items():
        inputs = {"t": Data("float32", (2, 30, 50), layout=layout)}
        inputs["u"] = Data("float32", (2, 50, 70), layout=layout)
        yield Case(name, "y = t @ u", inputs, {"y": Into(layout)})
    for name in ("adjoint", "batched", "merged"):
        yield Case(name, each(products.WITHOUT_COPIES[name]), products.inputs("complex64"))
    yield Case("awkward", each(products.WITH_COPIES["awkward"]), products.inputs("float16"))
    tenths = {"a": given("float32", np.full((8, 40000), 0.1)), "b": "a.T"}
    yield Case("equal-terms", "y = a @ b", tenths)
    edges = factors("float32", 40, 33, 35, "small") | {"e": Data("float32", (35,), "edges")}
    yield Case("infinities", "_b = copy(b); _b[-1] = e; y = a @ _b", edges)


def epilogue_cases():
    """A CPU packs the second factor first, so a product with all that follows is two kernels."""
    inputs = factors("float32", 100, 136, 75) | {
        "c": Data("float32", (75,)),
        "r": Data("float64", (100, 1)),
        "m": Data("float32", (75, 100)),
        "t": Data("float32", (3, 100, 136)),
        "i": given("int64", np.arange(75)[::-1]),
        "s": 0.25,
    }
    fused = {
        "dense": "y = maximum(a @ b + c, 0)",
        "activation": "y = tanh(a @ b * s)",
        "narrower": "y = (a @ b).astype(float16)",
        "wider": "y = a @ b * r",
        "strided": "y = a @ b + m.T + c[::-1] + c[i] + arange(75)",
        "two-outputs": "_p = a @ b; y = _p + 1; z = _p * c",
        "reshaped": "y = (a @ b).reshape(-1, 5) + 1",
        "rows-of-a-batch": "y = t @ b + c",
    }
    for name, program in fused.items():
        yield Case(name, program, inputs, most_kernels=4 if "[i]" in program else 2)
    yield Case("by-columns", fused["dense"], inputs, {"y": Into(BY_COLUMNS)}, most_kernels=3)
    yield Case("two-products", "y = a @ b + t[0] @ b", inputs)
    yield Case("not-element-wise", each("flip(a @ b); sum(t[0] @ b, 0); (t[1] @ b)[1:]"), inputs)
    square = {"q": Data("float64", (48, 48), "unit"), "w": Data("float64", (48, 48), "unit")}
    yield Case("in-place", "q = q @ w + q", square, {"q": "q"})
    yield Case("before-an-update", "_p = q @ w; q[3] = 1; y = _p + q", square, {"q": "q"})
    yield Case("residual", products.RESIDUAL, {"x": square["q"], "w": square["w"]}, {"x": "x"})


def gpu_cases():
    """Sizes that reach each tile of the tables, with every order of the factors."""
    for orders in ("CC", "CF", "FC", "FF"):
        for shape in [(1700, 328, 2200), (1411, 199, 1313), (24, 1000, 264)]:
            name = f"{orders}-{'x'.join(map(str, shape))}"
            dtype = "float16" if orders in ("CF", "FC") else "bfloat16"
            yield Case(name, "y = a @ b", factors(dtype, *shape, "small", orders))
    biased = factors("bfloat16", 900, 512, 1024) | {"c": Data("float32", (1024,))}
    yield Case("half-dense", "y = maximum(a @ b + c, 0)", biased, most_kernels=1, factor_copies=2)
    for dtype in ("float32", "complex64"):
        for side in (600, 1501):
            inputs = factors(dtype, side, 140, side + 3, orders="CF" if side % 2 else "FC")
            yield Case(f"{dtype}-{side}", "y = a @ b", inputs)


def named(cases):
    return pytest.mark.parametrize("case", list(cases), ids=lambda case: case.name)


@pytest.fixture(scope="module")
def alone(pytestconfig):
    option = pytestconfig.getoption
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WEFT_BLAS", "none")
        with closing(Rig(option("device"), option("target"), against_cpu=False)) as rig:
            yield rig


@named([*shape_cases(), *epilogue_cases()])
def test_own_product(case, alone):
    alone.check(case)


@named(gpu_cases())
def test_gpu_tiles(case, alone, pytestconfig):
    if alone.can_run and pytestconfig.getoption("device").startswith("cpu"):
        pytest.skip("these sizes are for a GPU's tiles")
    alone.check(case)


def test_terms_are_added_in_runs(alone):
    """Each term is exact, so NumPy's running sums round just as fused multiply-adds do."""
    if not alone.can_run:
        pytest.skip("a target cannot run")
    random = np.random.default_rng(0)
    a, b = (
        np.ldexp(random.integers(-2000, 2000, shape), random.integers(-9, 9, shape)).astype("f")
        for shape in [(30, 3 * RUN + 5), (3 * RUN + 5, 70)]
    )
    terms = a.T[:, :, None] * b[:, None, :]
    runs = [np.cumsum(terms[k : k + RUN], axis=0)[-1] for k in range(0, len(terms), RUN)]
    trial = Trial(Case("", "y = a @ b", {"a": given("float32", a), "b": given("float32", b)}))
    trial.require(trial.run(alone.context), {"y": exact(np.cumsum(runs, axis=0)[-1])}, "the order")


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_strides_change_no_bits(dtype, alone):
    if not alone.can_run:
        pytest.skip("a target cannot run")
    by_rows = Trial(Case("", "y = a @ b", factors(dtype, 70, 150, 131)))
    turned = factors(dtype, 70, 150, 131, orders="FF")
    by_columns = Trial(Case("", "y = a @ b", turned, {"y": Into(BY_COLUMNS)}))
    bits = {"y": exact(by_rows.run(alone.context)["y"])}
    by_columns.require(by_columns.run(alone.context), bits, "C order")


@pytest.mark.parametrize("other", ["avx2", "sse2", "cpu:native"])
@pytest.mark.usefixtures("alone")
def test_every_cpu_gives_the_same_bits(other, monkeypatch):
    inputs = factors("float32", 70, 150, 131) | {
        "z": Data("complex128", (40, 140)),
        "h": Data("float16", (10, 4500)),
    }
    trial = Trial(Case("", each("tanh(a @ b); z @ z.T; h @ h.T"), inputs))
    with closing(Context("cpu:jit")) as widest:
        bits = {name: exact(result) for name, result in trial.run(widest).items()}
    if other != "cpu:native":
        monkeypatch.setenv("WEFT_ISA", other)
    try:
        context = Context(other if other == "cpu:native" else "cpu:jit")
    except WeftError as refusal:
        if "does not run" not in str(refusal):
            raise
        pytest.skip(str(refusal))
    with closing(context):
        trial.require(trial.run(context), bits, "the widest compiled code")
