"""Taking other libraries' arrays, with no copy wherever Weft can read them as they lie."""

import ctypes
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _core
from ._array import DLPACK_CUDA, DLPACK_HOST, Array
from ._device import Device, named
from ._errors import InputError, NotDataError
from ._types import TYPE_NAMES

DLPACK_PINNED, DLPACK_MANAGED = 3, 13
# Weft runs on CUDA's legacy default stream. Given its number, a producer makes it wait for the work
# that the producer has queued.
LEGACY_STREAM = 1

ARRAY_PROTOCOLS = ("__array__", "__array_interface__", "__array_struct__")

Borrowed = tuple[_core.Tensor, Device]


def borrow(value: Any, role: str, is_written: bool) -> Borrowed:
    """A tensor over the value's memory, and the device that it lies on."""
    if isinstance(value, np.ndarray):
        return from_numpy(value, role, is_written)
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.Tensor):
        return from_torch(torch, value, role, is_written)
    if is_written and type(value).__module__.startswith("jax"):
        raise InputError(f"{role} is a JAX array, which cannot be changed")
    if hasattr(value, "__dlpack__"):
        return from_dlpack(value, role, is_written)
    if isinstance(value, bytes | ctypes.Structure):
        return from_numpy(np.frombuffer(memoryview(value), np.uint8), role, is_written)
    # NumPy would index any other object until that failed, which for np.r_ is never.
    is_converted = not is_written and (
        isinstance(value, Sequence) or any(hasattr(value, name) for name in ARRAY_PROTOCOLS)
    )
    try:
        array = np.asarray(value if is_converted else memoryview(value))
    except ValueError as error:
        raise NotDataError(f"{role} is a {type(value).__name__}, not an array: {error}") from None
    except TypeError:
        array = None
    if array is None or array.dtype == object:
        raise NotDataError(f"{role} is a {type(value).__name__}, not an array or a number")
    return from_numpy(array, role, is_written)


def on_host(value: Any, is_written: bool) -> object:
    """A short way to memory on the CPU. It gives None for all that `borrow` must look into."""
    kind = type(value)
    if kind is Array:
        return value._tensor if value._device._is_host else None
    try:
        if (torch := sys.modules.get("torch")) and kind is torch.Tensor:
            if not value.is_cpu or value.requires_grad or value.is_conj() or value.is_neg():
                return None
            if is_written:
                torch.autograd.graph.increment_version(value)
            return torch.to_dlpack(value)
        if kind.__module__.startswith("jaxlib"):
            return memoryview(value)
    except (BufferError, RuntimeError, TypeError):
        return None
    return np.asarray(value) if isinstance(value, np.inexact) and not is_written else None


def from_numpy(array: np.ndarray, role: str, is_written: bool) -> Borrowed:
    if "numpy.ma" in sys.modules and isinstance(array, np.ma.MaskedArray):
        raise InputError(f"{role} is a masked array, and Weft knows no masks: pass .filled(value)")
    if isinstance(array, np.matrix):
        raise InputError(f"{role} is a numpy.matrix, whose operators differ: pass np.asarray of it")
    name = array.dtype.name
    if name not in TYPE_NAMES:
        raise InputError(f"{role} has the type {array.dtype}, which Weft lacks")
    if is_written and not array.flags.writeable:
        raise InputError(f"{role} is read-only")
    array = np.asarray(array)
    if not array.dtype.isnative or any(stride % array.itemsize for stride in array.strides):
        if is_written:
            raise InputError(f"{role} is byte-swapped, or its strides are not whole elements")
        array = array.astype(array.dtype.newbyteorder("="))
    host = named("cpu")
    source = array.view(np.uint16) if name == "bfloat16" else array
    return over(_core.Tensor.borrow(host, source, is_written, name), role), host


def from_torch(torch: Any, tensor: Any, role: str, is_written: bool) -> Borrowed:
    if tensor.requires_grad:
        if torch.is_grad_enabled():
            raise InputError(
                f"{role} requires grad, and Weft computes no gradients: "
                "pass .detach(), or call under torch.no_grad()"
            )
        tensor = tensor.detach()
    if tensor.is_conj() or tensor.is_neg():
        if is_written:
            raise InputError(f"{role} is a lazily conjugated or negated view")
        tensor = tensor.resolve_conj().resolve_neg()
    if tensor.layout is not torch.strided or not (tensor.is_cpu or tensor.is_cuda):
        raise InputError(
            f"{role} is a {tensor.layout} tensor on {tensor.device}; "
            "Weft takes strided ones on the CPU or CUDA"
        )
    if is_written:
        torch.autograd.graph.increment_version(tensor)
    number = tensor.get_device()
    if number >= 0 and torch._C._cuda_getCurrentRawStream(number):
        with torch.cuda.device(number):
            return from_dlpack(tensor, role, is_written)
    # With no other stream to wait for, this is far quicker than __dlpack__.
    device, capsule = named("cpu" if number < 0 else f"cuda:{number}"), torch.to_dlpack(tensor)
    return over(_core.Tensor.borrow(device, capsule, is_written, None), role), device


def from_dlpack(array: Any, role: str, is_written: bool) -> Borrowed:
    kind, number = array.__dlpack_device__()
    if kind in (DLPACK_HOST, DLPACK_PINNED):
        device, options = named("cpu"), {}
    elif kind in (DLPACK_CUDA, DLPACK_MANAGED):
        device, options = named(f"cuda:{number}"), {"stream": LEGACY_STREAM}
    else:
        raise InputError(f"{role} is on DLPack's device type {kind}, not on the CPU or CUDA")
    try:
        capsule = array.__dlpack__(max_version=(1, 0), **options)
    except TypeError:  # from a producer that is older than versions
        capsule = array.__dlpack__(**options)
    return over(_core.Tensor.borrow(device, capsule, is_written, None), role), device


def over(tensor: _core.Tensor | None, role: str) -> _core.Tensor:
    if tensor is None:
        raise InputError(f"{role} has a type that Weft lacks, or is a read-only output")
    return tensor
