"""Running cases on a device, and holding what comes back against NumPy and against itself."""

import os
import textwrap
from unittest import mock

import numpy as np
from numpy.lib.array_utils import byte_bounds

from .binding import ERROR_INPUT, Context, Inputs, Outputs, WeftError
from .case import Case, Into, Refusal
from .compare import checked_fraction, mismatch
from .data import place_inputs
from .memory import Memory
from .shim import Interpreter
from .shim.bounds import Bounded, exact
from .shim.elementwise import astype

# A case whose bounds are mostly infinite would pass whatever Weft did.
LEAST_CHECKED = 0.25
ON_THE_HOST = "the same tapes on the host"
CPU_VARIANTS = {
    "1 thread": {"threads": 1},
    "7 threads": {"threads": 7},
    "vectorize off": {"threads": 2, "vectorize": False},
}


class Disagreement(AssertionError):
    """Weft did not do what a case asks."""


def place_output(into: Into | str, value: np.ndarray, inputs: Inputs, memory: Memory) -> np.ndarray:
    if isinstance(into, str):
        return eval(into, {}, inputs)
    return memory.allocate(np.dtype(into.dtype or value.dtype), value.shape, into.layout)


def has_library(device: str) -> bool:
    return device.startswith(("cpu", "cuda")) and not os.environ.get("WEFT_BLAS")


def source_of(case: Case, name: str) -> str:
    lines = [line.strip() for line in case.program.splitlines()]
    return next((line for line in reversed(lines) if line.startswith(f"{name} = ")), name)


class Trial:
    """One case's memory and NumPy's answers, ready to run on any context."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.memory = Memory()
        self.inputs = place_inputs(case.inputs, self.memory)
        interpreter = Interpreter()
        interpreter.bind(self.inputs)
        interpreter.run(textwrap.dedent(case.reference or case.program))
        values = {name: interpreter.read(name) for name in case.outputs}
        assert values, "the case has no outputs"
        self.types = [bounded.value.dtype.name for bounded in values.values()]
        self.outputs: Outputs = {
            name: place_output(case.into.get(name, Into()), bounded.value, self.inputs, self.memory)
            for name, bounded in values.items()
        }
        with np.errstate(all="ignore"):
            self.expected = {
                name: bounded
                if bounded.value.dtype == self.outputs[name].dtype
                else astype(bounded, self.outputs[name].dtype)
                for name, bounded in values.items()
            }

    def has_gaps(self) -> bool:
        arrays = [*self.inputs.values(), *self.outputs.values()]
        spans = [(each, byte_bounds(each)) for each in arrays if isinstance(each, np.ndarray)]
        return any(end - begin > array.nbytes for array, (begin, end) in spans)

    def explain(self, context: Context) -> None:
        """Plans and compiles, and checks all that can be known without running."""
        with context.plan(self.case.program, self.inputs, self.outputs) as plan:
            problems = [
                f"{source_of(self.case, name)}: the type is {plan.output_type(at)}, not {dtype}"
                for at, (name, dtype) in enumerate(zip(self.outputs, self.types, strict=True))
                if plan.output_type(at) != dtype
            ]
            report = plan.explain(self.inputs, self.outputs)
        kernels, most = report["kernels"], self.case.most_kernels
        if self.case.counts_on_library and not has_library(report["device"]):
            most = None
        if most is not None and ":native" in report["device"] and not has_library(report["device"]):
            most += self.case.factor_copies
        if most is not None and kernels > most:
            problems.append(f"{kernels} kernels, where {most} would do")
        if problems:
            raise Disagreement("\n".join(problems))

    def run(self, context: Context) -> dict[str, np.ndarray]:
        """Returns the outputs, and leaves the memory as it was."""
        snapshot = self.memory.snapshot()
        before = {name: array.copy() for name, array in self.outputs.items()}
        with context.plan(self.case.program, self.inputs, self.outputs) as plan:
            plan.run(self.inputs, self.outputs)
        results = {name: array.copy() for name, array in self.outputs.items()}
        for name, array in self.outputs.items():
            array[...] = before[name]
        if not self.memory.matches(snapshot):
            raise Disagreement("the run wrote outside its outputs")
        return results

    def require(self, results: Outputs, expected: dict[str, Bounded], against: str) -> None:
        problems = [
            f"{source_of(self.case, name)}: {problem}"
            for name, bounded in expected.items()
            if (problem := mismatch(results[name], bounded))
        ]
        if problems:
            raise Disagreement(f"against {against}:\n" + "\n".join(problems))


class Rig:
    """The contexts that the options ask for. Threads may share one."""

    def __init__(self, device: str, target: str | None, against_cpu: bool) -> None:
        self.can_run = target is None
        is_cpu = self.can_run and device.partition(":")[0] == "cpu"
        self.context = Context(target or device, is_target=not self.can_run, threads=2 * is_cpu)
        variants = CPU_VARIANTS if is_cpu else {"a second run": {}} if self.can_run else {}
        self.variants = {name: Context(device, **options) for name, options in variants.items()}
        if is_cpu and device != "cpu:native":
            self.variants["cpu:native"] = Context("cpu:native", threads=3)
        if self.can_run and device.startswith("sycl:native"):
            with mock.patch.dict(os.environ, WEFT_BLAS="none"):  # SYCL has no library of products
                self.variants[ON_THE_HOST] = Context("cpu:native")
        self.cpu = Context("cpu:jit") if against_cpu else None

    def close(self) -> None:
        for context in filter(None, (self.context, self.cpu, *self.variants.values())):
            context.close()

    def check(self, case: Case) -> None:
        trial = Trial(case)
        for name, bounded in trial.expected.items():
            assert checked_fraction(bounded) >= LEAST_CHECKED, f"{source_of(case, name)}: no bounds"
        self.check_trial(trial)

    def check_trial(self, trial: Trial) -> None:
        trial.explain(self.context)
        if not self.can_run:
            return
        results = trial.run(self.context)
        trial.require(results, trial.expected, "NumPy")
        bits = {name: exact(result) for name, result in results.items()}
        for variant, context in self.variants.items():
            # A copy to a device closes a tensor's gaps, and a fold's order follows the strides.
            is_reordered = variant == ON_THE_HOST and trial.has_gaps()
            wanted = {
                name: value
                for name, value in bits.items()
                if not (is_reordered and trial.expected[name].is_ordered)
            }
            trial.require(trial.run(context), wanted, f"its own bits, with {variant}")
        if self.cpu:
            on_cpu = trial.run(self.cpu)
            unordered = [name for name in results if not trial.expected[name].is_ordered]
            trial.require(results, {name: exact(on_cpu[name]) for name in unordered}, "the CPU")

    def check_refusal(self, refusal: Refusal) -> None:
        memory = Memory()
        inputs = place_inputs(refusal.inputs, memory)
        outputs = place_inputs(refusal.outputs, memory)
        snapshot = memory.snapshot()
        try:
            with self.context.plan(refusal.program, inputs, outputs) as plan:
                if outputs:
                    (plan.run if self.can_run else plan.explain)(inputs, outputs)
        except WeftError as error:
            if error.status != ERROR_INPUT or any(each not in str(error) for each in refusal.says):
                raise Disagreement(f"status {error.status}, expecting {refusal.says}") from error
        else:
            raise Disagreement("the program was accepted")
        if not memory.matches(snapshot):
            raise Disagreement("a refused run wrote to memory")
