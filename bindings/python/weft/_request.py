"""One call of a program: its inputs, its outputs and its device."""

import re
from collections.abc import Mapping
from types import EllipsisType, GeneratorType, NoneType
from typing import Any

import numpy as np

from . import _core
from ._array import Array
from ._device import Device, as_device, named, with_functions
from ._errors import InputError, NotDataError, Quotation, quote, relocate
from ._exchange import borrow, on_host
from ._field import Field, Lattice
from ._point import PointFunction
from ._spelling import spell
from ._types import is_type

STRUCTURES = (NoneType, EllipsisType, str, slice, tuple, list, GeneratorType, np.integer)
NUMBERS = (int, float, complex)
FIRST_INDENT = re.compile(r"^\ufeff?([ \t]*)[^\s#\ufeff]", re.MULTILINE)
AS_INPUT = "an input that is called {0} goes in a dict: evaluate(program, {{'{0}': value}})"


class Request:
    """A value that is not data, such as a tuple or None, is defined by an added first line."""

    # The usual call, on NumPy's arrays and Python's numbers, leaves all of these alone.
    definitions: tuple[str, ...] = ()
    lattices: tuple[tuple[str, Lattice], ...] = ()
    functions: tuple[tuple[str, PointFunction], ...] = ()
    home: Device | None = None
    members = 0
    names: tuple[str, ...] = ()
    targets: tuple[Any, ...] = ()

    def __init__(
        self,
        program: str,
        inputs: dict[str, Any],
        out: Any,
        device: Any,
        is_tentative: bool = False,
    ) -> None:
        """If it is tentative, the caller has another way for inputs that are not data."""
        self.program = program
        self.out = out
        self.call = call = _core.Call(named("cpu"))
        try:
            call.add_inputs(inputs, self.add_input)
            if out is not None:
                self.add_outputs(out)
        except Exception as error:
            home = home_of_lattice((inputs, out), device)
            if home and not (is_tentative and isinstance(error, NotDataError)):
                home._fail_together(error)
            raise
        self.device = (self.home or named(None)) if device is None else as_device(device)
        for name, lattice in self.lattices:
            call.add_input(name, _core.Lattice(self.device, lattice.extents))

    # ---- Arguments

    def add_input(self, name: str, value: Any) -> None:
        if not (isinstance(value, STRUCTURES) or callable(value) or is_type(value)):
            self.add_data(name, value, name)
            return
        if isinstance(value, PointFunction):
            self.functions += ((name, value),)
            return

        def name_member(member: Any) -> str:
            member_name = name if member is value else f"{name}__{self.members}"
            self.members += 1
            if not self.call.add_input(member_name, member):
                self.add_data(member_name, member, name)
            return member_name

        text = spell(value, name_member)
        if text != name:
            if not name.isidentifier():
                raise InputError(f"{name!r} is not a name that a program can use")
            self.definitions += (f"{name} = {text}",)

    def add_data(self, name: str, value: Any, shown: str) -> None:
        if isinstance(value, NUMBERS) and not isinstance(value, np.generic):
            plain: Any = next(kind for kind in NUMBERS if isinstance(value, kind))
            if self.call.add_input(name, plain(value)):
                return
            if not 0 <= plain(value) < 2**64:
                raise InputError(f"input '{shown}' is too large for int64 or uint64: pass a float")
            self.add_data(name, np.array(value, np.uint64), shown)
        elif isinstance(value, Lattice):
            self.lattices += ((name, value),)
        elif isinstance(value, PointFunction):
            self.functions += ((name, value),)
        elif callable(value):
            raise NotDataError(
                f"input '{shown}' is a function that the language lacks: "
                "define it in the program, or use weft.jit"
            )
        else:
            self.call.add_input(name, self.memory_of(value, f"input '{shown}'", False))

    def add_outputs(self, out: Any) -> None:
        if isinstance(out, Mapping):
            self.names, self.targets = tuple(out), tuple(out.values())
        else:
            self.targets = out if isinstance(out, tuple) else (out,)
        if not self.targets:
            raise InputError("out is empty")
        for target in self.targets:
            if self.call.add_output(target):
                continue
            if isinstance(target, (*NUMBERS, list, np.generic)):
                kind = type(target).__name__
                raise TypeError(f"out takes arrays, not a {kind}; {AS_INPUT.format('out')}")
            self.call.add_output(self.memory_of(target, "out", True))

    def memory_of(self, value: Any, role: str, is_written: bool) -> _core.Tensor | _core.Field:
        """Memory on a device settles where the program runs, and failing that a field does."""
        if isinstance(value, Field):
            if self.home is None or self.home._is_host:
                self.home = value._device
            return value._field
        is_own = isinstance(value, Array)
        tensor, device = (
            (value._tensor, value._device) if is_own else borrow(value, role, is_written)
        )
        if not device._is_host and (self.home is None or self.home._is_host):
            self.home = device
        return tensor

    # ---- Planning and running

    def plan(self) -> _core.Plan:
        device, program, definitions = self.device, self.program, self.definitions
        if self.functions:
            device, names = with_functions(device, self.functions, self.call.has_lattice)
            definitions += names
        if definitions:
            indent = FIRST_INDENT.search(program)
            first = (indent[1] if indent else "") + "; ".join(definitions)
            program = first + "\n" + program.removeprefix("\ufeff")
        try:
            return device._plan(program, self.call, self.names)
        except InputError as error:
            if definitions:
                relocate(error, without_definitions)
            for option in ("out", "device"):
                if f"the name '{option}' is not defined" in str(error):
                    error.args = (f"{error}\n{AS_INPUT.format(option)}",)
            if not self.call.has_lattice:  # or else planning was collective
                self.share(error)
            raise

    def share(self, error: Exception) -> Exception:
        """Tells the other ranks, if this call is collective."""
        if self.call.has_lattice or any(isinstance(target, Field) for target in self.targets):
            self.device._fail_together(error)
        return error

    def check_outputs(self, plan: _core.Plan) -> None:
        if self.targets and len(self.targets) != plan.count:
            message = f"out has {len(self.targets)} of the program's {plan.count} results"
            raise self.share(InputError(message))

    def run(self, plan: _core.Plan) -> Any:
        out = self.out
        if out is None:
            made = plan.run(self.call)
            return tuple(map(self.wrap, made)) if plan.gives_tuple else self.wrap(made[0])
        self.check_outputs(plan)
        made = plan.run(self.call)
        if self.targets[0] is out:
            return out
        pairs = zip(self.targets, made, strict=True)
        results = tuple(target if new is None else self.wrap(new) for target, new in pairs)
        return dict(zip(self.names, results, strict=True)) if self.names else results

    def wrap(self, made: _core.Tensor | _core.Field) -> Array | Field:
        if isinstance(made, _core.Tensor):
            return Array(made, self.device)
        return Field._of(made, self.device)


def home_of_lattice(value: Any, device: Any) -> Device | None:
    """The device of the first field or lattice within a call's arguments."""
    if isinstance(value, Field):
        return value._device
    if isinstance(value, Lattice) and isinstance(device, Device):
        return device
    items = value.values() if isinstance(value, Mapping) else value
    if isinstance(value, (Mapping, tuple, list)):
        return next(filter(None, (home_of_lattice(item, device) for item in items)), None)
    return None


def repeat(device: Device, plans: list[_core.Plan] | None, inputs: dict[str, Any], out: Any) -> Any:
    """Runs a usual call by a short way, if one of the plans takes it, or else returns None."""
    made = _core.repeat(device, plans, inputs, out, on_host) if plans else None
    if made is None or out is not None:
        return made
    return tuple([Array(m, device) for m in made]) if type(made) is tuple else Array(made, device)


def without_definitions(place: Quotation) -> tuple[str, str]:
    name = f"line {place.line - 1}" if place.line > 1 else ""
    return name, quote(place.text, place.column)
