"""Running a program over fields through the C API, and holding it against the model."""

import ctypes
import functools
import json
import textwrap
import zlib
from contextlib import ExitStack
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int64, c_void_p
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..binding import EXPLAIN_JSON, Argument, Context, library
from ..case import Case
from ..compare import same_bits
from ..dtypes import TYPES
from ..rig import Disagreement, Rig, source_of
from .model import Field, evaluate

VECTOR = POINTER(c_int64)
# Each function's result, then its parameters.
SIGNATURES = {
    "weft_lattice_new": (c_void_p, c_void_p, c_int, VECTOR),
    "weft_lattice_release": (None, c_void_p),
    "weft_field_new": (c_void_p, c_void_p, c_int, c_int, c_int, VECTOR),
    "weft_field_for_output": (c_void_p, c_void_p, c_int),
    "weft_field_release": (None, c_void_p),
    "weft_field_write": (c_int, c_void_p, c_void_p),
    "weft_field_read": (c_int, c_void_p, c_void_p),
    "weft_field_subset": (c_int, c_void_p),
    "weft_argument_field_in": (Argument, c_char_p, c_void_p),
    "weft_argument_field_out": (Argument, c_char_p, c_void_p),
    "weft_argument_new": (Argument, c_char_p, c_void_p),
    "weft_plan_output_is_field": (c_bool, c_void_p, c_int),
    "weft_plan_output_rank": (c_int, c_void_p, c_int),
    "weft_plan_output_shape": (VECTOR, c_void_p, c_int),
}
PARITIES = (None, 0, 1)  # by weft_subset
# In units of the type's epsilon, and of the largest element.
TOLERANCE = 200


@functools.cache
def weft() -> ctypes.CDLL:
    for name, (result, *parameters) in SIGNATURES.items():
        function = getattr(library(), name)
        function.restype, function.argtypes = result, parameters
    return library()


def vector(items: tuple[int, ...]) -> ctypes.Array:
    return (c_int64 * len(items))(*items)


def noise(shape: tuple[int, ...], dtype: str = "float64", seed: str = "") -> np.ndarray:
    generator = np.random.default_rng(zlib.crc32(f"{shape} {dtype} {seed}".encode()))
    real, imaginary = generator.standard_normal((2, *shape))
    by_kind = {"c": real + 1j * imaginary, "f": real, "b": real > 0, "u": abs(real) * 30}
    return np.asarray(by_kind.get(np.dtype(dtype).kind, real * 30)).astype(dtype)


def random_field(
    extents: str, *local: int, dtype: str = "float64", parity: int | None = None, seed: str = ""
) -> Field:
    """`extents` is as on the command line: "4x6", with x first."""
    grid = tuple(map(int, reversed(extents.split("x"))))
    return Field(noise(grid + local, dtype, seed), len(grid), parity)


def special_unitary(extents: str, *local: int, seed: str = "") -> Field:
    """Random SU(3) matrices."""
    drawn = random_field(extents, *local, 3, 3, dtype="complex128", seed=seed)
    unitary = np.linalg.qr(drawn.values).Q
    return drawn.like(unitary / np.linalg.det(unitary)[..., None, None] ** (1 / 3), None)


@dataclass
class Output:
    values: np.ndarray  # in natural order
    is_field: bool
    parity: int | None = None


@dataclass
class Outcome:
    explained: dict[str, Any]
    outputs: dict[str, Output] = field(default_factory=dict)


