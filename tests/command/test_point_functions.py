"""Point functions through the command, on the device in $WEFT_DEVICE. The reference is the same
header, compiled plainly and called directly."""

import ctypes
import functools
import shutil
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from tests.command.point_session import DEVICE, FORM, ODD, ON_CPU, Session, define
from tests.places import ROOT


@dataclass(frozen=True)
class Function:
    header: str
    symbol: str
    inputs: tuple
    outputs: tuple
    context: tuple = ()  # the format of its struct, and the values

    def arguments(self, points, dtype=np.float64):
        rng = np.random.default_rng(len(self.symbol))
        arrays = [rng.uniform(0.1, 0.9, (size, points)) for size in self.inputs]
        if self.symbol == "euler_flux":
            arrays[0][4] += 20
        if self.inputs[0] == 9:
            arrays[0] = arrays[0] / 4 + np.eye(3).reshape(9, 1)
        return [array.astype(dtype) for array in arrays]

    def bytes(self, dtype=np.float64):
        if not self.context:
            return np.zeros(0, np.uint8)
        layout = self.context[0].replace("d", np.dtype(dtype).char)
        return np.frombuffer(struct.pack(layout, *self.context[1:]), np.uint8)

    @property
    def option(self):
        return f"--function=f={ROOT / self.header}:{self.symbol}"

    def call(self, context="c"):
        names = ", ".join("ab"[: len(self.inputs)])
        return (
            f"f({names}, outputs={list(self.outputs)}{f', context={context}' * bool(self.context)})"
        )

    def directly(self, arrays):
        dtype, points = arrays[0].dtype, arrays[0].shape[1]
        outputs = [np.zeros((size, points), dtype) for size in self.outputs]
        arrays, context = [np.ascontiguousarray(a) for a in arrays], self.bytes(dtype).copy()
        pointers = [(ctypes.c_void_p * 16)(*[a.ctypes.data for a in s]) for s in (arrays, outputs)]
        function = compile_plainly(self.header, self.symbol, dtype == np.float32)
        assert function(ctypes.c_void_p(context.ctypes.data), points, *pointers) == 0
        return outputs


@functools.cache
def compile_plainly(header, symbol, is_single):
    is_cxx = header == TEMPLATES.header
    linkage = 'extern "C"' * is_cxx
    text = (
        f'#include "{header}"\n{linkage} int call{FORM} {{ return {symbol}(ctx, Q, in, out); }}\n'
    )
    with tempfile.TemporaryDirectory() as folder:
        words = ["cc", "-O1", "-ffp-contract=off", "-fPIC", "-shared", "-xc++" if is_cxx else "-xc"]
        words += ["-", f"-I{ROOT}", f"-I{ROOT}/include/weft/compat", "-lm", "-o", f"{folder}/f.so"]
        subprocess.run(words + ["-DWEFT_CEED_FLOAT"] * is_single, input=text.encode(), check=True)
        return ctypes.CDLL(f"{folder}/f.so").call


MASS = Function("examples/functions/mass.h", "apply_mass", (1, 1), (1,))
GEOMETRY = Function("examples/functions/poisson.h", "set_up_poisson", (9, 1), (6,))
POISSON = Function("examples/functions/poisson.h", "apply_poisson", (3, 6), (3,))
SOLID = Function("examples/functions/solid.h", "neo_hookean", (9,), (9, 1), ("2d", 0.7, 1.3))
EULER = Function(
    "examples/functions/euler.h",
    "euler_flux",
    (5,),
    (15, 3),
    ("6di?0d", 1.4, 0.1, 0.76, 0, 1, -9, 1, 1),
)
WAVE = Function("examples/functions/wave.h", "wave", (3,), (2,))
HABITS = Function("tests/functions/habits.h", "habits", (2,), (4,))
TEMPLATES = Function("tests/functions/templates.h", "decay", (3,), (1,), ("d", 0.3))
EXACT = [MASS, GEOMETRY, POISSON]
ALL = [*EXACT, SOLID, EULER, WAVE, HABITS, TEMPLATES]


def each(functions):
    return pytest.mark.parametrize("function", functions, ids=lambda f: f.symbol)


@pytest.fixture
def run(weft):
    return Session(weft)


