"""How the Wilson hopping term scales over MPI: measured on this machine, or modelled for GPUs."""

import argparse
import json
import math
import os
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]

# The model's machine. Only the first figure is measured; docs/mpi.md gives the reasons.
SITE_SECONDS = 0.458e-9  # on one H100
MEMORY_BYTES_A_SECOND = 2e12
LINK_BYTES_A_SECOND = 50e9  # each way, for each GPU
LAUNCH_SECONDS = 5e-6
MESSAGE_SECONDS = 2e-6  # also one level of an all-reduce's tree
FLOPS_A_SITE = 1320


def run(command: list[Any], **environment: str) -> dict[str, Any]:
    printed = subprocess.check_output(list(map(str, command)), env=os.environ | environment)
    result: dict[str, Any] = json.loads(printed)
    return result


def measure(program: Path, lattice: list[int], device: str, counts: list[int]) -> None:
    """Sets one-thread ranks beside one process with as many threads."""

    def on(ranks: int, threads: int) -> dict[str, Any]:
        command = [ROOT / "scripts/mpirun.sh", "-np", ranks, program, *lattice]
        if ranks > 1:
            return run(command, WEFT_DEVICE=device, OMP_NUM_THREADS="1", WEFT_BIND_TO="hwthread")
        return run(command, WEFT_DEVICE=device, OMP_NUM_THREADS=str(threads), OMP_PROC_BIND="true")

    print("| Ranks | Grid | ms | Speed-up | Threads' ms | Of the threads' speed | MB a rank |")
    print("|---|---|---|---|---|---|---|")
    alone = on(1, 1)
    for count in counts:
        ranks, threads = (on(count, 1), on(1, count)) if count > 1 else (alone, alone)
        if not ranks["sum"] == threads["sum"] == alone["sum"]:
            raise SystemExit(f"the result's bits change on {count} ranks or threads")
        print(
            f"| {count} | {ranks['grid']} | {ranks['ms']:.3g} | {alone['ms'] / ranks['ms']:.2f} "
            f"| {threads['ms']:.3g} | {threads['ms'] / ranks['ms']:.0%} "
            f"| {ranks['resident_mb']} |",
            flush=True,
        )


def modelled_seconds(steps: list[dict[str, Any]], sites: int, ranks: int) -> float:
    """Kernels run one after another, and a wait ends when the bytes have crossed the link."""
    kinds = [step["kind"] for step in steps]
    first = kinds.index("halo") if "halo" in kinds else 0
    flops = sum(step["flops"] for step in steps[first:])
    now = arrival = 2 * math.log2(ranks) * MESSAGE_SECONDS
    for number, step in enumerate(steps):
        if step["kind"] == "halo":
            now += step["messages"] * MESSAGE_SECONDS
            arrival = now + step["bytes"] / LINK_BYTES_A_SECOND
        elif step["kind"] == "wait":
            now = max(now, arrival)
        elif number < first:
            now += LAUNCH_SECONDS + packed_bytes(steps[first], step) / MEMORY_BYTES_A_SECOND
        else:
            now += LAUNCH_SECONDS + sites * SITE_SECONDS * step["flops"] / flops
    return now


def packed_bytes(halo: dict[str, Any], kernel: dict[str, Any]) -> float:
    """For a site of both faces: two spinors and a link are read, and two half spinors written."""
    faces = {buffer["name"] for buffer in halo["buffers"]}
    written = sum(8 * math.prod(b["shape"]) for b in kernel["buffers"] if b["name"] in faces)
    return float(written * (2 * 12 + 9 + 2 * 6) / (2 * 6))


def model(program: Path, lattice: list[int]) -> None:
    """Halves the longest of y, z and t each time."""
    print("| GPUs | Grid | Sites a GPU | MB sent a GPU | µs | Efficiency | Tflop/s |")
    print("|---|---|---|---|---|---|---|")
    grid, volume, alone = [1, 1, 1, 1], math.prod(lattice), 0.0
    for ranks in (2**power for power in range(11)):
        steps = run([program, *lattice, *grid])["steps"]
        sent = sum(step["bytes"] for step in steps if step["kind"] == "halo")
        seconds = modelled_seconds(steps, volume // ranks, ranks)
        alone = alone or seconds
        print(
            f"| {ranks:,} | {'x'.join(map(str, grid))} | {volume // ranks:,} | {sent / 1e6:.1f} "
            f"| {seconds * 1e6:,.0f} | {alone / seconds / ranks:.0%} "
            f"| {volume * FLOPS_A_SITE / seconds / 1e12:,.0f} |"
        )
        grid[max((3, 2, 1), key=lambda mu: lattice[mu] // grid[mu])] *= 2


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.scaling", description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--lattice", help="32x32x32x32 by default, or 64x64x64x128 for the model")
    parser.add_argument("--device", default="cpu:jit")
    parser.add_argument("--ranks", type=int, nargs="+", help="powers of two by default")
    parser.add_argument("--model", action="store_true", help="model 1 to 1,024 GPUs")
    options = parser.parse_args()
    program = options.build / "bench/scaling"
    if not program.exists():
        parser.error(f"there is no {program}: build Weft with MPI")
    usual = "64x64x64x128" if options.model else "32x32x32x32"
    lattice = [int(extent) for extent in (options.lattice or usual).split("x")]
    if options.model:
        model(program, lattice)
        return
    cores = len(os.sched_getaffinity(0))
    counts = options.ranks or [2**power for power in range(cores.bit_length())]
    measure(program, lattice, options.device, counts)


if __name__ == "__main__":
    main()