class Run:
    """One case on one context. What it makes is released by `cleanup`."""

    def __init__(self, context: Context, case: Case, can_run: bool, cleanup: ExitStack) -> None:
        self.context, self.case, self.can_run, self.cleanup = context, case, can_run, cleanup
        # An argument points at its name, so the encoded names must outlive the calls.
        self.names = {name: name.encode() for name in (*case.inputs, *case.outputs)}
        self.input_fields: dict[str, int] = {}
        self.output_fields: dict[str, int] = {}
        self.outputs: dict[str, Output] = {}

    def own(self, handle: int, release: Any) -> int:
        self.context.require(handle)
        self.cleanup.callback(release, handle)
        return handle

    def copy(self, function: Any, handle: int, array: np.ndarray) -> None:
        if self.can_run:
            self.context.require(function(handle, self.context.wrap(array, self.cleanup)) == 0)

    def bind_input(self, name: str, value: Any) -> Argument:
        if not isinstance(value, Field):
            return self.context.bind_input(self.names[name], value, self.cleanup)
        extents = vector(value.grid[::-1])
        lattice = weft().weft_lattice_new(self.context.handle, value.dimensions, extents)
        self.own(lattice, weft().weft_lattice_release)
        subset, dtype = PARITIES.index(value.parity), TYPES.index(value.dtype.name)
        handle = weft().weft_field_new(lattice, subset, dtype, value.ndim, vector(value.shape))
        self.input_fields[name] = self.own(handle, weft().weft_field_release)
        self.copy(weft().weft_field_write, handle, value.natural())
        return weft().weft_argument_field_in(self.names[name], handle)

    def bind_output(self, plan: int, number: int, name: str) -> Argument:
        shape = weft().weft_plan_output_shape(plan, number)
        values = np.empty(
            shape[: weft().weft_plan_output_rank(plan, number)],
            TYPES[weft().weft_plan_output_type(plan, number)],
        )
        values.reshape(-1).view(np.uint8).fill(0xFF)
        if not weft().weft_plan_output_is_field(plan, number):
            self.outputs[name] = Output(values, False)
            tensor = self.context.wrap(values, self.cleanup)
            return weft().weft_argument_out(self.names[name], tensor)
        if name in self.case.into:
            handle = self.input_fields[str(self.case.into[name])]
        else:
            handle = self.own(weft().weft_field_for_output(plan, number), weft().weft_field_release)
            self.copy(weft().weft_field_write, handle, values)
        self.output_fields[name] = handle
        self.outputs[name] = Output(values, True, PARITIES[weft().weft_field_subset(handle)])
        return weft().weft_argument_field_out(self.names[name], handle)

    def finish(self) -> Outcome:
        def listed(arguments: list[Argument]) -> tuple[ctypes.Array, int]:
            return (Argument * len(arguments))(*arguments), len(arguments)

        case, unused = self.case, ctypes.pointer(c_void_p())
        inputs = [self.bind_input(name, value) for name, value in case.inputs.items()]
        wanted = [weft().weft_argument_new(self.names[name], unused) for name in case.outputs]
        program = textwrap.dedent(case.program).encode()
        plan = weft().weft_plan_new(self.context.handle, program, *listed(inputs + wanted))
        self.own(plan, weft().weft_plan_release)
        outputs = [self.bind_output(plan, *numbered) for numbered in enumerate(case.outputs)]
        text = weft().weft_plan_explain(plan, *listed(inputs + outputs), EXPLAIN_JSON)
        explained = json.loads(ctypes.string_at(self.own(text, weft().weft_text_release)))
        if self.can_run:
            self.context.require(weft().weft_plan_run(plan, *listed(inputs + outputs)) == 0)
        for name, handle in self.output_fields.items():
            self.copy(weft().weft_field_read, handle, self.outputs[name].values)
        return Outcome(explained, self.outputs)


def run(context: Context, case: Case, can_run: bool = True) -> Outcome:
    with ExitStack() as cleanup:
        return Run(context, case, can_run, cleanup).finish()


def difference(got: Output, expected: Any, has_run: bool) -> str | None:
    is_field = isinstance(expected, Field)
    values = expected.natural() if is_field else np.asarray(expected)
    form = (is_field, expected.parity if is_field else None, values.dtype, values.shape)
    got_form = (got.is_field, got.parity, got.values.dtype, got.values.shape)
    if got_form != form:
        return f"whether it is a field, its parity, type and shape are {got_form}, not {form}"
    is_right = got.values == values
    if values.dtype.kind in "fc":
        bound = TOLERANCE * np.finfo(values.dtype).eps * abs(values).max(initial=0)
        is_right = abs(got.values - values) <= bound
    if not has_run or is_right.all():
        return None
    at = tuple(map(int, np.argwhere(~is_right)[0]))
    return f"{(~is_right).sum()} are wrong; {at} is {got.values[at]}, not {values[at]}"


def check(rig: Rig, case: Case) -> Outcome:
    """Every result is the model's, and has the same bits however and wherever it runs."""
    expected = evaluate(textwrap.dedent(case.reference or case.program), dict(case.inputs))
    outcome = run(rig.context, case, rig.can_run)
    problems = [
        f"{source_of(case, name)}: {problem}"
        for name, got in outcome.outputs.items()
        if (problem := difference(got, expected[name], rig.can_run))
    ]
    kernels = outcome.explained["kernels"]
    if case.most_kernels is not None and kernels > case.most_kernels:
        problems.append(f"{kernels} kernels, where {case.most_kernels} would do")
    others = rig.variants | ({"the CPU": rig.cpu} if rig.cpu else {})
    for variant, context in others.items():
        for name, got in run(context, case).outputs.items():
            if not same_bits(got.values, outcome.outputs[name].values).all():
                problems.append(f"{source_of(case, name)}: other bits with {variant}")
    if problems:
        raise Disagreement("\n".join(problems))
    return outcome