def calls_in(plan):
    return sum(step.get("ir", "").split("schedule")[0].count("= call ") for step in plan["steps"])


def require_cxx(function):
    if function is TEMPLATES and not DEVICE.startswith(("cpu", "cuda")):
        pytest.skip(f"{DEVICE} does not compile C++")


# ---- Values


@each(ALL)
def test_agrees_with_the_header_called_directly(run, function):
    require_cxx(function)
    arrays = function.arguments(ODD)
    for got, expected in zip(run.outputs(function, arrays), function.directly(arrays), strict=True):
        np.testing.assert_allclose(
            got,
            expected,
            rtol=0 if function in EXACT else 1e-13,
            atol=0 if function in EXACT else 1e-14,
        )


@each([GEOMETRY, EULER])
def test_single_precision(run, function):
    arrays = function.arguments(ODD, np.float32)
    for got, expected in zip(run.outputs(function, arrays), function.directly(arrays), strict=True):
        assert got.dtype == np.float32
        np.testing.assert_allclose(got, expected, rtol=1e-6)


@each([SOLID, EULER, WAVE, HABITS])
def test_same_bits_on_one_lane_of_the_cpu(run, function):
    arrays = function.arguments(ODD)
    expected = run.outputs(function, arrays, "--no-vectorize", device="cpu")
    np.testing.assert_array_equal(np.vstack(run.outputs(function, arrays)), np.vstack(expected))


@each([EULER, WAVE, HABITS, TEMPLATES])
def test_same_bits_with_clang(run, function, monkeypatch):
    if not ON_CPU or not shutil.which("clang"):
        pytest.skip("it needs the CPU, and clang")
    arrays = function.arguments(ODD)
    expected = run.outputs(function, arrays)
    monkeypatch.setenv("WEFT_CC", "clang")
    np.testing.assert_array_equal(np.vstack(run.outputs(function, arrays)), np.vstack(expected))


def test_a_literal_context_is_compiled_in_with_the_same_bits(run):
    arrays = SOLID.arguments(ODD)
    got = run.outputs(SOLID, arrays, context="[0.7, 1.3]")
    np.testing.assert_array_equal(np.vstack(got), np.vstack(run.outputs(SOLID, arrays)))


@each(ALL)
def test_compiles_for_sm_90(run, function):
    if not ON_CPU:
        pytest.skip("the CPU's run of the tests does this")
    words = run.bind(dict(zip("ab", function.arguments(ODD), strict=False), c=function.bytes()))
    run.compile_for_sm_90(function.call(), function.option, *words)


def test_plain_functions_are_element_wise(run):
    Path("s.c").write_text(
        "#include <math.h>\ndouble f(double x, double y) { return x * y + exp(x); }\n"
        "static float h(float x, int n) { while (n--) x *= 2; return x; }\n"
        "int sign(double x) { return (x > 0) - (x < 0); }\n"
    )
    x, n = np.linspace(-1, 1, 15).reshape(3, 5), np.arange(5)
    words = [f"--function={name}=s.c:{name}" for name in ("f", "h", "sign")]
    program = "u = f(x, 2) - (x * 2 + exp(x)); v = h(x, n); w = sign(x)"
    u, v, w = run.values(program, "uvw", *words, x=x, n=n)
    assert not u.any()
    assert (v.dtype, w.dtype) == (np.float32, np.int32)
    np.testing.assert_array_equal(v, x.astype(np.float32) * 2.0**n)
    np.testing.assert_array_equal(w, np.sign(x))


def test_a_struct_may_be_named_without_its_keyword(run):
    option = define("out[0][i] = sqrt(((Law *)ctx)->k);", "struct Law { double k; };")
    assert run.value("f(1.0, outputs=[1], context=c)", option, c=np.array(6.25)) == 2.5


def test_switches_keep_their_meaning(run):
    body = """int x = in[0][i], y = 0;
        switch (x % 5) {
        case 0: y += 1;
        case 1 + 0: y += 10; break;
        default: y += 100;
        case 3:
            switch (x / 5) { case 1: out[0][i] = -1; continue; case 2: y += 1000; break; }
            y += 2;
        }
        out[0][i] = y;"""
    got = run.value("f(a, outputs=[1])", define(body), a=np.arange(15.0))
    assert got[0].tolist() == [11, 10, 102, 2, 102, 11, 10, -1, -1, -1, 11, 10, 1102, 1002, 1102]


