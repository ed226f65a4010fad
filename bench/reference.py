"""A workload's right answer, computed in float64, and the check of a result against it."""

from bench.contestants import Trial
from bench.machines import Machine
from bench.programs import Array, as_function, dtype_name
from bench.workloads import Workload

# Of each element's size plus the whole's root mean square. TF32 products fail the first.
TOLERANCE = {"bfloat16": 2**-7, "float16": 2**-10, "float32": 1e-4, "float64": 1e-10}


class Wrong(Exception):
    """A result is not the workload's."""


class Reference:
    """Draws a workload's data, and judges the results of running it."""

    def __init__(self, machine: Machine, workload: Workload) -> None:
        self.machine, self.workload = machine, workload
        self.inputs = {
            name: machine.random(wanted, seed)
            for seed, (name, wanted) in enumerate(workload.inputs.items())
        }
        for name, wanted in workload.inputs.items():
            for row, centre in enumerate(wanted.centres):
                self.inputs[name][row] += centre
        self.answer = self.evaluate(workload.array_programs[0])
        self.scores = self.evaluate(workload.scores) if workload.scores else None
        self.shape = tuple(self.answer.shape)
        self.is_index = dtype_name(self.answer).startswith("int")
        is_real = dtype_name(self.answer).startswith("float")
        self.dtype = "int64" if self.is_index else workload.precision if is_real else workload.dtype

    def evaluate(self, program: str) -> Array:
        function = as_function(program, self.inputs, self.machine.scope)
        return self.machine.adopt(function(*map(self.machine.widen, self.inputs.values())))

    def trial(self) -> Trial:
        return Trial(
            self.workload, self.inputs, lambda: self.machine.poisoned(self.shape, self.dtype)
        )

    def traffic(self) -> tuple[int, int]:
        """The fewest bytes that must be read, and written: each input and the output once."""
        return sum(array.nbytes for array in self.inputs.values()), self.trial().new_output().nbytes

    def check(self, result: Array) -> None:
        result = self.machine.adopt(result)
        shape, dtype = tuple(result.shape), dtype_name(result)
        allowed = ("int32", "int64") if self.is_index else (self.dtype,)
        if shape != self.shape or dtype not in allowed:
            raise Wrong(f"the result is {dtype} {shape}, not {self.dtype} {self.shape}")
        wrong = int((~self.agreement(result)).sum())
        if wrong:
            raise Wrong(f"{wrong} of the result's elements are wrong")

    def agreement(self, result: Array) -> Array:
        if not self.is_index:
            return self.close(result, self.answer)
        if self.scores is None:
            return result == self.answer
        rows, choices = self.scores.shape
        every = self.machine.scope["arange"](rows)
        as_good = self.close(self.scores[every, result % choices], self.scores[every, self.answer])
        return as_good & (result >= 0) & (result < choices)

    def close(self, values: Array, expected: Array) -> Array:
        typical = (abs(expected) ** 2).mean() ** 0.5
        return abs(values - expected) <= TOLERANCE[self.workload.precision] * (
            abs(expected) + typical
        )
