"""Operators and element-wise functions, on ordinary values and on each type's edges."""

from collections.abc import Iterator

from ..case import Case, calls, each
from ..data import Data, given
from ..dtypes import COMPLEXES, FLOATS, FULL_FLOATS, HALVES, INTEGERS, TYPES

# Odd, so that every vector width leaves a tail.
LENGTH = (1003,)
COMPARISONS = "x < y; x <= y; x > y; x >= y; x == y; x != y"
LOGIC = calls("logical_and logical_or logical_xor", "x, y") + "; logical_not(x)"
TESTS = calls("isnan isinf isfinite", "x")
CHOICES = "maximum(x, y); minimum(x, y); clip(x, y, z); where(z, x, y)"
ARITHMETIC = "x + y; x - y; x * y; x / y; -x; +x; negative(x); square(x); abs(x); sign(x)"
DIVISIONS = "x // y; x % y; fmod(x, y)"
BITS = "x & y; x | y; x ^ y; ~x"
MATH = {
    "exponentials": "exp exp2 expm1 sinh cosh tanh sigmoid",
    "logarithms": "log log2 log10 log1p cbrt rsqrt arcsinh arccosh arctanh",
    "angles": "sin cos tan arcsin arccos arctan",
}


def operands(dtype: str, values: str) -> dict:
    return {name: Data(dtype, LENGTH, values) for name in "xyz"}


def mixed(dtype: str) -> dict:
    """Inputs whose quarters hold edges, any bits, ordinary numbers and small ones."""
    kinds = ("edges", "bits", "normal", "unit")
    quarter = (601,)
    return {
        name: given(dtype, [v for kind in kinds for v in Data(dtype, quarter, kind).make(name)])
        for name in "xyz"
    }


def real_cases() -> Iterator[Case]:
    yield Case(
        "bool",
        each("x + y; x * y; abs(x)", BITS, COMPARISONS, LOGIC, TESTS, CHOICES),
        operands("bool", "normal"),
    )
    for dtype in INTEGERS:
        program = each(ARITHMETIC, DIVISIONS, BITS, "x << y; x >> y; x ** (y & 15)")
        yield Case(f"arithmetic-{dtype}", program, mixed(dtype))
        constants = "x // 7; x % 7; x // 8; x % 8; x << 3; x >> 3; x ** 2; x ** 3; x * 0; x // 1"
        program = each(COMPARISONS, LOGIC, CHOICES, constants, calls("floor ceil trunc round", "x"))
        yield Case(f"choices-{dtype}", program, mixed(dtype))
    for dtype in FULL_FLOATS:
        roots = "sqrt(x); reciprocal(x); copysign(x, y); fma(x, y, z); x * y + z"
        yield Case(f"arithmetic-{dtype}", each(ARITHMETIC, roots), mixed(dtype))
        negated = "-fma(x, y, z); -fma(-x, z, y); -(x * y); -(x + z); 0 - (y - z); -(y / z)"
        yield Case(f"negated-zeros-{dtype}", each(negated), operands(dtype, "small"))
        yield Case(f"divisions-{dtype}", each(DIVISIONS), mixed(dtype))
        roundings = calls("floor ceil trunc rint round round_away real imag conj angle", "x")
        yield Case(f"choices-{dtype}", each(COMPARISONS, LOGIC, TESTS, CHOICES), mixed(dtype))
        yield Case(f"roundings-{dtype}", each(roundings), mixed(dtype))
        identities = "x + 0; x - 0; 0 - x; x * 1; x * -1; x * 0; x / 1; x / 3; x / 4; x - x; x / x"
        yield Case(f"identities-{dtype}", each(identities, "x == x; --x; -(x - y)"), mixed(dtype))
        program = each("round(x, 2); round(x, -1); clip(x, -1, 1); clip(x, None, 0.5); x.clip(0)")
        yield Case(f"options-{dtype}", program, operands(dtype, "normal"))