def test_helpers_may_be_passed_as_pointers(run):
    helpers = """typedef double (*Law)(double x, const double c[2]);
        static double line(double x, const double c[2]) { return c[0] * x + c[1]; }
        static double square(double x, const double c[2]) { return c[0] * x * x; }
        static double apply(Law law, double x) { double c[2] = {2, 3}; return law(x, c); }"""
    option = define("out[0][i] = apply(line, in[0][i]) + apply(square, in[0][i]);", helpers)
    a = np.arange(9.0)
    np.testing.assert_array_equal(
        run.value("f(a, outputs=[1])", option, a=a)[0], 2 * a * (a + 1) + 3
    )


def test_an_exported_plan_has_the_function_and_returns_its_code(run):
    if not ON_CPU:
        pytest.skip("a plan is exported for the CPU")
    option = define("if (in[0][i] < 0) return 42; out[0][i] = exp(in[0][i]);", "#include <math.h>")
    a, y = np.linspace(0, 1, ODD), np.zeros((1, ODD))
    run.weft("export", "f(a, outputs=[1])", option, *run.bind({"a": a}), "-o", "plan.c")
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "plan.c", "-lm", "-o", "plan.so"], check=True)
    plan = ctypes.CDLL(str(Path("plan.so").resolve())).plan
    assert plan(a.ctypes, y.ctypes) == 0
    np.testing.assert_array_equal(y[0], run.value("exp(a)", a=a))
    a[5] = -1
    assert plan(a.ctypes, y.ctypes) == 42


def test_points_may_have_any_shape_and_strides(run):
    J, w = GEOMETRY.arguments(35)
    expected = GEOMETRY.directly([J, np.tile(w[:, :7], 5)])[0].reshape(6, 5, 7)
    call = "f(a.reshape(9, 5, 7), b[0, :7], outputs=[6])"
    got = run.value(call, GEOMETRY.option, a=np.asfortranarray(J), b=w)
    np.testing.assert_array_equal(got, expected)
    assert run.value(GEOMETRY.call(), GEOMETRY.option, a=J[:, :0], b=w[:, :0]).shape == (6, 0)


def test_on_lattice_fields(run):
    J, w = GEOMETRY.arguments(30)
    np.save("J.npy", J.T.reshape(5, 6, 3, 3))
    program = "u = f(shift(J, 0), 2.0, outputs=[6]); v = site_sum(u[:3] * u[3:])"
    u, v = run.values(program, "uv", GEOMETRY.option, "--field", "J=J.npy", "--dims", 2)
    expected = GEOMETRY.directly([J, 2 + 0 * w])[0].T.reshape(5, 6, 6)
    np.testing.assert_array_equal(u, np.roll(expected, -1, axis=1))
    np.testing.assert_allclose(v, (expected[..., :3] * expected[..., 3:]).sum((0, 1)), rtol=1e-13)


@pytest.mark.parametrize("size", [3, 100, 100_000])
def test_contexts_of_any_size(run, size):
    option = define(
        "out[0][i] = pick(ctx, (int)in[0][i]);",
        "static double pick(const double *table, int k) { return table[k]; }",
    )
    table, at = np.arange(size) * 1.5, np.arange(ODD) * 7919.0 % size
    got = run.value("f(a, outputs=[1], context=c)", option, a=at, c=table)
    np.testing.assert_array_equal(got[0], at * 1.5)


def test_a_context_may_be_strided_or_computed(run):
    a, c = SOLID.arguments(ODD)[0], np.array([0.7, 9, 1.3])
    program = f"u = {SOLID.call('c[::2]')}[1]; v = {SOLID.call('[mu, c[2]]')}[1]"
    for got in run.values(program, "uv", SOLID.option, "mu=0.7", a=a, c=c):
        np.testing.assert_allclose(got, SOLID.directly([a])[1], rtol=1e-13)


# ---- Fusion


