"""What Weft and each peer give the benchmark: one module each, imported only when it takes part."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from bench.programs import Array, Function
from bench.workloads import Workload

# Runs a workload so many times, waits for the device once, and returns the last result.
Run = Callable[[int], Array]


class Refused(Exception):
    """The contestant cannot express this workload."""


@dataclass
class Trial:
    """One workload's data, on the device."""

    workload: Workload
    inputs: dict[str, Array]
    new_output: Callable[[], Array]  # poisoned, for those who write into their caller's memory


@dataclass
class Entry:
    """Each way that a contestant has of running a trial. The fastest counts."""

    runs: list[Run]
    facts: dict[str, float] = field(default_factory=dict)
    # Puts a run's result in the peers' layout, off the clock.
    fetch: Callable[[Array], Array] = lambda result: result


class Contestant(Protocol):
    description: str

    def enter(self, trial: Trial) -> Entry: ...


def forms(workload: Workload, idioms: dict[str, str]) -> list[str]:
    """The workload's own text, and the library's idiom for it if there is one."""
    return [*workload.array_programs, *([idioms[workload.name]] if workload.name in idioms else [])]


def repeated(function: Function, arguments: list[Array], wait: Callable[[Array], object]) -> Run:
    def run(times: int) -> Array:
        for _ in range(times):
            result = function(*arguments)
        wait(result)
        return result

    return run
