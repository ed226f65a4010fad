"""Weft itself, through its public C interface."""

import ctypes
import json
import os
import tempfile
import time
from contextlib import ExitStack
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any

from bench.contestants import Entry, Trial
from bench.programs import Array, dtype_name

EXPLAIN_JSON = 1
FUNCTIONS = Path(__file__).parents[2] / "examples" / "functions"
TYPES = [
    "bool",
    "int8",
    "int16",
    "int32",
    "int64",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "float16",
    "bfloat16",
    "float32",
    "float64",
    "complex64",
    "complex128",
]


class Argument(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("kind", c_int),
        ("pointer", c_void_p),
        ("integer", c_int64),
        ("real", c_double),
        ("imaginary", c_double),
    ]


ARGUMENTS: list[Any] = [POINTER(Argument), c_size_t]
OBSERVER = ctypes.CFUNCTYPE(None, c_void_p, c_void_p)

# Each function's result, and then its parameters.
SIGNATURES: dict[str, list[Any]] = {
    "weft_version": [c_char_p],
    "weft_open": [c_void_p, c_char_p],
    "weft_context_status": [c_int, c_void_p],
    "weft_context_release": [None, c_void_p],
    "weft_error": [c_char_p, c_void_p],
    "weft_wrap_device": [c_void_p, c_void_p, c_void_p, c_int, c_int, POINTER(c_int64), c_void_p],
    "weft_tensor_release": [None, c_void_p],
    "weft_argument_in": [Argument, c_char_p, c_void_p],
    "weft_argument_out": [Argument, c_char_p, c_void_p],
    "weft_field_from_tensor": [c_void_p, c_void_p, c_void_p, c_int],
    "weft_field_read": [c_int, c_void_p, c_void_p],
    "weft_field_release": [None, c_void_p],
    "weft_argument_field_in": [Argument, c_char_p, c_void_p],
    "weft_argument_field_out": [Argument, c_char_p, c_void_p],
    "weft_point_from_file": [c_void_p, c_void_p, c_char_p, c_char_p],
    "weft_point_register": [c_int, c_void_p, c_char_p],
    "weft_point_release": [None, c_void_p],
    "weft_plan_new": [c_void_p, c_void_p, c_char_p, *ARGUMENTS],
    "weft_plan_release": [None, c_void_p],
    "weft_plan_explain": [c_void_p, c_void_p, *ARGUMENTS, c_uint],
    "weft_plan_profile": [c_int, c_void_p, *ARGUMENTS, OBSERVER, c_void_p],
    "weft_text_release": [None, c_void_p],
    "bench_run": [c_int, c_void_p, c_void_p, *ARGUMENTS, c_int],
}


