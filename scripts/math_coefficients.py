"""Writes the constants and polynomials of the math functions, into src/packet/math/generated/.

Run it with no arguments; it needs mpmath. With --check it writes nothing, and fails if a file
differs from what it would write.
"""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path

import mpmath as mp
from minimax import Function, Real, fit, rounded

mp.mp.prec = 256

FOLDER = Path(__file__).resolve().parent.parent / "src/packet/math/generated"
NOTICE = "Written by scripts/math_coefficients.py."


@dataclass(frozen=True)
class Format:
    tag: str
    bits: int
    suffix: str

    def pick(self, narrow: Real, wide: Real) -> Real:
        return narrow if self.tag == "f32" else wide

    def literal(self, value: Real) -> str:
        digits, exponent = float(rounded(value, self.bits)).hex().split("p")
        return f"{digits.rstrip('0').rstrip('.')}p{exponent}{self.suffix}"


FORMATS = [Format("f32", 24, "F"), Format("f64", 53, "")]


@dataclass(frozen=True)
class Series:
    """A polynomial near `target`. An error in it moves some result by `weight` times as much,
    relative to that result's size."""

    name: str
    meaning: str
    target: Function
    weight: Function
    interval: tuple[Real, Real]
    terms: int


def binade(value: Real) -> Real:
    """The power of two just above a value. Dividing by it weighs an error in last places."""
    return mp.ldexp(1, mp.frexp(value)[1])


def odd_series(name: str, function: str, end: Real, terms: int) -> Series:
    """The p for which an odd function is r + r^3 p(r^2), up to r = end."""
    f = getattr(mp, function)
    return Series(
        name,
        f"({function}(r) - r) / r^3, where x is r^2",
        lambda x: (f(mp.sqrt(x)) / mp.sqrt(x) - 1) / x,
        lambda x: x * mp.sqrt(x) / f(mp.sqrt(x)),
        (0, mp.mpf(end) ** 2),
        terms,
    )


def even_series(name: str, function: str, end: Real, terms: int) -> Series:
    """The p for which an even function is 1 + r^2 p(r^2), up to r = end."""
    f = getattr(mp, function)
    return Series(
        name,
        f"({function}(r) - 1) / r^2, where x is r^2",
        lambda x: (f(mp.sqrt(x)) - 1) / x,
        lambda x: x,
        (0, mp.mpf(end) ** 2),
        terms,
    )


def power_series(name: str, base: str, rate: Real, terms: int) -> Series:
    """The p for which exp(rate x) is 1 + x p(x), over one octave."""
    end = mp.mpf("0.3466") / rate
    return Series(
        name,
        f"({base}^x - 1) / x",
        lambda x: mp.expm1(rate * x) / x,
        lambda x: x / binade(mp.exp(rate * x)),
        (-end, end),
        terms,
    )


def exponential_series(form: Format) -> list[Series]:
    end = mp.mpf("0.3467")
    return [
        power_series("exp", "e", 1, form.pick(5, 11)),
        power_series("exp2", "2", mp.ln2, form.pick(5, 11)),
        power_series("exp_twice", "(e^2)", 2, form.pick(5, 10)),
        Series(
            "exp_tail",
            "(e^x - 1 - x) / x^2",
            lambda x: (mp.expm1(x) - x) / x**2,
            lambda x: x**2 / mp.expm1(x),
            (-end, end),
            form.pick(5, 10),
        ),
        odd_series("sinh", "sinh", end, form.pick(3, 5)),
        even_series("cosh", "cosh", end, form.pick(3, 5)),
        odd_series("tanh", "tanh", "0.75", form.pick(5, 12)),
    ]


def logarithm_series(form: Format) -> list[Series]:
    octave = (mp.sqrt(0.5) - 1, mp.sqrt(2) - 1)
    ratios = (0, (3 - mp.sqrt(8)) ** 2)

    def atanh_tail(x: Real) -> Real:
        return (mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 1) / x

    direct = Series(
        "log",
        "(log(1 + x) - x) / x^2",
        lambda x: (mp.log1p(x) - x) / x**2,
        lambda x: x**2 / mp.log1p(x),
        octave,
        8,
    )
    by_ratio = Series(
        "log",
        "2 (atanh(s) - s) / s^3, where x is s^2",
        lambda x: 2 * atanh_tail(x),
        lambda x: x / 2,
        ratios,
        7,
    )
    return [
        form.pick(direct, by_ratio),
        Series(
            "long_log",
            "(atanh(s) - s - s^3 / 3) / s^5, where x is s^2",
            lambda x: (atanh_tail(x) - mp.mpf(1) / 3) / x,
            lambda x: x**2,
            ratios,
            form.pick(3, 7),
        ),
        Series(
            "inverse_cbrt",
            "(1 + x)^(-1/3)",
            lambda x: 1 / mp.cbrt(1 + x),
            lambda x: mp.cbrt(1 + x),
            octave,
            6,
        ),
    ]