def test_a_sum_over_points_is_one_pass(run):
    J, w = GEOMETRY.arguments(100_003)
    program = "sum(f(2 * q, w, outputs=[6]), axis=1)"
    plan = run.explain(program, GEOMETRY.option, q=J, w=w)
    assert plan["kernels"] <= 2  # the second adds up the pieces
    assert calls_in(plan) == 1
    if ON_CPU:  # a GPU has copies of the inputs
        assert plan["temporary_bytes"] < J.shape[1]
    expected = GEOMETRY.directly([2 * J, w])[0].sum(axis=1)
    np.testing.assert_allclose(run.value(program, GEOMETRY.option, q=J, w=w), expected, rtol=1e-12)


@pytest.mark.parametrize(
    ("use", "kernels"),
    [
        ("x = u + 1; y = 2 * v", 1),
        ("x = sum(u * u); y = max(v)", 1),
        ("x = sum(u, axis=0); y = u[2] * v[0]", 1),
        ("x = (u.reshape(3, 3, -1).transpose(1, 0, 2) * v).sum(axis=1); y = u.T", 1),
        ("x = u; y = sum(u, axis=1)", 2),
        ("x = u / sum(v); y = argmax(u)", None),
        ("x = roll(u, 1, axis=1) + u; y = u.ravel()[::5]", None),
    ],
)
def test_each_point_is_evaluated_once(run, use, kernels):
    a, c = SOLID.arguments(3 * ODD)[0], SOLID.bytes()
    program = f"u, v = {SOLID.call()}; {use}"
    plan = run.explain(program + "; x, y", SOLID.option, a=a, c=c)
    assert calls_in(plan) == 1
    assert kernels in (None, plan["kernels"])
    scope = vars(np) | dict(zip("uv", SOLID.directly([a]), strict=True))
    exec(use, scope)
    for name, got in zip("xy", run.values(program, "xy", SOLID.option, a=a, c=c), strict=True):
        np.testing.assert_allclose(got, scope[name], rtol=1e-12, atol=1e-14)


def test_sixteen_fields_each_way(run):
    body = "for (int f = 0; f < 16; f++) for (int k = 0; k < 3; k++)"
    option = define(body + " out[15 - f][k * Q + i] = f * in[f][k * Q + i];")
    a = np.arange(48.0 * ODD).reshape(16, 3, ODD)
    call = f"stack(f({', '.join(f'a[{k}]' for k in range(16))}, outputs=[3] * 16))"
    expected = np.arange(16)[:, None, None] * a
    np.testing.assert_array_equal(run.value(call, option, a=a), expected[::-1])


def test_sources_with_the_same_names_share_a_kernel(run):
    helper = "#define N {0}\nenum {{ K = N }};\nstatic int h(void) {{ return K; }}"
    words = [define("out[0][i] = in[0][i] * h();", helper.format(k), f"f{k}.h") for k in (2, 3)]
    program, a = "f2(f3(a, outputs=[1]).astype(float32), outputs=[1])", np.arange(9.0)
    assert run.explain(program, *words, a=a)["kernels"] == 1
    np.testing.assert_array_equal(run.value(program, *words, a=a)[0], 6 * a)


def test_explain_shows_the_source_and_the_kernel(run):
    words = [MASS.call(), MASS.option, "a=[1.0, 2]", "b=[3.0, 4]", "--device", DEVICE]
    text = run.weft("explain", *words, "--source")
    assert "v[i] = weight[i] * u[i];" in text
    assert "weft_f_1x" in text


# ---- Files


def test_includes_and_defines(run):
    folder = Path('a "b" c?? \\d')
    (folder / "deep").mkdir(parents=True)
    (folder / "deep" / "x.h").write_bytes(
        b'\xef\xbb\xbf#pragma once\r\n#include "../y.h"\r\nenum { X = 5 };'
    )
    (folder / "y.h").write_text('#include "deep/x.h"\n#define Y \\\n 7 // no last newline')
    before = '#if 0\n#include "absent.h"\n#include <deep/x.h>\n#endif\n'
    before += "#include CHOSEN\n#include <deep/x.h>"
    words = [define("out[0][i] = X + Y * Z * ONE;", before), "-I", folder, "-DZ=10", "-D", "ONE"]
    words.append("-DCHOSEN=<deep/x.h>")
    assert run.value("f(1.0, outputs=[1])", *words) == 75
    (folder / "y.h").write_text("#define Y 8")
    assert run.value("f(1.0, outputs=[1])", *words) == 85


