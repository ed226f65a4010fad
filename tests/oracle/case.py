"""The rows of the case table."""

import ast
import textwrap
from dataclasses import dataclass, field

from .binding import Scalar
from .data import Data, brief_repr
from .memory import Layout


@dataclass(frozen=True)
class Into:
    """Fresh memory for an output, of its own type unless `dtype` says otherwise."""

    layout: Layout = Layout()
    dtype: str | None = None

    __repr__ = brief_repr


@dataclass(frozen=True)
class Case:
    """A program whose outputs must be NumPy's.

    The outputs are the names that its top-level statements assign, except those that start with an
    underscore. An input or an `into` given as text is a view of earlier inputs' memory: "m[1:]".
    """

    name: str
    program: str
    inputs: dict[str, Data | Scalar | str] = field(default_factory=dict)
    into: dict[str, Into | str] = field(default_factory=dict)
    # What NumPy runs instead, where the language differs or the right answer is written out.
    reference: str | None = None
    most_kernels: int | None = None
    # That limit holds only where a library multiplies matrices.
    counts_on_library: bool = False
    # Kernels more on a native path with no library, which copies some factors first.
    factor_copies: int = 0

    __repr__ = brief_repr

    @property
    def outputs(self) -> list[str]:
        names = []
        for statement in ast.parse(textwrap.dedent(self.program)).body:
            targets = getattr(statement, "targets", [])
            if isinstance(statement, ast.AugAssign):
                targets = [statement.target]
            for target in targets:
                while isinstance(target, ast.Subscript):
                    target = target.value
                names += [node.id for node in ast.walk(target) if isinstance(node, ast.Name)]
        return [name for name in dict.fromkeys(names) if not name.startswith("_")]


@dataclass(frozen=True)
class Refusal:
    """A program that must be refused as a user's mistake, with each of `says` in the message."""

    program: str
    says: tuple[str, ...]
    inputs: dict[str, Data | Scalar | str] = field(default_factory=dict)
    outputs: dict[str, Data] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.program


def each(*expressions: str) -> str:
    """A program with one output for each expression. Semicolons part them too."""
    parts = [part.strip() for text in expressions for part in text.split(";") if part.strip()]
    return "\n".join(f"r{number} = {part}" for number, part in enumerate(parts))


def calls(names: str, arguments: str) -> str:
    """The expressions that call each named function with the same arguments."""
    return ";".join(f"{name}({arguments})" for name in names.split())