def circular_series(form: Format) -> list[Series]:
    end = form.pick("0.791", "0.7854")  # past pi/4, as the nearest quadrant can be missed
    return [
        odd_series("sin", "sin", end, form.pick(3, 6)),
        even_series("cos", "cos", end, form.pick(3, 6)),
        odd_series("tan", "tan", end, form.pick(6, 14)),
        odd_series("asin", "asin", "0.5", form.pick(5, 12)),
        odd_series("atan", "atan", 1, form.pick(8, 20)),
    ]


def parts(value: Real, *widths: int) -> list[Real]:
    """Numbers of these widths in bits that add up to about `value`, and all have its sign."""
    result: list[Real] = []
    for width in widths:
        result.append(mp.fadd(value - sum(result), 0, prec=width, rounding="d"))
    return result


def constants(form: Format) -> dict[str, Real]:
    """Each name_low is what rounding takes from the constant before it."""
    bits = form.bits
    values: dict[str, Real] = {}
    for name, value in [
        ("ln2", mp.ln2),
        ("log10_e", 1 / mp.ln10),
        ("third", mp.mpf(1) / 3),
    ]:
        values |= {name: value, f"{name}_low": value - rounded(value, bits)}
    for name, value in [("short_ln2", mp.ln2), ("short_log10_2", mp.log10(2))]:
        high, low = parts(value, bits - form.pick(8, 11), bits)  # any exponent times it is exact
        values |= {name: high, f"{name}_low": low}
    for i, part in enumerate(parts(mp.pi / 2, bits, bits, bits), 1):
        values[f"half_pi_part{i}"] = part
    values |= {"short_half_pi": 99 / 64, "short_half_pi_low": mp.pi / 2 - 99 / 64}
    return values | {"log2_e": 1 / mp.ln2, "two_over_pi": 2 / mp.pi, "sqrt_half": mp.sqrt(0.5)}


def two_over_pi_table(form: Format) -> str:
    count = form.pick(6, 20)
    with mp.workprec(64 * count + 64):
        digits = int(mp.ldexp(2 / mp.pi, 64 * (count - 1)))
    words = [f"0x{digits >> 64 * i & 2**64 - 1:016x}," for i in reversed(range(count))]
    rows = "".join(f"    {' '.join(words[i : i + 4])}\n" for i in range(0, count, 4))
    return (
        "#if LANES == 1\n/* The binary digits of 2/pi. The point follows the first word. */\n"
        f"/* clang-format off */\n"
        f"PACKET_TABLE u64 P_(two_over_pi_digits)[{count}] = {{\n{rows}}};\n"
        "/* clang-format on */\n#endif\n"
    )


def horner(name: str, variable: str, literals: list[str]) -> list[str]:
    steps = [f"{name} = P_(horner)({name}, {variable}, {c});" for c in reversed(literals[:-1])]
    return [f"P {name} = P_(broadcast)({literals[-1]});", *steps]


def evaluation(literals: list[str]) -> list[str]:
    """Horner's rule. A long polynomial's small terms form two chains, to halve the latency."""
    if len(literals) < 8:
        return horner("sum", "x", literals)
    leading = len(literals) // 4
    return [
        "P square = x * x;",
        *horner("even", "square", literals[leading::2]),
        *horner("odd", "square", literals[leading + 1 :: 2]),
        "P sum = P_(fma)(odd, x, even);",
        *horner("sum", "x", literals[: leading + 1])[1:],
    ]


def function(series: Series, form: Format) -> str:
    low, high = map(mp.mpf, series.interval)
    coefficients, error = fit(series.target, series.weight, low, high, series.terms, form.bits)
    lines = [*evaluation([form.literal(c) for c in coefficients]), "return sum;"]
    return (
        f"/* {series.meaning}.\n"
        f" * From {float(low):.4g} to {float(high):.4g}, with a weighted error of"
        f" 2^{float(mp.log(error, 2)):.1f}. */\n"
        f"PACKET_INLINE P P_({series.name}_series)(P x)\n{{\n"
        + "".join(f"    {line}\n" for line in lines)
        + "}\n"
    )


def files(form: Format) -> dict[str, str]:
    """Each file's name and text."""
    values = [
        f"PACKET_TABLE T P_({name}) = {form.literal(value)};\n"
        for name, value in constants(form).items()
    ]
    elementary = exponential_series(form) + logarithm_series(form) + circular_series(form)
    contents = {
        "constants": ("The constants", [*values, two_over_pi_table(form)]),
        "elementary": ("Minimax polynomials", [function(s, form) for s in elementary]),
    }
    return {
        f"{name}_{form.tag}.h": "\n".join([f"/* {title} for {form.tag}. {NOTICE} */\n", *blocks])
        for name, (title, blocks) in contents.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    is_checking = parser.parse_args().check
    for form in FORMATS:
        for name, text in files(form).items():
            if not is_checking:
                (FOLDER / name).write_text(text)
            elif (FOLDER / name).read_text() != text:
                sys.exit(f"{FOLDER / name} differs from what {Path(__file__).name} writes")


if __name__ == "__main__":
    main()