def math_cases() -> Iterator[Case]:
    for dtype in FULL_FLOATS:
        for group, names in MATH.items():
            yield Case(f"{group}-{dtype}", each(calls(names, "x")), mixed(dtype))
        yield Case(f"binary-{dtype}", each(calls("power arctan2 hypot", "x, y")), mixed(dtype))
        program = each("x ** 2; x ** 3; x ** -1; x ** 0; x ** 1; x ** -2; 2 ** x; abs(x) ** 0.5")
        yield Case(f"powers-{dtype}", program, mixed(dtype))
    program = each(calls("asin acos atan asinh acosh atanh", "x"), "atan2(x, y)")
    yield Case("c-spellings", program, operands("float32", "normal"))


def half_cases() -> Iterator[Case]:
    for dtype in HALVES:
        program = each(ARITHMETIC, COMPARISONS, TESTS, CHOICES, "sqrt(x); exp(x); floor(x)")
        yield Case(dtype, program, operands(dtype, "normal"))
        expressions = "{x} + {y}; {x} * {y}; {x} / {y}; ({x} * {y} + {z}) * {x} - {y}; sqrt({x})"
        widened = expressions.format(**{name: f"float32({name})" for name in "xyz"})
        yield Case(
            f"{dtype}-is-computed-in-float32",
            each(expressions.format(x="x", y="y", z="z")),
            mixed(dtype),
            reference=each(*(f"{dtype}({part})" for part in widened.split(";"))),
        )
        yield Case(
            f"{dtype}-is-rounded-by-a-cast",
            f"r = astype(x * y, {dtype}) - x * y",
            operands(dtype, "normal"),
            reference=f"_p = float32(x) * float32(y); r = {dtype}(float32({dtype}(_p)) - _p)",
        )


def complex_cases() -> Iterator[Case]:
    for dtype in COMPLEXES:
        inputs = operands(dtype, "normal")
        parts = calls("real imag conj angle reciprocal", "x") + "; x.real; x.imag; x.conj()"
        yield Case(f"arithmetic-{dtype}", each(ARITHMETIC, parts, "x * 1j; x / 2; x ** 2"), inputs)
        program = each("x + y; x - y; -x; conj(x); x == y; x != y; where(z, x, y)", TESTS, LOGIC)
        yield Case(f"edges-{dtype}", program, operands(dtype, "edges"))
        yield Case(f"logarithms-{dtype}", each(calls("sqrt exp log log10", "x"), "x ** y"), inputs)
        yield Case(f"angles-{dtype}", each(calls("sin cos tan sinh cosh tanh", "x")), inputs)
        scale = "1e30" if dtype == "complex64" else "1e300"
        program = each(f"abs(x * {scale}); (x * {scale}) / (y * {scale}); sqrt(x / {scale})")
        yield Case(f"no-overflow-{dtype}", program, inputs)


def cast_cases() -> Iterator[Case]:
    for dtype in TYPES:
        inputs = {"x": mixed(dtype)["x"]}
        # ml_dtypes rounds twice, through float32, on the way from a wider type to bfloat16.
        is_narrow = dtype in ("bool", "int8", "uint8", "int16", "uint16", *FLOATS[:3], "complex64")
        targets = [target for target in TYPES if is_narrow or target != "bfloat16"]
        yield Case(f"casts-{dtype}", each(*(f"x.astype({target})" for target in targets)), inputs)
    yield Case(
        "casts-round-once",
        "a = astype(x, float16); b = astype(y, bfloat16)",
        {"x": given("float64", [1 + 2**-11 + 2**-40]), "y": given("float64", [1 + 2**-8 + 2**-40])},
        reference="a = float16([1 + 2**-10]); b = bfloat16([1 + 2**-7])",
    )


def cases() -> Iterator[Case]:
    for group in (real_cases, math_cases, half_cases, complex_cases, cast_cases):
        yield from group()
    yield Case(
        "zeros-are-ordered",
        "high = 1 / maximum(x, y); low = 1 / minimum(x, y)",
        {"x": given("float32", [0.0, -0.0]), "y": given("float32", [-0.0, 0.0])},
        reference="high = float32([inf, inf]); low = -high",
    )
