"""Writes the constants and polynomials of the math functions, into src/packet/math/generated/.

Run it with no arguments; it needs mpmath. With --check it writes nothing, and fails if a file
differs from what it would write.
"""

import argparse
import sys
import textwrap
from pathlib import Path

import mpmath as mp
from math_series import DIGAMMA_ROOT, ELEMENTARY, FORMATS, SPECIAL, Format, Series
from minimax import Real, fit, rounded

FOLDER = Path(__file__).resolve().parent.parent / "src/packet/math/generated"
NOTICE = "Written by scripts/math_coefficients.py. */\n/* clang-format off */\n"


def literal(value: Real, form: Format) -> str:
    digits, exponent = float(rounded(value, form.bits)).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}{form.pick('F', '')}"


def storage(form: Format) -> str:
    return form.pick("PACKET_TABLE", "PACKET_WIDE_CONSTANT")


def parts(value: Real, *widths: int) -> list[Real]:
    """Numbers of these widths in bits that add up to about `value`, and all have its sign."""
    result: list[Real] = []
    for width in widths:
        result.append(mp.fadd(value - sum(result), 0, prec=width, rounding="d"))
    return result


def constants(form: Format) -> dict[str, Real]:
    """Each name_low is what the constant before it lacks of its true value."""
    bits = form.bits
    values: dict[str, Real] = {}
    for name, value in [
        ("ln2", mp.ln2),
        ("digamma_root", DIGAMMA_ROOT),
        ("pi", mp.pi),
        ("third", mp.mpf(1) / 3),
    ]:
        values |= {name: value, f"{name}_low": value - rounded(value, bits)}
    for name, value in [("short_ln2", mp.ln2), ("short_log10_2", mp.log10(2))]:
        high, low = parts(value, bits - form.pick(8, 11), bits)  # any exponent times it is exact
        values |= {name: high, f"{name}_low": low}
    for i, part in enumerate(parts(mp.pi / 2, bits, bits, bits), 1):
        values[f"half_pi_part{i}"] = part
    values |= {"short_half_pi": 99 / 64, "short_half_pi_low": mp.pi / 2 - 99 / 64}
    log10_e = rounded(1 / mp.ln10, bits)
    values |= {"log10_e": log10_e, "log10_e_relative_low": 1 / (mp.ln10 * log10_e) - 1}
    return values | {"log2_e": 1 / mp.ln2, "sqrt_half": mp.sqrt(0.5), "two_over_pi": 2 / mp.pi}


def array(declaration: str, items: list[str]) -> str:
    rows = textwrap.fill(", ".join(items), 98, initial_indent="    ", subsequent_indent="    ")
    return f"{declaration}[] = {{\n{rows}}};\n"


def two_over_pi_table(form: Format) -> str:
    count = form.pick(6, 20)
    with mp.workprec(64 * count + 64):
        digits = int(mp.ldexp(2 / mp.pi, 64 * (count - 1)))
    words = [f"0x{digits >> 64 * i & 2**64 - 1:016x}" for i in reversed(range(count))]
    return (
        "#if LANES == 1\n/* The binary digits of 2/pi. The point follows the first word. */\n"
        + array("PACKET_TABLE u64 P_(two_over_pi_digits)", words)
        + "#endif\n"
    )


def horner(name: str, variable: str, terms: list[str]) -> list[str]:
    steps = [f"{name} = P_(horner)({name}, {variable}, {c});" for c in reversed(terms[:-1])]
    return [f"P {name} = P_(broadcast)({terms[-1]});", *steps]


def evaluation(terms: list[str]) -> list[str]:
    """Horner's rule. A long polynomial's small terms form two chains, to halve the latency."""
    if len(terms) < 8:
        return horner("sum", "x", terms)
    leading = len(terms) // 4
    return [
        "P square = x * x;",
        *horner("even", "square", terms[leading::2]),
        *horner("odd", "square", terms[leading + 1 :: 2]),
        "P sum = P_(fma)(odd, x, even);",
        *horner("sum", "x", terms[: leading + 1])[1:],
    ]


def function(series: Series, form: Format) -> str:
    low, high = map(mp.mpf, series.interval)
    coefficients, error = fit(series.target, series.weight, low, high, series.terms, form.bits)
    table = f"P_({series.name}_terms)"
    lines = [f"PACKET_TERMS T *c = {table};", *evaluation([f"c[{i}]" for i in range(series.terms)])]
    return (
        f"/* {series.meaning}.\n"
        f" * From {float(low):.4g} to {float(high):.4g}, with a weighted error of"
        f" 2^{float(mp.log(error, 2)):.1f}. */\n"
        + array(f"{storage(form)} T {table}", [literal(c, form) for c in coefficients])
        + f"\nPACKET_INLINE P P_({series.name}_series)(P x)\n{{\n"
        + "".join(f"    {line}\n" for line in lines)
        + "    return sum;\n}\n"
    )


def files(form: Format) -> dict[str, str]:
    """Each file's name and text."""
    values = [
        f"{storage(form)} T P_({name}) = {literal(value, form)};\n"
        for name, value in constants(form).items()
    ]
    contents = {"constants": ("The constants", [*values, two_over_pi_table(form)])}
    for name, families in [("elementary", ELEMENTARY), ("special", SPECIAL)]:
        blocks = [function(series, form) for family in families for series in family(form)]
        contents[name] = (f"The {name} functions' polynomials", blocks)
    return {
        f"{name}_{form.tag}.h": "\n".join([f"/* {title} for {form.tag}. {NOTICE}", *blocks])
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
