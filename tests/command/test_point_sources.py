"""What the source of a point function may hold, on the device in $WEFT_DEVICE."""

from pathlib import Path

import numpy as np
import pytest

from tests.command.point_session import DEVICE, FORM, ODD, ON_CPU, Session, define
from tests.places import ROOT

HAS_CXX = DEVICE.startswith(("cpu", "cuda"))


@pytest.fixture
def run(weft):
    return Session(weft)


def source(text, *symbols, name="s.h"):
    Path(name).write_text(text)
    return [f"--function={symbol}={name}:{symbol}" for symbol in symbols]


def test_habits_of_c_keep_their_values_and_types(run):
    folder = ROOT / "tests/functions"
    words = [f"--function={name}={folder}/plain.h:{name}" for name in ("hash", "third", "mixture")]
    words.append(f"--function=lent={folder}/tables.h:lent")
    braces = "double step(int k) {\n#ifdef STRICT\nif (k > 1) {\n#else\nif (k >= 1) {\n#endif\n"
    words += source(braces + "return 1; } return 0; }", "step")
    program = "u = hash(k.astype(uint64)); v = third(k.astype(float32)); w = mixture(k) + step(k)"
    program += "; z = lent(k)"
    k = np.arange(ODD) % 3
    u, v, w, z = run.values(program, "uvwz", *words, k=k)
    mixed = k.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)
    expected = mixed * np.uint64(6364136223846793005) >> np.uint64(1)
    np.testing.assert_array_equal(u, expected, strict=True)
    np.testing.assert_array_equal(v, k / 3, strict=True)
    rest = np.array([1 + 1 + 0 + 1 + 0, 4 + 2 + 6 + 2 + 0, 16 + 6 + 12 + 4 + 1])[k]
    np.testing.assert_array_equal(w, 9.75 * (5 + 6 * k) + rest + k + 2 + (k >= 1))
    np.testing.assert_array_equal(z, np.array([212.25, 1103.5, 2031.75])[k])
    if ON_CPU:
        run.compile_for_sm_90(program, *words, "k=k.npy")


def test_a_switch_on_a_bit_field_and_generic_math(run):
    if not ON_CPU:
        pytest.skip("only a CPU has tgmath.h")
    text = """#include <tgmath.h>
        double f(double x) {
            struct { unsigned kind : 2; } flags = {(int)x};
            switch (flags.kind) { case 2: return sqrt((float)x); default: return pow(x, 0.5f); }
        }"""
    got = run.value("f([2.0, 3.0])", *source(text, "f"))
    assert got.tolist() == [float(np.sqrt(np.float32(2))), np.sqrt(3)]


def test_overloads_and_templates_give_their_own_types(run):
    if not HAS_CXX:
        pytest.skip(f"{DEVICE} does not compile C++")
    text = """inline double f(double x) { return x / 3; }
        inline float f(float x) { return x / 3; }
        template <class T> T next(T x) { return x + 1; }
        auto g(double x) -> double { return x / 3; }"""
    x, n = np.arange(3.0), np.arange(3) + 2**60
    program = "u = f(x); v = f(s); w = next(n); z = g(s)"
    words = source(text, "f", "next", "g", name="s.hpp")
    results = run.values(program, "uvwz", *words, x=x, s=np.float32(x), n=n)
    for got, expected in zip(results, [x / 3, np.float32(x) / 3, n + 1, x / 3], strict=True):
        np.testing.assert_array_equal(got, expected, strict=True)


def test_fields_have_the_type_of_their_typedef(run):
    head = f"int f{FORM.replace('CeedScalar', 'real')}"
    words = source(f"typedef double real;\n{head} {{ **out = **in / 3; return 0; }}", "f")
    a = np.arange(3, dtype=np.float32)
    got = run.value("f(a, outputs=[1])", *words, a=a)
    np.testing.assert_array_equal(got[0], np.float64(a) / 3, strict=True)


def test_a_type_that_would_lose_bits_is_refused(run):
    words = source("#define MAKE(name) long name(long x) { return x; }\nMAKE(f)", "f")
    assert "result of f() for float64, which cannot hold it" in run.fails("f([1])", *words)
    words = source("typedef double _Complex number;\nnumber f(double x) { return x; }", "f")
    assert "returns a complex number" in run.fails("f([1.0])", *words)
    text = "#ifdef __NO_COMPILER\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
    words = source(f"{text}int f{FORM.replace('CeedScalar', 'real')} {{ return 0; }}", "f")
    done = run.weft.run("eval", "f([1.0], outputs=[1])", *words, "--device", DEVICE)
    assert done.returncode == 2
    assert b"type" in done.stderr


@pytest.mark.parametrize(
    "text",
    [
        "static double w[4]; double f(double x) { w[1] = x; return w[(int)x]; }",
        "double f(double x) { static int w; return ++w; }",
        "struct { double a[2]; } w; double f(double x) { return *(w.a + 1) += x; }",
        "double w; void set(double *p) { *p = 1; } double f(double x) { set(&w); return x; }",
        "double *at(void) { static double w[2]; return w; } double f(int k) { return at()[k]++; }",
        "double w[2]; double f(double x) { double *p = w; *p++ = x; return *p; }",
        "int w; typedef struct { int *p; } R; int f(int k) { R r = {&w}; return *r.p = k; }",
        "double w[2]; double f(double x) { double *rows[] = {w}; return rows[0][1] = x; }",
        "int w[1][2]; void g(int (*m)[2]) { m[0][1]++; } int f(int k) { g(w); return k; }",
        "double w;\n#define MAKE(name) double name(double x) { return w += x; }\nMAKE(f)",
        "double w;\n#define SET(a, b) (a) = b\ndouble f(double x) { SET(w, x); return w; }",
    ],
)
def test_a_static_variable_that_is_written_is_refused(run, text):
    assert "may write the static variable 'w'" in run.fails("f([1.0])", *source(text, "f"))


