"""The lattice workloads as a peer's user would write them, with the site axes last.

Each runs on complex arrays, and on pairs of real ones, which torch.compile can fuse.
"""

import functools
import operator
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

Array = Any

# Rows 0 and 1 of each gamma matrix: the column of its one entry, and that entry.
GAMMAS = [((3, 1j), (2, 1j)), ((3, -1), (2, 1)), ((2, 1j), (3, -1j)), ((2, 1), (3, 1))]


class Pair:
    """A complex array as two real ones."""

    def __init__(self, real: Array, imag: Array) -> None:
        self.real, self.imag = real, imag

    def __getitem__(self, key: Any) -> "Pair":
        return Pair(self.real[key], self.imag[key])

    def __add__(self, other: "Pair") -> "Pair":
        return Pair(self.real + other.real, self.imag + other.imag)

    def __neg__(self) -> "Pair":
        return Pair(-self.real, -self.imag)

    def __mul__(self, other: "Pair") -> "Pair":
        return Pair(
            self.real * other.real - self.imag * other.imag,
            self.real * other.imag + self.imag * other.real,
        )

    def conj(self) -> "Pair":
        return Pair(self.real, -self.imag)


def total(terms: Sequence[Array]) -> Array:
    return functools.reduce(operator.add, terms)


def turned(a: Array, unit: complex) -> Array:
    """`a` times 1, -1, i or -i."""
    if unit.imag == 0:
        return a if unit.real > 0 else -a
    if not isinstance(a, Pair):
        return a * unit
    return Pair(-a.imag, a.real) if unit.imag > 0 else Pair(a.imag, -a.real)


def product(a: Array, b: Array) -> Array:
    return total([a[:, k, None] * b[k] for k in range(3)])


def link_times(link: Array, spinor: Array) -> Array:
    return total([spinor[:, k, None] * link[:, k] for k in range(3)])


class Lattice:
    def __init__(self, library: ModuleType, in_pairs: bool) -> None:
        self.library, self.in_pairs = library, in_pairs

    def split(self, a: Array) -> Array:
        return Pair(a.real, a.imag) if self.in_pairs else a

    def join(self, a: Array) -> Array:
        if not self.in_pairs:
            return a
        if hasattr(self.library, "view_as_complex"):
            return self.library.view_as_complex(self.library.stack([a.real, a.imag], -1))
        return a.real + 1j * a.imag

    def each_part(self, function: Callable[[Array], Array], a: Array) -> Array:
        return Pair(function(a.real), function(a.imag)) if self.in_pairs else function(a)

    def stack(self, rows: list[Array]) -> Array:
        stack = self.library.stack
        if not self.in_pairs:
            return stack(rows)
        return Pair(stack([row.real for row in rows]), stack([row.imag for row in rows]))

    def shift(self, a: Array, mu: int, distance: int = 1) -> Array:
        return self.each_part(lambda part: self.library.roll(part, -distance, -1 - mu), a)

    def adjoint(self, a: Array) -> Array:
        return self.each_part(lambda part: self.library.swapaxes(part, 0, 1), a).conj()

    def su3(self, a: Array, b: Array) -> Array:
        return self.join(product(self.split(a), self.split(b)))

    def plaquette(self, links: Array) -> Array:
        """Two products a plane: the trace of P times Q's adjoint needs no third."""
        u, planes = self.split(links), []
        for mu in range(4):
            for nu in range(mu):
                p = product(u[mu], self.shift(u[nu], mu))
                q = product(u[nu], self.shift(u[mu], nu))
                planes.append(p.real * q.real + p.imag * q.imag)
        return total(planes).mean() / 2

    def transport(self, link: Array, spinor: Array, mu: int, distance: int) -> Array:
        if distance > 0:
            return link_times(link, self.shift(spinor, mu))
        return self.shift(link_times(self.adjoint(link), spinor), mu, -1)

    def hop(self, links: Array, spinor: Array) -> Array:
        """Moves all four spins, and then applies 1 - gamma or 1 + gamma."""
        u, psi, terms = self.split(links), self.split(spinor), []
        for mu, entries in enumerate(GAMMAS):
            for distance in (1, -1):
                moved = self.transport(u[mu], psi, mu, distance)
                rows = [moved[spin] for spin in range(4)]
                for row, (column, entry) in enumerate(entries):
                    rows[row] = rows[row] + turned(moved[column], -distance * entry)
                    rows[column] = rows[column] + turned(moved[row], -distance / entry)
                terms.append(self.stack(rows))
        return self.join(total(terms))

    def projected_hop(self, links: Array, spinor: Array) -> Array:
        """Moves the two spins that a projector leaves, and rebuilds the other two."""
        u, psi = self.split(links), self.split(spinor)
        terms: list[list[Array]] = [[], [], [], []]
        for mu, entries in enumerate(GAMMAS):
            for distance in (1, -1):
                half = [
                    psi[row] + turned(psi[column], -distance * entry)
                    for row, (column, entry) in enumerate(entries)
                ]
                moved = self.transport(u[mu], self.stack(half), mu, distance)
                for row, (column, entry) in enumerate(entries):
                    terms[row].append(moved[row])
                    terms[column].append(turned(moved[row], -distance / entry))
        return self.join(self.stack([total(spin) for spin in terms]))
