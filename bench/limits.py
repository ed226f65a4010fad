"""What a machine reaches on memory alone or arithmetic alone, and so each workload's floor."""

import ctypes
import functools
from collections.abc import Callable
from fractions import Fraction
from typing import Protocol

from bench.contestants import repeated
from bench.machines import CACHE_LINE, Gpu, Host, Machine, milliseconds
from bench.programs import Array
from bench.report import Floor
from bench.workloads import Input, Sizes

MOST_STREAMS = 5
TURNS = 10**6


class Limits(Protocol):
    # Figures to print beside the results, in GB/s.
    speeds: dict[str, float]
    float32_flops_a_ms: float

    def streaming_ms(self, read: int, written: int) -> float:
        """The time of a loop that only moves these bytes."""


def floor(limits: Limits, read: int, written: int, flops: float, precision: str) -> Floor:
    rate = limits.float32_flops_a_ms / (2 if precision == "float64" else 1)
    return Floor(limits.streaming_ms(read, written), flops / rate)


def address(array: Array) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


def call_ms(machine: Machine, function: Callable[..., object], *arguments: object) -> float:
    return milliseconds(machine, repeated(function, list(arguments), lambda _: None))


class HostLimits:
    """From the loops in limits.c."""

    def __init__(self, host: Host, sizes: Sizes) -> None:
        self.host, loops = host, host.loops
        to, x, y = (host.random(Input((sizes.n // 2,), "float64"), seed) for seed in range(3))
        size, count = ctypes.c_size_t(x.nbytes), ctypes.c_size_t(x.size)
        copy = call_ms(host, loops.bench_copy, address(to), address(x), size)
        triad = call_ms(host, loops.bench_triad, address(to), address(x), address(y), count)
        self.speeds = {
            "memcpy": 2 * x.nbytes / copy / 1e6,
            "plain triad": 3 * x.nbytes / triad / 1e6,
        }
        loops.bench_stream.restype = ctypes.c_float
        loops.bench_multiply_add.restype = ctypes.c_double
        kept = ctypes.pointer(ctypes.c_float())
        spin = functools.partial(
            loops.bench_multiply_add, ctypes.c_size_t(TURNS), ctypes.c_float(0.5), kept
        )
        self.float32_flops_a_ms = spin() / call_ms(host, spin)

    def streaming_ms(self, read: int, written: int) -> float:
        """Over arrays of one length, in the nearest small ratio. Prefetching counts if it helps."""
        ratio = Fraction(written, read).limit_denominator(MOST_STREAMS)
        reads, writes = (ratio.denominator, ratio.numerator) if ratio else (2, 0)
        lines = max((read + written) // (reads + writes) // CACHE_LINE, 1)
        arrays = [self.host.poisoned((lines, CACHE_LINE), "int8") for _ in range(reads + writes)]
        for array in arrays:
            array.view("float32").fill(1)
        addresses = (ctypes.c_void_p * len(arrays))(*map(address, arrays))
        loop = functools.partial(
            self.host.loops.bench_stream, addresses, reads, writes, ctypes.c_size_t(lines)
        )
        return min(call_ms(self.host, loop, ctypes.c_bool(ahead)) for ahead in (False, True))


class GpuLimits:
    """From a device-to-device copy and the library's matrix product."""

    def __init__(self, gpu: Gpu, sizes: Sizes) -> None:
        x, a = gpu.random(Input((sizes.n,)), 0), gpu.random(Input((sizes.matrix,) * 2), 1)
        copy = milliseconds(gpu, repeated(gpu.torch.empty_like(x).copy_, [x], gpu.finished))
        product = milliseconds(gpu, repeated(gpu.torch.matmul, [a, a], gpu.finished))
        self.speeds = {"copy": 2 * x.nbytes / copy / 1e6}
        self.float32_flops_a_ms = 2 * sizes.matrix**3 / product

    def streaming_ms(self, read: int, written: int) -> float:
        return (read + written) / self.speeds["copy"] / 1e6
