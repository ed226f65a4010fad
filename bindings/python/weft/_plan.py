"""Running, planning and explaining a program's text."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from . import _core
from ._device import Device, as_device, named
from ._errors import InputError
from ._field import File, c_path
from ._request import Request, repeat
from ._types import numpy_type

Inputs = Mapping[str, Any] | None


def merge(inputs: Inputs, names: dict[str, Any]) -> dict[str, Any]:
    if inputs is None:
        return names
    if not isinstance(inputs, Mapping):
        raise TypeError("inputs go by name, as in evaluate('2 * x', x=a), or in a dict")
    return dict(inputs, **names)


def evaluate(
    program: str,
    inputs: Inputs = None,
    /,
    *,
    out: Any = None,
    device: str | Device | None = None,
    **names: Any,
) -> Any:
    """Runs a program, and returns an `Array` or a `Field`, or a tuple if its result is one.

    Inputs go by keyword, or in a dict, where they may also be called `out` and `device`.
    `out` is where the result goes: an array or a field, a tuple of them, or a dict that asks for
    any of the program's names. It is returned, with a new array in place of each None.
    `device` is by default where the inputs lie. Plans are remembered, so a repeated call is cheap.
    """
    if inputs is not None:
        names = merge(inputs, names)
    usual = named(None) if device is None else as_device(device)
    if (result := repeat(usual, usual._plans.get(program), names, out)) is not None:
        return result
    request = Request(program, names, out, device)
    return request.run(request.plan())


class Explanation(str):
    """The steps of a run, as text. Its attributes give the figures and the other forms."""

    __module__ = "weft"
    _plan: _core.Plan
    _call: _core.Call

    @classmethod
    def _of(cls, request: Request, plan: _core.Plan) -> Self:
        request.check_outputs(plan)
        self = cls(plan.explain(request.call, 0))
        self._plan, self._call = plan, request.call
        return self

    def __repr__(self) -> str:
        return str(self)

    @property
    def json(self) -> dict[str, Any]:
        """The object that `weft explain --json` prints."""
        return json.loads(self._plan.explain(self._call, _core.EXPLAIN_JSON))

    @property
    def kernels(self) -> int:
        return self.json["kernels"]

    @property
    def temporary_bytes(self) -> int:
        return self.json["temporary_bytes"]

    @property
    def source(self) -> str:
        """The text, with each kernel's generated code."""
        return self._plan.explain(self._call, _core.EXPLAIN_SOURCE)

    @property
    def ir(self) -> str:
        """The text, with the graph and each kernel's IR."""
        return self._plan.explain(self._call, _core.EXPLAIN_IR)

    @property
    def dot(self) -> str:
        """A drawing of the steps and buffers, for Graphviz."""
        return self._plan.explain(self._call, _core.EXPLAIN_DOT)


def explain(
    program: str,
    inputs: Inputs = None,
    /,
    *,
    out: Any = None,
    device: str | Device | None = None,
    **names: Any,
) -> Explanation:
    """The steps that `evaluate` would take with the same arguments. Nothing runs."""
    request = Request(program, merge(inputs, names), out, device)
    return Explanation._of(request, request.plan())


class Output(NamedTuple):
    """One of a plan's outputs. A field's shape is that of its natural order."""

    name: str
    shape: tuple[int, ...]
    dtype: np.dtype
    is_field: bool


class StepTime(NamedTuple):
    """One step of a timed run. `kind` is as in an explanation."""

    kind: str
    seconds: float
    flops: float
    bytes: float


class Plan:
    """A program with fixed types and shapes, which refuses others where `evaluate` plans again.

    It takes the arguments of `evaluate`, and keeps none of their memory. Call it with the same,
    less the program and the device. Threads may share it.
    """

    __module__ = "weft"

    def __init__(
        self,
        program: str,
        inputs: Inputs = None,
        /,
        *,
        out: Any = None,
        device: str | Device | None = None,
        **names: Any,
    ) -> None:
        request = Request(program, merge(inputs, names), out, device)
        self._plan = request.plan()
        self._device, self._names = request.device, request.names
        self._fixed = (sorted(request.definitions), dict(request.functions))
        is_usual = not (request.names or request.definitions or request.functions)
        self._usual = [self._plan] if is_usual else None

    @property
    def outputs(self) -> tuple[Output, ...]:
        rows = self._plan.outputs()
        return tuple(Output(name, shape, numpy_type(kind), f) for name, shape, kind, f in rows)

    def _request(self, inputs: dict[str, Any], out: Any) -> Request:
        names = self._names
        if isinstance(out, Mapping):
            names = tuple(output.name for output in self.outputs)
        if names and (out is None or isinstance(out, Mapping)):
            out = {**dict.fromkeys(names), **(out or {})}
        request = Request("", inputs, out, self._device)
        if request.names != names:
            message = f"the plan's named outputs are {names}, not {request.names}"
            raise request.share(InputError(message))
        if (sorted(request.definitions), dict(request.functions)) != self._fixed:
            message = "the plan was made with other tuples, strings, types or functions"
            raise request.share(InputError(message))
        return request

    def __call__(self, inputs: Inputs = None, /, *, out: Any = None, **names: Any) -> Any:
        names = merge(inputs, names)
        result = repeat(self._device, self._usual, names, out)
        return self._request(names, out).run(self._plan) if result is None else result

    def explain(self, inputs: Inputs = None, /, *, out: Any = None, **names: Any) -> Explanation:
        return Explanation._of(self._request(merge(inputs, names), out), self._plan)

    def profile(self, inputs: Inputs = None, /, *, out: Any = None, **names: Any) -> list[StepTime]:
        """Runs once, waiting for each step, and tells how long each took."""
        request = self._request(merge(inputs, names), out)
        request.check_outputs(self._plan)
        return [StepTime(*row) for row in self._plan.profile(request.call)]

    def export(self, path: File) -> None:
        """Writes a CPU's plan as NAME.c, which `path` names, and NAME.h. They need no Weft."""
        self._plan.export(c_path(path))
