"""Turning a program's arguments into NumPy's."""

from collections.abc import Callable

import numpy as np

from .bounds import (
    Bounded,
    Operand,
    derived,
    radius_of,
    value_of,
)


def mapped(function: Callable[[object], object], tree: object) -> object:
    """Applies a function to the leaves of nested lists and tuples."""
    if isinstance(tree, list | tuple):
        return type(tree)(mapped(function, item) for item in tree)
    return function(tree)


def leaves(tree: object) -> list[object]:
    found: list[object] = []
    mapped(found.append, tree)
    return found


def plain(tree: object) -> object:
    return mapped(value_of, tree)


def radii(tree: object) -> object:
    return mapped(radius_of, tree)


def as_array(tree: object) -> Bounded:
    if isinstance(tree, Bounded):
        return tree
    return derived(np.array(plain(tree)), np.array(radii(tree)), *leaves(tree))


def as_operand(tree: object) -> Operand:
    """Python's numbers stay weak."""
    return tree if isinstance(tree, bool | int | float | complex) else as_array(tree)


def plain_call(function: Callable, first: object, rest: tuple, keywords: dict) -> object:
    return function(first, *plain(rest), **{key: plain(each) for key, each in keywords.items()})
