"""`weft export`: the C that it writes builds alone, and gives the bits of the JIT."""

import ctypes
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

PLAIN = ["cc", "-O2", "-ffp-contract=off"]
FAST = [*PLAIN, "-march=native", "-fopenmp"]
STRICT = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
SCALARS = {bool: ctypes.c_bool, int: ctypes.c_int64, float: ctypes.c_double}
HOP = """sum((eye(4) - gamma(mu)) @ shift(psi, mu) @ U[mu].T
    + shift((eye(4) + gamma(mu)) @ psi @ conj(U[mu]), mu, -1) for mu in range(2))"""


def random(*shape, dtype=np.float64):
    parts = np.random.default_rng(shape).normal(size=(2, *shape))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


def words(inputs, fields=()):
    for name, value in inputs.items():
        if isinstance(value, np.ndarray):
            np.save(f"{name}.npy", value)
            value = f"{name}.npy"
        yield from ["--field"] * (name in fields) + [f"{name}={value}"]


def build(name, compiler=FAST):
    """Returns a function of arrays and Python's numbers."""
    command = [*compiler, *STRICT, "-shared", "-fPIC", "-Wl,-z,defs", f"{name}.c", "-lm"]
    subprocess.run([*command, "-o", f"{name}.so"], check=True)
    function = ctypes.CDLL(str(Path(f"{name}.so").resolve()))[name]

    def to_c(value):
        if isinstance(value, np.ndarray):
            return ctypes.c_void_p(value.ctypes.data)
        return SCALARS[type(value)](value)

    return lambda *values: function(*map(to_c, values))


def assert_same_bits(weft, program, inputs, *, fields=(), options=(), compiler=FAST):
    arguments = [program, *words(inputs, fields), *options]
    jit = {**os.environ, "WEFT_BLAS": "none", "WEFT_DEVICE": "cpu:jit"}
    weft("eval", *arguments, "-o", "expected.npy", env=jit)
    weft("export", *arguments, "-o", "f.c")
    expected = np.load("expected.npy")
    got = np.full_like(expected, 1)
    assert build("f", compiler)(*inputs.values(), got) == 0
    assert got.tobytes() == expected.tobytes()


SOFTMAX = "e = exp(s * (x - max(x, axis=1, keepdims=True))); e / sum(e, axis=1, keepdims=True)"
CASES = {
    "softmax": (SOFTMAX, {"x": random(301, 1003, dtype=np.float32), "s": 0.5}),
    "temporaries": ("(x - mean(x)) / std(x, axis=0)", {"x": random(2000, 301)}),
    "product": ("maximum(a @ b + 1, 0)", {"a": random(211, 300), "b": random(300, 157)}),
    "complex": ("sqrt(z) * conj(z).T", {"z": random(37, 37, dtype=np.complex64)}),
    "constants": ("array([3., nan, -inf, 5e-324, 7] * 40)[k] * 2", {"k": np.arange(-99, 99)}),
    "scan and scatter": (
        "scatter_add(zeros(7), k, cumsum(x))",
        {"k": np.arange(5000) % 7, "x": random(5000)},
    ),
    "narrow types": (
        "where(m & flag, h * n, u).astype(float16)",
        {
            "m": random(99) > 0,
            "flag": True,
            "h": random(99, dtype=np.float16),
            "n": 3,
            "u": np.arange(99, dtype=np.uint8),
        },
    ),
    "no inputs": ("random_normal(1, 2, (1000,))", {}),
    "empty": ("x + 1", {"x": np.zeros((0, 3))}),
}


@pytest.mark.parametrize("name", CASES)
def test_same_bits_as_the_jit(weft, name):
    assert_same_bits(weft, *CASES[name])


@pytest.mark.parametrize("compiler", [PLAIN, ["cc"], ["clang", "-O2"]], ids=" ".join)
def test_same_bits_with_no_processor_flags_and_no_openmp(weft, compiler):
    if not shutil.which(compiler[0]):
        pytest.skip(f"{compiler[0]} is not installed")
    assert_same_bits(weft, *CASES["softmax"], compiler=compiler)


def test_fields_are_arrays_in_natural_order(weft):
    links, psi = (random(3, 5, *local, dtype=np.complex128) for local in [(2, 3, 3), (4, 3)])
    inputs = {"U": links, "m": 0.25, "psi": psi}
    assert_same_bits(weft, f"m * psi + {HOP}", inputs, fields=["U", "psi"], options=["--dims", 2])


def test_a_lattice_takes_no_argument(weft):
    assert_same_bits(
        weft, "site_sum(sin(s * coordinate(0)))", {"s": 0.3}, options=["--lattice=5x3"]
    )


def test_a_column_major_file_only_gives_the_shape(weft):
    x, y = random(3, 4), np.zeros(3)
    weft("export", "x[:, 1]", *words({"x": np.asfortranarray(x)}), "-o", "f.c")
    assert build("f")(x, y) == 0
    assert list(y) == list(x[:, 1])


def test_an_output_may_overlap_an_input_but_not_another_output(weft):
    weft("export", "x[::-1], 2 * x", "x=[0., 0, 0]", "-o", "f.c")
    f, x, y = build("f"), np.array([1.0, 2, 3]), np.zeros(3)
    assert f(x, x, y) == 0
    assert (list(x), list(y)) == ([3, 2, 1], [2, 4, 6])
    assert f(x, y, y) == 1


