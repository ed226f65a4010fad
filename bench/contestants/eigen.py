"""Eigen Tensor as a peer: calls the workloads in eigen.cpp."""

import ctypes
from pathlib import Path

from bench.contestants import Entry, Refused, Run, Trial
from bench.programs import Array


class Operand(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("shape", ctypes.c_int64 * 4)]


class Eigen:
    def __init__(self, build: Path, threads: int) -> None:
        self.library = ctypes.CDLL(str(build / "bench" / "libbench_eigen.so"))
        self.library.eigen_version.restype = ctypes.c_char_p
        self.library.eigen_start(threads)
        self.description = f"Eigen {self.library.eigen_version().decode()}"

    def enter(self, trial: Trial) -> Entry:
        name = trial.workload.name.encode()
        forms = self.library.eigen_form_count(name)
        if not forms:
            raise Refused("eigen.cpp does not have this workload")
        return Entry([self.runner(trial, form) for form in range(forms)])

    def runner(self, trial: Trial, form: int) -> Run:
        name, output = trial.workload.name.encode(), trial.new_output()
        arrays = [*trial.inputs.values(), output]
        operands = (Operand * len(arrays))(*[Operand(a.ctypes.data, a.shape) for a in arrays])

        def run(times: int) -> Array:
            self.library.eigen_run(name, form, operands, times)
            return output

        return run
