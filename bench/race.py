"""Runs one workload on each contestant: first a check of its result, and then the clock."""

import sys

from bench.contestants import Contestant, Refused
from bench.limits import Limits, floor
from bench.machines import Machine, milliseconds
from bench.reference import Reference
from bench.report import Result
from bench.workloads import Workload


def progress(text: str, end: str = "") -> None:
    print(text, end=end, file=sys.stderr, flush=True)


def race(
    machine: Machine,
    workload: Workload,
    contestants: dict[str, Contestant],
    limits: Limits | None = None,
) -> Result:
    reference = Reference(machine, workload)
    result = Result(workload.name, workload.latency or workload.repeats, sum(reference.traffic()))
    for name, contestant in contestants.items():
        progress(f"  {name} ")
        try:
            entry = contestant.enter(reference.trial())
            for run in entry.runs:
                reference.check(entry.fetch(run(1)))
            times = [milliseconds(machine, run, workload.latency) for run in entry.runs]
            result.milliseconds[name] = min(times)
            result.facts |= entry.facts
            if limits and "flops" in entry.facts and not workload.latency:
                flops = entry.facts["flops"]
                result.floor = floor(limits, *reference.traffic(), flops, workload.precision)
        except Refused as refusal:
            result.skipped[name] = str(refusal)
        except Exception as fault:  # One contestant's fault must not cost the others' results.
            result.faults[name] = f"{type(fault).__name__}: {fault}"
        progress(result.cell(name))
    return result