def test_a_path_stays_text_in_the_assembly(run):
    """Compilers copy the name in a #line into their assembly as it is."""
    folder = Path('"\n.error *') / "é??" / "\\"
    folder.mkdir(parents=True)
    (folder / "f.h").write_text("#include <math.h>\ndouble f(double x) { return 3 * sqrt(x); }")
    words = ["f(x)", "x=[4., 9.]", f"--function=f={folder}/f.h:f"]
    assert run.weft("eval", *words, "--device", DEVICE).split() == ["[6.", "9.]"]
    if ON_CPU:
        run.weft("export", *words, "-o", "plan.c")
        built = subprocess.run(["cc", "-std=c11", "-c", "plan.c"], capture_output=True)
        assert (built.returncode, built.stderr) == (0, b"")
        run.compile_for_sm_90(*words)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("int broken( { ;", "error"),
        ('#include "absent.h"', "absent.h"),
        ("static int h(void) { return nowhere; }", "nowhere"),
        ("/* never closed", "never ends"),
        ("#if 1", "no #endif"),
    ],
)
def test_an_error_names_the_file_and_line(run, line, words):
    Path("other.h").write_text("\n\n\n\n")
    Path("my part.h").write_text(f'#if 0\n#include "other.h"\n#endif\n{line}\n')
    message = run.fails("f(1.0, outputs=[1])", define("out[0][i] = 1;", '#include "my part.h"'))
    assert "my part.h:4" in message or "my part.h(4)" in message
    assert words in message


# ---- Failures


def test_a_wrong_symbol_or_call_is_named(run):
    a = np.ones((1, 4))
    option = MASS.option.replace("apply_mass", "aply_mass")
    assert "no function named 'aply_mass'; did you mean 'apply_mass'" in run.fails("1", option)
    assert "cannot read absent.h" in run.fails("1", "--function", "f=absent.h:g")
    assert "NAME=FILE:SYMBOL" in run.fails("1", "--function", "f=mass.h")
    assert "outputs=[6]" in run.fails("f(a, a)", MASS.option, a=a)
    assert "1 to 16 inputs" in run.fails(f"f({'a, ' * 17}outputs=[1])", MASS.option, a=a)
    assert "(components, points)" in run.fails(MASS.call(), MASS.option, a=a, b=np.ones((1, 5)))
    assert "complex" in run.fails(MASS.call(), MASS.option, a=a, b=a * 1j)
    assert "uses its context" in run.fails("f(a, outputs=[9, 1])", SOLID.option, a=a)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("f(a[:2], b, outputs=[3])", "reads past the end of input 0, whose size is 2"),
        ("f(a, outputs=[3])", "reads more than the 1 input field"),
        ("f(a, b, outputs=[2])", "writes past the end of output 0, whose size is 2"),
        ("f(a, b, outputs=[4], check=True)", "does not write all of output 0, whose size is 4"),
    ],
)
def test_a_wrong_field_is_named(run, call, words):
    a, b = POISSON.arguments(ODD)
    assert words in run.fails(call, POISSON.option, a=a, b=b)


def test_a_missing_output_and_a_short_context_are_named(run):
    a, c = SOLID.arguments(ODD)[0], np.ones(2)
    message = run.fails("f(a, outputs=[9], context=c)", SOLID.option, a=a, c=c)
    assert "writes more than the 1 output field" in message
    assert "context, which has 8 bytes" in run.fails(SOLID.call(), SOLID.option, a=a, c=c[:1])


@pytest.mark.parametrize("program", ["f(a, outputs=[1])", "sum(f(a, outputs=[1]))"])
def test_only_real_points_can_fail(run, program):
    option = define("if (!(in[0][i] > 0)) return -7; out[0][i] = 1;")
    a = np.ones(ODD)
    assert run.value(program, option, a=a).sum() == ODD
    a[-1] = 0
    assert "f() failed with code -7" in run.fails(program, option, a=a, status=1)
