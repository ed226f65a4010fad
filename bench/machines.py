"""The host and the GPU: how each makes data, computes a reference and times a run."""

import ctypes
import math
import os
import platform
import re
import statistics
import time
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from bench.contestants import Run
from bench.programs import Array
from bench.workloads import Input

SAMPLES = 7
LATENCY_BATCH = 1000
CACHE_LINE = 64


class Machine(Protocol):
    description: str
    scope: dict[str, Any]  # of the library that computes references
    batch: int  # runs in one sample
    pause: float  # seconds for the last contestant's threads to stop spinning
    window: float  # seconds that the samples must span

    def summarise(self, samples: list[float]) -> float: ...

    def random(self, wanted: Input, seed: int) -> Array: ...

    def poisoned(self, shape: tuple[int, ...], dtype: str) -> Array: ...

    def adopt(self, result: Array) -> Array:
        """Any contestant's result, as one of this machine's arrays."""

    def widen(self, array: Array) -> Array: ...


def poison(dtype: str) -> float:
    return -1 if dtype.startswith("int") else math.nan


def milliseconds(machine: Machine, run: Run, latency: bool = False) -> float:
    """The time of one run, by the host's clock around batches that end in a wait."""
    batch = LATENCY_BATCH if latency else machine.batch
    time.sleep(machine.pause)
    run(batch)
    samples: list[float] = []
    while len(samples) < SAMPLES or sum(samples) * batch < machine.window:
        start = time.perf_counter()
        run(batch)
        samples.append((time.perf_counter() - start) / batch)
    return machine.summarise(samples) * 1e3


def core_count() -> int:
    return len(os.sched_getaffinity(0))


def processor_name() -> str:
    named = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return named[1] if named else platform.machine()


class Host:
    batch = 1
    pause = 0.2
    window = 0.5  # longer than most of a shared machine's slow spells

    def __init__(self, loops: ctypes.CDLL) -> None:
        from bench.contestants.numpy import SCOPE

        self.scope, self.loops = SCOPE, loops
        self.description = f"{processor_name()}, {core_count()} threads"

    def summarise(self, samples: list[float]) -> float:
        return min(samples)

    def poisoned(self, shape: tuple[int, ...], dtype: str) -> Array:
        """Aligned to a cache line, so that every contestant can use it as it is."""
        size = math.prod(shape) * np.dtype(dtype).itemsize
        memory = np.empty(size + CACHE_LINE, np.uint8)
        array = memory[-memory.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(shape)
        array.fill(poison(dtype))
        return array

    def random(self, wanted: Input, seed: int) -> Array:
        generator, array = np.random.default_rng(seed), self.poisoned(wanted.shape, wanted.dtype)
        if wanted.bound is None:
            parts = array.view(array.real.dtype)
            generator.standard_normal(dtype=parts.dtype, out=parts)
            return array
        array[...] = generator.uniform(-wanted.bound, wanted.bound, wanted.shape)
        return array

    def adopt(self, result: Array) -> Array:
        return np.asarray(result)

    def widen(self, array: Array) -> Array:
        return array.astype(np.promote_types(array.dtype, np.float64), copy=False)


class Gpu:
    batch = 20
    pause = 0.0
    window = 0.0

    def __init__(self) -> None:
        import torch

        from bench.contestants.torch import SCOPE

        if not torch.cuda.is_available():
            raise RuntimeError("PyTorch, which holds the benchmark's data, finds no CUDA device")
        self.torch, self.scope = torch, SCOPE
        self.description = torch.cuda.get_device_name()

    def summarise(self, samples: list[float]) -> float:
        return statistics.median(samples)

    def finished(self, array: Array) -> Array:
        """Contestants have streams of their own, which do not wait for PyTorch's."""
        self.torch.cuda.synchronize()
        return array

    def poisoned(self, shape: tuple[int, ...], dtype: str) -> Array:
        kind = getattr(self.torch, dtype)
        return self.finished(self.torch.full(shape, poison(dtype), dtype=kind, device="cuda"))

    def random(self, wanted: Input, seed: int) -> Array:
        self.torch.manual_seed(seed)
        array = self.poisoned(wanted.shape, wanted.dtype)
        if wanted.bound is None:
            return self.finished(array.normal_())
        return self.finished(array.uniform_(-wanted.bound, wanted.bound))

    def adopt(self, result: Array) -> Array:
        return self.torch.from_dlpack(result)

    def widen(self, array: Array) -> Array:
        return array.to(self.torch.promote_types(array.dtype, self.torch.float64))
