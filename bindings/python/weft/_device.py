"""Devices, and the plans that each remembers."""

import os
from collections import OrderedDict
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Any

from . import _core

if TYPE_CHECKING:
    from ._point import PointFunction

Functions = tuple[tuple[str, "PointFunction"], ...]
REMEMBERED_PROGRAMS = 256
PLANS_OF_A_PROGRAM = 64


class Device(_core.Context):
    """A device with options of its own. Without options, its name alone will do anywhere.

    `name` is "cpu", "cuda:1" or the like, and is `WEFT_DEVICE` by default. A GPU's architecture,
    such as "sm_90", serves for `explain`. 0 threads means OpenMP's default.

    With an mpi4py `communicator`, or its integer handle, fields spread over its ranks, and `grid`
    may give their number along each direction. Each rank names its own GPU.
    """

    def __init__(
        self,
        name: str | None = None,
        *,
        threads: int = 0,
        vectorize: bool = True,
        communicator: Any = None,
        grid: tuple[int, ...] = (),
    ) -> None:
        name = name or os.environ.get("WEFT_DEVICE") or "cpu"
        handle = communicator.py2f() if hasattr(communicator, "py2f") else communicator
        self._name = "cuda:0" if name == "cuda" else name
        self._threads = threads
        self._vectorize = vectorize
        super().__init__(self.name, self.name.startswith("sm_"), threads, vectorize, handle, grid)
        kind, _, number = self.name.partition(":")
        self._is_host = kind == "cpu"
        self._cuda_number = int(number) if kind == "cuda" else None
        self._has_ranks = handle is not None
        self._functions: dict[bool, dict[PointFunction, str]] = {False: {}, True: {}}
        self._plans: OrderedDict[object, list[_core.Plan]] = OrderedDict()
        # Making these is collective, so one rank's other work must not push them out.
        self._lattice_plans = self._plans.copy()

    @property
    def name(self) -> str:
        return self._name

    @property
    def threads(self) -> int:
        return self._threads

    @property
    def vectorize(self) -> bool:
        return self._vectorize

    def __repr__(self) -> str:
        return f"weft.Device({self.name!r}, threads={self.threads}, vectorize={self.vectorize})"

    def __reduce__(self) -> tuple[Any, ...]:
        if self._has_ranks:
            raise TypeError("a device with a communicator cannot be pickled")
        return partial(Device, threads=self.threads, vectorize=self.vectorize), (self.name,)

    def _plan(self, program: str, call: _core.Call, outputs: tuple[str, ...]) -> _core.Plan:
        """Threads may race here: at worst one makes a plan that is forgotten at once."""
        key = (program, outputs) if outputs else program
        plans = self._lattice_plans if call.has_lattice else self._plans
        known = plans.get(key, ())
        for plan in known:
            if plan.accepts(call):
                return plan
        plan = _core.Plan(self, program, call, outputs)
        plans[key] = [plan, *known][:PLANS_OF_A_PROGRAM]
        if len(plans) > REMEMBERED_PROGRAMS:
            plans.popitem(last=False)
        return plan

    def _fail_together(self, error: Exception) -> None:
        """For an error before a collective call, in which the other ranks may be waiting."""
        if self._has_ranks:
            self._share_failure(f"{type(error).__name__}: {error}".encode(errors="replace"))


@cache
def named(name: str | None) -> Device:
    return named("cuda:0") if name == "cuda" else Device(name)


def as_device(device: Any) -> Device:
    if device is None or type(device) is str:
        return named(device)
    if isinstance(device, Device):
        return device
    if type(device).__module__ == "torch" and type(device).__name__ == "device":
        return named(str(device))
    raise TypeError(
        f"device must be a name such as 'cuda' or a weft.Device, not {type(device).__name__}; "
        "an input that is called device goes in a dict: evaluate(program, {'device': value})"
    )


def with_functions(
    device: Device, functions: Functions, has_lattice: bool
) -> tuple[Device, tuple[str, ...]]:
    """A device that has these functions, and the definitions that give a program their names.

    Fields on several ranks serve their own device alone, which keeps each function for good. Those
    of collective calls are numbered apart, so that every rank has the same program.
    """
    if not device._has_ranks:
        return twin_with(device, functions), ()
    known = device._functions[has_lattice]
    for name, function in functions:
        if function not in known:
            function._register(device, own := f"_function{has_lattice:d}{len(known)}_{name}")
            known[function] = own
    return device, tuple(f"{name} = {known[function]}" for name, function in functions)


@lru_cache(32)
def twin_with(device: Device, functions: Functions) -> Device:
    """A context gives a name to one function for good, so each choice of names has its own."""
    twin = Device(device.name, threads=device.threads, vectorize=device.vectorize)
    for name, function in functions:
        function._register(twin, name)
    return twin


def describe_devices() -> str:
    """Each device, and what to install for each one that is missing."""
    return _core.describe_devices()
