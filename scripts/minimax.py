"""Minimax polynomials whose coefficients are floating-point numbers, by Remez exchange."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

import mpmath as mp

Real = Any  # an mpmath number, or anything that converts to one
Function = Callable[[Real], Real]

GRID = 600
SLACK = mp.mpf("1e-12")  # for the rounding errors of solving


def rounded(value: Real, bits: int) -> Real:
    """The nearest number that has `bits` significant bits."""
    with mp.workprec(bits):
        return +mp.mpf(value)


def errors_of(
    coefficients: list[Real], xs: list[Real], ys: list[Real], weights: list[Real]
) -> list[Real]:
    return [
        (mp.polyval(coefficients[::-1], x) - y) * weight
        for x, y, weight in zip(xs, ys, weights, strict=True)
    ]


def exchange(
    xs: list[Real], ys: list[Real], weights: list[Real], terms: int
) -> tuple[list[Real], Real]:
    """The coefficients that minimise the largest weighted error at the points, and that error."""
    reference = [(2 * i + 1) * len(xs) // (2 * terms + 2) for i in range(terms + 1)]
    while True:
        rows = [
            [xs[j] ** power for power in range(terms)] + [(-1) ** i / weights[j]]
            for i, j in enumerate(reference)
        ]
        *coefficients, level = mp.lu_solve(rows, [ys[j] for j in reference])
        errors = errors_of(coefficients, xs, ys, weights)
        sizes = [abs(error) for error in errors]
        worst = max(sizes)
        if worst <= 1.001 * abs(level):
            return coefficients, worst
        large = [j for j, size in enumerate(sizes) if size >= abs(level) * (1 - SLACK)]
        runs = groupby(large, key=[error > 0 for error in errors].__getitem__)
        reference = [max(run, key=sizes.__getitem__) for _, run in runs]
        while len(reference) > terms + 1:
            reference.pop(0 if sizes[reference[0]] < sizes[reference[-1]] else -1)


def fit(
    target: Function, weight: Function, low: Real, high: Real, terms: int, bits: int
) -> tuple[list[Real], Real]:
    """Coefficients of `bits` bits, lowest power first, and their largest weighted error.

    While rounding them all would spoil the fit, round the lowest and fit the rest again.
    """
    xs = [low + (high - low) * mp.sinpi((j + 0.5) / mp.mpf(2 * GRID)) ** 2 for j in range(GRID)]
    ys = [target(x) for x in xs]
    weights = [abs(weight(x)) for x in xs]
    coefficients: list[Real] = []
    while True:
        ideal, least = exchange(xs, ys, weights, terms - len(coefficients))
        rest = [rounded(c, bits) for c in ideal]
        worst = max(abs(error) for error in errors_of(rest, xs, ys, weights))
        if worst <= 1.05 * least or len(rest) == 1:
            return coefficients + rest, worst
        coefficients.append(rest[0])
        ys = [(y - rest[0]) / x for x, y in zip(xs, ys, strict=True)]
        weights = [w * abs(x) for x, w in zip(xs, weights, strict=True)]