@pytest.mark.parametrize(
    "text",
    [
        "typedef struct { double *p; } R; double f(double x) { R r = {w}; return r.p[1] * x; }",
        "double f(double x) { double *rows[] = {w}; return rows[0][1] * x; }",
        "double f(double x) { double *p = w + 1; return 2 * x * fabs((double)(p - w)); }",
        "typedef struct { int v[2]; } A; typedef struct { int v; } B; static B b = {2};"
        "double f(double x) { return x * fabs(b.v); }",
        "typedef double (*F)(const double *); static double g(const double *p) { return p[1]; }"
        "double f(double x) { F h = g; return h(w) * x; }",
        "double f(double x); double g(double x) { double f = x; return f; }"
        "double f(double x) { return 2 * g(x); }",
        "double g(double **p) { return **p * w[1]; }\n#define CALL(h, p) h(p)\n"
        "double f(double x) { double *p = &x; return CALL(g, &p); }",
        "double at(const double *p) { return p[1]; } double g(double **p) { return **p * at(w); }\n"
        "#define MAKE(name) double name(double x) { double *p = &x; return g(&p); }\nMAKE(f)",
    ],
)
def test_a_static_variable_that_is_only_read_is_accepted(run, text):
    words = source("#include <math.h>\nstatic double w[2] = {1, 2};\n" + text, "f")
    assert run.value("f([1.0, 2.0])", *words).tolist() == [2, 4]


def test_methods_may_read_a_static_variable_and_the_host_may_write_it(run):
    if not ON_CPU:
        pytest.skip("only a CPU has <numeric>")
    text = """#include <numeric>
        static double w[2] = {1, 2};
        void set(double x) { w[0] = x; }
        struct E { double at(int k, const double *p) { return p[k]; } };
        #define MAKE(n) double n(double x) { return E().at(x, w) + std::accumulate(w, w + 2, 0.); }
        MAKE(f)"""
    assert run.value("f([0.0, 1.0])", *source(text, "f", name="s.hpp")).tolist() == [4, 5]


def test_a_macro_made_function_gets_a_table_or_a_message(run):
    text = "static const double w[] = {1, 2}; static const double *row(void) { return w; }\n"
    words = source(text + "#define MAKE(n) double n(int k) { return row()[k]; }\nMAKE(f)", "f")
    if HAS_CXX:
        assert run.value("f([1, 0])", *words).tolist() == [2, 1]
    else:
        assert "a function that a macro makes" in run.fails("f([1, 0])", *words)


@pytest.mark.parametrize("field", ["CeedScalar", "float"])
def test_a_macro_made_function_is_never_given_fields_of_another_type(run, field):
    text = f"""#include <ceed.h>
        #define MAKE(n, T) int n(void *ctx, CeedInt Q, const T *const *in, T *const *out) \\
            {{ for (int i = 0; i < Q; i++) out[0][i] = 2 * in[0][i]; return 0; }}
        MAKE(f, {field})"""
    call, words, a = "f(a, outputs=[1])", source(text, "f"), np.arange(3.0)
    if field == "CeedScalar":
        assert run.value(call, *words, a=a).ravel().tolist() == [0, 2, 4]
    else:
        assert "type" in run.fails(call, *words, a=a)


def test_recursion_is_right_or_refused_by_name(run):
    text = "static double p(int n) { return n < 2 ? n : p(n - 1) + p(n - 2); }\n"
    words = source(text + "double f(int n) { return p(n); }", "f")
    done = run.weft.run("eval", "f(n)", "n=[6, 7]", *words, "--device", DEVICE)
    if done.returncode and not HAS_CXX:
        assert done.returncode == 2
        assert b"recurs" in done.stderr.lower()
    else:
        assert done.stdout.replace(b"[", b"").split() == [b"8.", b"13.]"]


@pytest.mark.parametrize("size", [2, 200])
def test_a_check_names_a_write_to_a_read_only_context(run, size):
    option = define("out[0][i] = ((double *)ctx)[1] += in[0][i];")
    call, c = "f(a, outputs=[1], context=c, check=True)", np.ones(size)
    assert "writes its context" in run.fails(call, option, a=np.ones(ODD), c=c)
    assert run.value(call, option, a=np.zeros(ODD), c=c).sum() == ODD


def test_brackets_that_do_not_match(run):
    """A conditional may open one twice. Otherwise the compiler says where the fault is."""
    text = "double f(double x) {\n#ifdef A\nreturn (x\n#else\nreturn (2 * x\n#endif\n+ 1); }"
    assert run.value("f([2.0])", *source(text, "f")).tolist() == [5]
    text = (ROOT / "tests/functions/tables.h").read_text().replace("*row, *inner", "(*row, *inner")
    text = text.replace("static const double values", "(static const double values")
    assert "s.h" in run.fails("lent([1])", *source(text, "lent"))
