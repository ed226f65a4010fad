"""Times Weft beside its peers in one run, and checks every result first."""

import argparse
import ctypes
import dataclasses
import json
import os
import sys
from pathlib import Path

from bench import chart, report
from bench.contestants import Contestant
from bench.limits import GpuLimits, HostLimits, Limits
from bench.machines import Gpu, Host, core_count
from bench.race import progress, race
from bench.workloads import SIZES, suite

CONTESTANTS = {
    "cpu": ["weft", "numpy", "numexpr", "eigen", "jax", "torch.compile"],
    "cpu:native": ["weft", "numpy", "numexpr"],
    "cuda": ["weft", "torch", "torch.compile", "jax"],
}

# Libraries read these as they load. None removes a variable.
ENVIRONMENT = {
    # Peers allocate their outputs: freed memory stays in the heap, and costs no page faults again.
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_TRIM_THRESHOLD_": str(2**40),
    # That heap gets huge pages, as the arrays that NumPy allocates for Weft and Eigen do.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    # OpenBLAS picks its own best kernels.
    "OPENBLAS_CORETYPE": None,
    "OPENBLAS_L2_SIZE": None,
    # JAX leaves room on the GPU for the others.
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
}


def restart_in_environment() -> None:
    if any(os.environ.get(name) != value for name, value in ENVIRONMENT.items()):
        wanted = {**os.environ, **ENVIRONMENT}
        kept = {name: value for name, value in wanted.items() if value is not None}
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], kept)


def parse_options() -> argparse.Namespace:
    names = [workload.name for workload in suite(SIZES["small"])]
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"default: {' '.join(names)}")
    parser.add_argument("--device", choices=CONTESTANTS, default="cpu")
    parser.add_argument("--only", help="contestants with commas between, such as weft or weft,jax")
    parser.add_argument("--size", choices=SIZES, help="default: the device's")
    parser.add_argument("--json", type=Path, help="also write the results to this file")
    parser.add_argument("--build", type=Path, default=os.environ.get("WEFT_BUILD", "build"))
    options = parser.parse_args()

    def chosen(kind: str, given: list[str], known: list[str]) -> list[str]:
        if unknown := [name for name in given if name not in known]:
            parser.error(f"no {kind} is named {unknown[0]!r}; choose from: {' '.join(known)}")
        return [name for name in known if name in given or not given]

    options.workloads = chosen("workload", options.workloads, names)
    only = options.only.split(",") if options.only else []
    options.only = chosen(f"contestant on {options.device}", only, CONTESTANTS[options.device])
    options.size = options.size or ("cpu" if options.device.startswith("cpu") else "gpu")
    if options.json and not options.json.parent.is_dir():
        parser.error(f"there is no folder {options.json.parent} to write {options.json.name} in")
    return options


def start(name: str, device: str, build: Path, loops: ctypes.CDLL) -> Contestant:
    if name == "weft":
        from bench.contestants.weft import Weft

        return Weft(device, loops)
    if name == "numpy":
        from bench.contestants.numpy import NumPy

        return NumPy()
    if name == "numexpr":
        from bench.contestants.numexpr import Numexpr

        return Numexpr(core_count())
    if name == "eigen":
        from bench.contestants.eigen import Eigen

        return Eigen(build, core_count())
    if name == "jax":
        from bench.contestants.jax import Jax

        return Jax(device)
    from bench.contestants.torch import Torch

    return Torch(device, compiled=name == "torch.compile")


def main() -> int:
    options = parse_options()
    restart_in_environment()
    device, build, sizes = options.device, options.build.resolve(), SIZES[options.size]
    try:
        loops = ctypes.CDLL(str(build / "bench" / "libbench_loops.so"))
        machine: Host | Gpu = Host(loops) if device.startswith("cpu") else Gpu()
        contestants = {name: start(name, device, build, loops) for name in options.only}
    except (ImportError, OSError) as missing:
        sys.exit(f"bench: {missing}\n`make bench` installs and builds what it needs.")
    except RuntimeError as fault:
        sys.exit(f"bench: {fault}")

    versions = [contestant.description for contestant in contestants.values()]
    print(machine.description, *versions, sep="\n  ", flush=True)
    limits: Limits = (
        HostLimits(machine, sizes) if isinstance(machine, Host) else GpuLimits(machine, sizes)
    )
    record = {"machine": machine.description, "versions": versions, "gb_s": limits.speeds}
    workloads = [workload for workload in suite(sizes) if workload.name in options.workloads]
    results: list[report.Result] = []
    for number, workload in enumerate(workloads, 1):
        progress(f"[{number:2}/{len(workloads)}] {workload.name:13}")
        results.append(race(machine, workload, contestants, limits))
        progress("", end="\n")
        if options.json:  # after each workload, so that a run cut short leaves what it measured
            rows = [dataclasses.asdict(result) | {"ratio": result.ratio()} for result in results]
            whole = record | {"sizes": dataclasses.asdict(sizes), "workloads": rows}
            options.json.write_text(json.dumps(whole, indent=2) + "\n")
    print(f"\n{report.render(results, options.only, limits.speeds)}")
    if picture := chart.draw(results, machine.description):
        path = build / "bench" / f"{device.replace(':', '-')}.svg"
        path.write_text(picture, encoding="utf-8")
        print(f"The chart is in {path}")
    return 1 if any(result.faults for result in results) else 0


if __name__ == "__main__":
    sys.exit(main())
