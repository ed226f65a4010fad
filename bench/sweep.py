"""Looks for cliffs: times each family of work over awkward shapes, layouts, types and sizes."""

import argparse
import ctypes
import functools
import math
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.lib.array_utils import byte_bounds

from bench.__main__ import restart_in_environment
from bench.contestants import Trial
from bench.contestants.numpy import SCOPE
from bench.contestants.weft import Plan, Weft
from bench.programs import Array, as_function
from bench.report import table
from bench.workloads import SOFTMAX, Input, Workload

ELEMENTS = 2**22
SAMPLE_SECONDS, SAMPLES = 0.002, 5
BLAS_SPIN_SECONDS = 0.2  # for which its threads hold the cores after a call
NOISE = 0.9  # of NumPy's speed, above which Weft counts as level with it

FAMILIES = {
    "axpy": "x * 3 + y",
    "math": "exp(x) * y",
    "divide": "x // 3",
    "choose": "where(x > y, x, 0)",
    "scale-rows": "x * y[:, :1]",
    "scale-columns": "x * y[:1]",
    "transpose": "x.T + 1",
    "sum": "sum(x)",
    "sum-rows": "sum(x, axis=1)",
    "sum-columns": "sum(x, axis=0)",
    "max-rows": "max(x, axis=1)",
    "max-columns": "max(x, axis=0)",
    "argmax": "argmax(x)",
    "argmax-rows": "argmax(x, axis=1)",
    "argmax-columns": "argmax(x, axis=0)",
    "var-rows": "var(x, axis=1)",
    "softmax": SOFTMAX,
    "centre-columns": "x - mean(x, axis=0)",
    "cumsum-rows": "cumsum(x, axis=1)",
    "cumsum-columns": "cumsum(x, axis=0)",
    "roll": "roll(x, 1, 0) + roll(x, -1, 1) - x",
    "difference": "x[1:, 1:] - x[:-1, :-1]",
    "pad": "pad(x, 1)",
    "concatenate": "concatenate([x, y], axis=1)",
    "take-rows": "x[arange(len(x)) * 7919 % len(x)]",
    "matrix-vector": "x @ y[0]",
    "vector-matrix": "y[:, 0] @ x",
}
ORDERED = ("choose", "divide", "max", "argmax", "softmax")  # which complex numbers are not
INEXACT = ("math", "softmax")