class Context:
    """A Weft context, and all that is made on it, released together by `resources`."""

    def __init__(self, library: ctypes.CDLL, device: str, resources: ExitStack) -> None:
        self.library, self.resources = library, resources
        self.handle = library.weft_open(device.encode())
        resources.callback(library.weft_context_release, self.handle)
        self.require(library.weft_context_status(self.handle) == 0)

    def require(self, success: object) -> None:
        if not success:
            raise RuntimeError(self.library.weft_error(self.handle).decode())

    def wrap(self, array: Array, dimensions: int = 0) -> int:
        """The array's last `dimensions` axes become the tensor's first."""
        if hasattr(array, "data_ptr"):
            data, steps = array.data_ptr(), array.stride()
        else:
            data, steps = array.ctypes.data, [step // array.itemsize for step in array.strides]
        axes = [(axis - dimensions) % array.ndim for axis in range(array.ndim)]
        vector = c_int64 * array.ndim
        shape = vector(*[array.shape[axis] for axis in axes])
        strides = vector(*[steps[axis] for axis in axes])
        kind = TYPES.index(dtype_name(array))
        tensor = self.library.weft_wrap_device(self.handle, data, kind, array.ndim, shape, strides)
        self.require(tensor)
        self.resources.callback(self.library.weft_tensor_release, tensor)
        return tensor

    def field(self, array: Array, dimensions: int) -> int:
        tensor = self.wrap(array, dimensions)
        field = self.library.weft_field_from_tensor(self.handle, tensor, dimensions)
        self.require(field)
        self.resources.callback(self.library.weft_field_release, field)
        return field

    def register(self, header: str, symbol: str) -> None:
        name = symbol.encode()
        point = self.library.weft_point_from_file(self.handle, bytes(FUNCTIONS / header), name)
        self.resources.callback(self.library.weft_point_release, point)
        self.require(self.library.weft_point_register(point, name) == 0)

    def bind_input(self, name: bytes, array: Array, dimensions: int) -> Argument:
        if dimensions:
            return self.library.weft_argument_field_in(name, self.field(array, dimensions))
        return self.library.weft_argument_in(name, self.wrap(array))


class Plan:
    """A trial's program, planned, bound to its data, and run for the first time."""

    def __init__(self, context: Context, trial: Trial) -> None:
        self.context, self.library = context, context.library
        self.output = trial.new_output()
        self.inputs = {name.encode(): array for name, array in trial.inputs.items()}
        dimensions = [wanted.dimensions for wanted in trial.workload.inputs.values()]
        bound = list(map(context.bind_input, self.inputs, self.inputs.values(), dimensions))
        self.dimensions = max(dimensions) if self.output.ndim else 0
        if self.dimensions:
            self.field = context.field(self.output, self.dimensions)
            bound.append(self.library.weft_argument_field_out(None, self.field))
        else:
            bound.append(self.library.weft_argument_out(None, context.wrap(self.output)))
        self.arguments = ((Argument * len(bound))(*bound), len(bound))

        start = time.perf_counter()
        if trial.workload.function:
            context.register(*trial.workload.function)
        program = trial.workload.program.encode()
        self.handle = self.library.weft_plan_new(context.handle, program, *self.arguments)
        context.require(self.handle)
        context.resources.callback(self.library.weft_plan_release, self.handle)
        self.run(1)
        self.first_ms = (time.perf_counter() - start) * 1e3

    def run(self, times: int) -> Array:
        status = self.library.bench_run(self.context.handle, self.handle, *self.arguments, times)
        self.context.require(status == 0)
        return self.output

    def settle(self) -> None:
        """A timed run takes the path that a plan ends up on, and so fills the cache."""
        ignore = OBSERVER(lambda _data, _step: None)
        status = self.library.weft_plan_profile(self.handle, *self.arguments, ignore, None)
        self.context.require(status == 0)

    def fetch(self, output: Array) -> Array:
        if self.dimensions:
            tensor = self.context.wrap(output, self.dimensions)
            self.context.require(self.library.weft_field_read(self.field, tensor) == 0)
        return output

    def explain(self) -> dict[str, Any]:
        text = self.library.weft_plan_explain(self.handle, *self.arguments, EXPLAIN_JSON)
        self.context.require(text)
        self.context.resources.callback(self.library.weft_text_release, text)
        return json.loads(ctypes.string_at(text))


class Weft:
    def __init__(self, device: str, loops: ctypes.CDLL) -> None:
        """`loops` links libweft.so, and so gives its functions too."""
        self.library, self.device = loops, device
        for name, (result, *parameters) in SIGNATURES.items():
            function = getattr(loops, name)
            function.restype, function.argtypes = result, parameters
        self.description = f"Weft {loops.weft_version().decode()}"
        self.resources = ExitStack()
        self.open()  # fails early without the device, and starts its driver before any clock

    def open(self) -> Context:
        """A new context, which finds no kernel in memory."""
        self.resources.close()
        return Context(self.library, self.device, self.resources)

    def enter(self, trial: Trial) -> Entry:
        """The entry can run until the next is made."""
        with tempfile.TemporaryDirectory(prefix="weft-bench-") as cache:
            os.environ["WEFT_CACHE_DIR"] = cache
            first = Plan(self.open(), trial)
            first.settle()
            plan = Plan(self.open(), trial)
            explained = plan.explain()
        facts = {key: explained[key] for key in ("kernels", "temporary_bytes", "flops")}
        facts |= {"first_empty_ms": first.first_ms, "first_warm_ms": plan.first_ms}
        return Entry([plan.run], facts, plan.fetch)
