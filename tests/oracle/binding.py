"""The public C API through ctypes, over NumPy's memory."""

import ctypes
import functools
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint, c_void_p
from pathlib import Path

import numpy as np

from .dtypes import TYPES

Scalar = bool | int | float | complex
Inputs = Mapping[str, np.ndarray | Scalar]
Outputs = Mapping[str, np.ndarray]

ERROR_INPUT = 1
EXPLAIN_JSON = 1


class Argument(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("kind", c_int),
        ("pointer", c_void_p),
        ("integer", c_int64),
        ("real", c_double),
        ("imaginary", c_double),
    )


ARGUMENTS = (POINTER(Argument), c_size_t)
# Each function's result, then its parameters.
SIGNATURES = {
    "weft_open": (c_void_p, c_char_p),
    "weft_open_target": (c_void_p, c_char_p),
    "weft_context_release": (None, c_void_p),
    "weft_context_status": (c_int, c_void_p),
    "weft_context_set_threads": (c_int, c_void_p, c_int),
    "weft_context_set_vectorize": (c_int, c_void_p, c_bool),
    "weft_error": (c_char_p, c_void_p),
    "weft_error_status": (c_int, c_void_p),
    "weft_text_release": (None, c_void_p),
    "weft_wrap": (c_void_p, c_void_p, c_void_p, c_int, c_int, POINTER(c_int64), POINTER(c_int64)),
    "weft_tensor_release": (None, c_void_p),
    "weft_argument_in": (Argument, c_char_p, c_void_p),
    "weft_argument_out": (Argument, c_char_p, c_void_p),
    "weft_argument_bool": (Argument, c_char_p, c_bool),
    "weft_argument_int": (Argument, c_char_p, c_int64),
    "weft_argument_real": (Argument, c_char_p, c_double),
    "weft_argument_complex": (Argument, c_char_p, c_double, c_double),
    "weft_plan_new": (c_void_p, c_void_p, c_char_p, *ARGUMENTS),
    "weft_plan_release": (None, c_void_p),
    "weft_plan_output_type": (c_int, c_void_p, c_int),
    "weft_plan_run": (c_int, c_void_p, *ARGUMENTS),
    "weft_plan_explain": (c_void_p, c_void_p, *ARGUMENTS, c_uint),
}


@functools.cache
def library() -> ctypes.CDLL:
    build = Path(__file__).parents[2] / os.environ.get("WEFT_BUILD", "build")
    # This process has its sanitizer by now, and the compilers that Weft starts need none.
    if "libasan" in os.environ.get("LD_PRELOAD", ""):
        del os.environ["LD_PRELOAD"]
    weft = ctypes.CDLL(str(build / "libweft.so"))
    for name, (result, *parameters) in SIGNATURES.items():
        function = getattr(weft, name)
        function.restype, function.argtypes = result, parameters
    return weft


class WeftError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Context:
    """A device, or with `is_target` a GPU to compile for. Threads may share one."""

    def __init__(
        self, name: str, *, is_target: bool = False, threads: int = 0, vectorize: bool = True
    ) -> None:
        weft = library()
        self.handle = (weft.weft_open_target if is_target else weft.weft_open)(name.encode())
        self.require(weft.weft_context_status(self.handle) == 0)
        self.require(weft.weft_context_set_threads(self.handle, threads) == 0)
        self.require(weft.weft_context_set_vectorize(self.handle, vectorize) == 0)

    def close(self) -> None:
        library().weft_context_release(self.handle)

    def require(self, success: object) -> None:
        if not success:
            message = library().weft_error(self.handle).decode(errors="replace")
            raise WeftError(library().weft_error_status(self.handle), message)

    def wrap(self, array: np.ndarray, cleanup: ExitStack) -> int:
        vector = c_int64 * array.ndim
        tensor = library().weft_wrap(
            self.handle,
            array.ctypes.data,
            TYPES.index(array.dtype.name),
            array.ndim,
            vector(*array.shape),
            vector(*(stride // array.itemsize for stride in array.strides)),
        )
        self.require(tensor)
        cleanup.callback(library().weft_tensor_release, tensor)
        return tensor

    def bind_input(self, name: bytes, value: np.ndarray | Scalar, cleanup: ExitStack) -> Argument:
        weft = library()
        match value:
            case bool():
                return weft.weft_argument_bool(name, value)
            case int():
                return weft.weft_argument_int(name, value)
            case float():
                return weft.weft_argument_real(name, value)
            case complex():
                return weft.weft_argument_complex(name, value.real, value.imag)
        return weft.weft_argument_in(name, self.wrap(value, cleanup))

    @contextmanager
    def arguments(self, inputs: Inputs, outputs: Outputs) -> Iterator[tuple[ctypes.Array, int]]:
        # An argument points at its name, so the encoded names must outlive the call.
        # An output with an empty name is the program's result.
        names = {name: name.encode() or None for name in (*inputs, *outputs)}
        with ExitStack() as cleanup:
            bound = [self.bind_input(names[name], value, cleanup) for name, value in inputs.items()]
            bound += [
                library().weft_argument_out(names[name], self.wrap(array, cleanup))
                for name, array in outputs.items()
            ]
            yield (Argument * len(bound))(*bound), len(bound)

    @contextmanager
    def plan(self, program: str, inputs: Inputs, outputs: Outputs) -> Iterator["Plan"]:
        with self.arguments(inputs, outputs) as arguments:
            handle = library().weft_plan_new(self.handle, program.encode(), *arguments)
        self.require(handle)
        try:
            yield Plan(self, handle)
        finally:
            library().weft_plan_release(handle)


class Plan:
    def __init__(self, context: Context, handle: int) -> None:
        self.context = context
        self.handle = handle

    def output_type(self, output: int) -> str:
        return TYPES[library().weft_plan_output_type(self.handle, output)]

    def run(self, inputs: Inputs, outputs: Outputs) -> None:
        with self.context.arguments(inputs, outputs) as arguments:
            self.context.require(library().weft_plan_run(self.handle, *arguments) == 0)

    def explain(self, inputs: Inputs, outputs: Outputs) -> dict:
        with self.context.arguments(inputs, outputs) as arguments:
            text = library().weft_plan_explain(self.handle, *arguments, EXPLAIN_JSON)
        self.context.require(text)
        try:
            return json.loads(ctypes.string_at(text))
        finally:
            library().weft_text_release(text)