@dataclass(frozen=True)
class Form:
    """The two inputs of a family. Those with the same `elements` are neighbours."""

    name: str
    columns: int = 1024
    elements: int = ELEMENTS
    dtype: str = "float32"
    view: str = "whole"

    def make(self, seed: int) -> Array:
        rows = max(self.elements // self.columns, 2)
        random = np.random.default_rng(seed).random

        def values(rows: int, columns: int) -> Array:
            kind = np.dtype(self.dtype)
            if kind.kind == "c":
                return random((rows, 2 * columns), np.finfo(kind).dtype).view(kind)
            made = random((rows, columns), np.float32)
            return (made if kind.kind == "f" else made * 100).astype(kind, copy=False)

        return {
            "whole": lambda: values(rows, self.columns),
            "column-major": lambda: values(self.columns, rows).T,
            "inset": lambda: values(rows, self.columns + 3)[:, 1:-2],
            "stepped": lambda: values(rows, 2 * self.columns)[:, ::2],
            "reversed": lambda: values(rows, self.columns)[::-1, ::-1],
        }[self.view]()


def forms(largest: int) -> Iterator[Form]:
    for columns in (3, 8, 17, 100, 1024, 1031, 2**15, ELEMENTS // 3):
        yield Form(f"{columns} columns", columns)
    for view in ("column-major", "inset", "stepped", "reversed"):
        yield Form(view, view=view)
    yield Form("column-major, 3 columns", 3, view="column-major")
    for dtype in ("uint8", "int16", "int32", "int64", "float16", "float64", "complex64"):
        yield Form(dtype, dtype=dtype)
    for elements in (2**11, 2**16, 2**19, largest):
        yield Form(f"{elements} elements", min(elements // 32, 1024), elements)


def applies(family: str, form: Form) -> bool:
    kind = np.dtype(form.dtype).kind
    return not (family.startswith(ORDERED) if kind == "c" else kind != "f" and family in INEXACT)


@dataclass(frozen=True)
class Row:
    family: str
    form: Form
    traffic_bytes: int
    seconds: float
    numpy_seconds: float
    neighbours: float = math.nan  # their median speed over this one's

    @property
    def speed(self) -> float:
        return self.traffic_bytes / self.seconds

    @property
    def is_cliff(self) -> bool:
        return self.numpy_seconds < NOISE * self.seconds or self.neighbours > 2


def best_seconds(run: Callable[[int], object]) -> float:
    def sample(times: int) -> float:
        start = time.perf_counter()
        run(times)
        return (time.perf_counter() - start) / times

    times = math.ceil(SAMPLE_SECONDS / sample(1))
    return min(sample(times) for _ in range(SAMPLES))


def check(got: Array, function: Callable[..., Array], inputs: list[Array]) -> None:
    is_exact = inputs[0].dtype.kind in "iu"
    wide = [x if is_exact else x.astype(np.promote_types(x.dtype, np.float64)) for x in inputs]
    expected = function(*wide).astype(got.dtype)
    tolerance = 0 if got.dtype.kind in "iu" else 1e-2 if got.dtype == np.float16 else 1e-4
    if not np.allclose(got, expected, tolerance, tolerance):
        raise RuntimeError("the result is wrong")


def measure(weft: Weft, family: str, form: Form, arrays: dict[str, Array]) -> Row:
    program = FAMILIES[family]
    names = compile(program, family, "exec").co_names
    inputs = {name: array for name, array in arrays.items() if name in names}
    function = as_function(program, inputs, SCOPE)
    output = np.zeros_like(function(*inputs.values()))
    workload = Workload(family, program, {name: Input(x.shape) for name, x in inputs.items()})
    plan = Plan(weft.open(), Trial(workload, inputs, lambda: output))
    check(output, function, list(inputs.values()))

    def by_numpy(times: int) -> None:
        for _ in range(times):
            function(*inputs.values())

    low, high = byte_bounds(arrays["x"])  # the gaps of a stepped view share its cache lines
    traffic = (1 + ("y" in inputs and "y[" not in program)) * (high - low) + output.nbytes
    if "@" in program:
        time.sleep(BLAS_SPIN_SECONDS)
    seconds = best_seconds(plan.run)
    numpy_seconds = best_seconds(by_numpy)
    if "@" in program:
        time.sleep(BLAS_SPIN_SECONDS)
    return Row(family, form, traffic, seconds, numpy_seconds)


def compare_with_neighbours(rows: list[Row]) -> list[Row]:
    @functools.cache
    def typical(family: str, elements: int) -> float:
        alike = (r for r in rows if (r.family, r.form.elements) == (family, elements))
        return statistics.median(row.speed for row in alike)

    return [replace(r, neighbours=typical(r.family, r.form.elements) / r.speed) for r in rows]


def render(rows: list[Row]) -> str:
    lines = [["", "ms", "GB/s", "speed over NumPy", "time over neighbours", ""]]
    for row in rows:
        figures = [row.speed / 1e9, row.numpy_seconds / row.seconds, row.neighbours]
        cells = [f"{row.seconds * 1e3:.4f}", *(f"{figure:.2f}" for figure in figures)]
        lines.append([f"{row.family}, {row.form.name}", *cells, "cliff" * row.is_cliff])
    return table(lines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.sweep", description=__doc__)
    parser.add_argument("families", nargs="*", help=f"default: {' '.join(FAMILIES)}")
    parser.add_argument("--form", default="", help="only the forms whose names hold this")
    parser.add_argument("--largest", type=int, default=10 * 2**25, help="elements in the last form")
    parser.add_argument("--all", action="store_true", help="show every row, not only the cliffs")
    parser.add_argument("--device", choices=["cpu:jit", "cpu:native"], default="cpu:jit")
    parser.add_argument("--build", type=Path, default=os.environ.get("WEFT_BUILD", "build"))
    options = parser.parse_args()
    if unknown := set(options.families) - set(FAMILIES):
        parser.error(f"no family is named {min(unknown)!r}; choose from: {' '.join(FAMILIES)}")
    restart_in_environment()
    np.seterr(over="ignore")
    weft = Weft(options.device, ctypes.CDLL(options.build.resolve() / "bench/libbench_loops.so"))
    rows = []
    for form in (form for form in forms(options.largest) if options.form in form.name):
        print(form.name, file=sys.stderr)
        arrays = {"x": form.make(0), "y": form.make(1)}
        for family in (each for each in options.families or FAMILIES if applies(each, form)):
            try:
                rows.append(measure(weft, family, form, arrays))
            except RuntimeError as fault:
                sys.exit(f"sweep: {family}, {form.name}: {fault}")
    rows = sorted(compare_with_neighbours(rows), key=lambda row: list(FAMILIES).index(row.family))
    print(render([row for row in rows if options.all or row.is_cliff]))
    mean = statistics.geometric_mean(row.numpy_seconds / row.seconds for row in rows)
    cliffs = sum(row.is_cliff for row in rows)
    print(f"{cliffs} cliffs in {len(rows)} rows. Geometric mean over NumPy: {mean:.2f}")


if __name__ == "__main__":
    main()