def test_what_the_plan_does_not_hold_for_is_refused(weft):
    program = "roll(x, n)[k] if s > 0 else x"
    weft("export", program, "x=[1., 2, 3]", "k=[0, 0]", "n=1", "s=0.5", "-o", "f.c")
    f, x, y = build("f"), np.array([1.0, 2, 3]), np.zeros(2)
    assert f(x, np.array([0, -1]), 1, 0.5, y) == 0
    assert list(y) == [3, 2]
    assert f(x, np.array([0, 3]), 1, 0.5, y) == 1
    assert f(x, np.array([0, 0]), 2, 0.5, y) == 1
    assert f(x, np.array([0, 0]), 1, -0.5, y) == 1


@pytest.mark.parametrize("language", ["c", "c++"])
def test_two_exports_join_one_program_whatever_their_names_and_comments(weft, language):
    program = "# */ #error ??/\r\nint = int * é * I  # *\\\n# /* \\\nfloat = int + 1"
    values = ["int=[1, 2]", "é=2", "I=1j"]
    weft("export", program, *values, "-o", "float=kernel.c", "-o", "int=kernel.c")
    Path("a b").mkdir()
    weft("export", "sum(x)", "x=[1., 2.]", "-o", "a b/sum.c")
    Path("main.c").write_text(
        '#include "kernel.h"\n#include "a b/sum.h"\n'
        "int main(void) {\n"
        "    int64_t n[] = {3, 4};\n"
        "    double _Complex a[2], b[2], i = 0;\n"
        "    double total;\n"
        "    __imag__ i = 1;\n"
        "    return kernel(n, 5, i, a, b) || sum((double *)a, &total) || total != 16 ||\n"
        "           __imag__ b[1] != 20;\n"
        "}\n"
    )
    subprocess.run([*PLAIN, *STRICT, "-c", "kernel.c", "a b/sum.c"], check=True)
    subprocess.run(["cc", "-x", language, "-Wall", "-Werror", "-c", "main.c"], check=True)
    subprocess.run(["cc", "main.o", "kernel.o", "sum.o", "-lm"], check=True)
    subprocess.run(["./a.out"], check=True)


def test_two_exports_may_use_one_point_function(weft):
    Path("law.h").write_text("double gain[] = {3}; double law(double x) { return gain[0] * x; }")
    for name, program in {"once": "f(x)", "more": "f(x) + 1"}.items():
        weft("export", program, "x=[0.]", "--function=f=law.h:law", "-o", f"{name}.c")
    Path("main.c").write_text(
        '#include "law.h"\n#include "once.h"\n#include "more.h"\n'
        "int main(void) { double x = law(1); return once(&x, &x) || more(&x, &x) || x != 28; }\n"
    )
    subprocess.run([*PLAIN, "main.c", "once.c", "more.c", "-lm"], check=True)
    subprocess.run(["./a.out"], check=True)


@pytest.mark.parametrize(
    "options",
    [
        "-ffast-math",
        "-ffast-math -fno-finite-math-only",
        "-ffinite-math-only",
        "-freciprocal-math",
        "-fno-signed-zeros",
        "-funsafe-math-optimizations",
        "-fsingle-precision-constant",
    ],
)
def test_options_that_change_results_stop_the_build(weft, options):
    if not shutil.which("gcc"):
        pytest.skip("only gcc shows these options to the file")
    weft("export", "x / 3", "x=[1.]", "-o", "f.c")
    built = subprocess.run(["gcc", *options.split(), "-fsyntax-only", "f.c"], capture_output=True)
    assert built.returncode
    assert b"would change this file's results" in built.stderr


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ([], "-o FILE.c"),
        (["-o", "f.npy"], "ends in .c"),
        (["-o", "my-step.c"], "'my-step' is not a name in C"),
        (["-o", "int.c"], "'int' is taken"),
        *(
            (["-o", f"{name}.c"], f"'{name}' is taken")
            for name in ("exp", "index", "size_t", "int8_t", "f32", "run_step", "stream_bytes")
        ),
        *(
            (["-o", f"{name}.c"], f"'{name}' is taken")
            for name in ("signbit", "alloca", "FILE", "EOF", "uint", "ssize_t", "va_list", "M_PI")
        ),
        (["-o", "x=a.c", "-o", "x=b.c"], "one file"),
        (["-o", "missing/f.c"], "missing/f.c"),
    ],
)
def test_refusals_write_nothing(weft, output, message):
    assert message in weft.fails("export", "x = [1, 2]", *output)
    assert not list(Path().iterdir())


def test_only_its_own_header_is_replaced(weft):
    for program in ("x = [1, 2]", "x = [1, 2, 3]"):
        weft("export", program, "-o", "step.c")
    assert "(3,)" in Path("step.h").read_text()
    Path("own.h").write_text("int precious;")
    assert "own.h: the export's header would replace" in weft.fails("export", "1", "-o", "own.c")
    assert (Path("own.h").read_text(), Path("own.c").exists()) == ("int precious;", False)


def test_a_point_functions_source_is_not_replaced(weft):
    source = "double twice(double x) { return 2 * x; }"
    Path("flux.c").write_text(source)
    words = ["f(x)", "x=[1.0, 2]", "--function", "f=./flux.c:twice", "-o", "flux.c"]
    assert "its own point function" in weft.fails("export", *words)
    assert Path("flux.c").read_text() == source
