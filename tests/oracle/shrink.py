"""Cutting a failing random case down to a small one that still fails."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from .case import Case
from .data import Data
from .memory import C_ORDER
from .rig import Trial


def statements_of(case: Case) -> dict[str, str]:
    return dict(line.split(" = ", 1) for line in case.program.splitlines())


def pruned(case: Case, statements: dict[str, str]) -> Case:
    """The case with other statements, less whatever its outputs do not need."""
    into = {name: place for name, place in case.into.items() if name in statements}
    needed = {place.partition("[")[0] for place in into.values() if isinstance(place, str)}
    lines = []
    for name, expression in reversed(statements.items()):
        if name in needed or not name.startswith("_"):
            needed.update(re.findall(r"\w+", expression))
            lines.append(f"{name} = {expression}")
    inputs = {name: given for name, given in case.inputs.items() if name in needed}
    return replace(case, program="\n".join(reversed(lines)), inputs=inputs, into=into)


def simpler(case: Case) -> Iterator[Case]:
    statements = statements_of(case)
    temporaries = {name: text for name, text in statements.items() if name.startswith("_")}
    for name in temporaries:
        yield pruned(case, {**temporaries, "y": name})
    for name in case.outputs if len(case.outputs) > 1 else ():
        yield pruned(case, {other: statements[other] for other in statements if other != name})
    for name in temporaries:
        # An input of the same type and shape takes the place of a temporary.
        value = Trial(pruned(case, {**temporaries, "y": name})).expected["y"].value
        inputs = {**case.inputs, name: Data(value.dtype.name, value.shape, "small")}
        rest = {other: statements[other] for other in statements if other != name}
        yield pruned(replace(case, inputs=inputs), rest)
    for name in case.into:
        yield replace(case, into={other: case.into[other] for other in case.into if other != name})
    for name, given in case.inputs.items():
        if isinstance(given, Data):
            yield replace(case, inputs={**case.inputs, name: replace(given, layout=C_ORDER)})


def size(case: Case) -> tuple[int, int]:
    return case.program.count("\n"), len(repr(case))


def shrink(case: Case, fails: Callable[[Case], bool]) -> Case:
    while smaller := next((c for c in simpler(case) if size(c) < size(case) and fails(c)), None):
        case = smaller
    return case
