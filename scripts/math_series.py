"""What each polynomial of the math functions approximates, where, and with how many terms."""

from dataclasses import dataclass
from functools import cache

import mpmath as mp
from minimax import Function, Real

mp.mp.prec = 256

DIGAMMA_ROOT = mp.findroot(mp.digamma, 1.5)


@dataclass(frozen=True)
class Format:
    tag: str
    bits: int

    def pick(self, narrow: Real, wide: Real) -> Real:
        return narrow if self.tag == "f32" else wide


FORMATS = [Format("f32", 24), Format("f64", 53)]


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
        power_series("exp_twice", "(e^2)", 2, form.pick(5, 11)),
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


def error_function_series(form: Format) -> list[Series]:
    def scaled_erfc(x: Real) -> Real:
        ratio = x + 0.5
        a = 4 * ratio / (1 - ratio)
        return (1 + 2 * a) * mp.exp(a * a) * mp.erfc(a)

    end = form.pick(11, 28)
    return [
        Series(
            "erf",
            "erf(r) / r - 1, where x is r^2",
            lambda x: mp.erf(mp.sqrt(x)) / mp.sqrt(x) - 1,
            lambda x: mp.sqrt(x) / mp.erf(mp.sqrt(x)),
            (0, 1),
            form.pick(7, 12),
        ),
        Series(
            "log_erfc",
            "log(erfc(1 + x))",
            lambda x: mp.log(mp.erfc(1 + x)),
            lambda x: mp.erfc(1 + x) + mp.ldexp(1, 4 - form.bits),
            (0, form.pick(3, 5)),
            form.pick(7, 18),
        ),
        Series(
            "erfc",
            "((1 + 2a) exp(a^2) erfc(a) - 1) / v, where v is a / (a + 4) and x is v - 1/2",
            lambda x: (scaled_erfc(x) - 1) / (x + 0.5),
            lambda x: (x + 0.5) / scaled_erfc(x),
            (-0.5, mp.mpf(end) / (end + 4) - 0.5),
            form.pick(10, 22),
        ),
    ]


@cache
def quantile(p: Real) -> Real:
    """-ndtri(p), for a p below 1/2."""
    start = mp.sqrt(-mp.log(2 * p))
    return mp.sqrt(2) * mp.findroot(lambda a: mp.log(mp.erfc(a) / (2 * p)), start)


def quantile_series(form: Format) -> list[Series]:
    def central(x: Real) -> Real:
        centred = mp.sqrt(-mp.expm1(-3 - x))
        return quantile((1 - centred) / 2) / centred

    def tail(x: Real) -> Real:
        return quantile(mp.exp(-((x + 0.4375) ** -4))) * (x + 0.4375) ** 2

    return [
        Series(
            "ndtri",
            "ndtri(p) / (2p - 1), where x is w - 3 and w is -log(4p (1 - p))",
            central,
            lambda x: 1 / central(x),
            (-3, 3),
            form.pick(11, 24),
        ),
        Series(
            "ndtri_tail",
            "-ndtri(p) / sqrt(-log(p)), where x is (-log(p))^(-1/4) - 7/16",
            tail,
            lambda x: 1 / tail(x),
            (1 / mp.root(form.pick(104, 745), 4) - 0.4375, 1 / mp.root(7.38, 4) - 0.4375),
            form.pick(7, 20),
        ),
    ]


def gamma_series(form: Format) -> list[Series]:
    def stirling(x: Real) -> Real:
        return mp.loggamma(1 / x) - (1 / x - 0.5) * (-mp.log(x) - 1)

    def lgamma_quotient(x: Real) -> Real:
        return mp.loggamma(2 + x) / (x * (x + 1))

    def digamma_quotient(x: Real) -> Real:
        return mp.digamma(2 + x) / (2 + x - DIGAMMA_ROOT)

    far = (0, mp.mpf(1) / 3)
    return [
        Series(
            "lgamma",
            "lgamma(2 + x) / (x (x + 1))",
            lgamma_quotient,
            lambda x: 1 / lgamma_quotient(x),
            (-1, 1),
            form.pick(12, 28),
        ),
        Series(
            "stirling",
            "lgamma(a) - (a - 1/2) (log(a) - 1), where x is 1 / a",
            stirling,
            lambda x: 1 / mp.loggamma(1 / x),
            far,
            form.pick(4, 12),
        ),
        Series(
            "digamma",
            "digamma(2 + x) / (2 + x - root)",
            digamma_quotient,
            lambda x: 1 / digamma_quotient(x),
            (-1, 1),
            form.pick(14, 29),
        ),
        Series(
            "far_digamma",
            "(digamma(a) - log(a)) a, where x is 1 / a",
            lambda x: (mp.digamma(1 / x) + mp.log(x)) / x,
            lambda x: x / mp.digamma(1 / x),
            far,
            form.pick(5, 13),
        ),
    ]


ELEMENTARY = [exponential_series, logarithm_series, circular_series]
SPECIAL = [error_function_series, quantile_series, gamma_series]
