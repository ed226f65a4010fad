"""Times Weft's own matrix product beside OpenBLAS or cuBLAS in one run, and checks each result."""

import argparse
import ctypes
import os
import re
import sys
from pathlib import Path

from bench.__main__ import restart_in_environment, start
from bench.contestants import Contestant, Entry, Trial
from bench.contestants.weft import Weft
from bench.machines import Gpu, Host, Machine
from bench.race import race
from bench.workloads import Input, Workload

SHAPES = {
    "cpu": "64x64x64 256x256x256 512x512x512 1024x1024x1024 1111x999x1313 2048x2048x2048 "
    "16x2048x2048 2048x2048x16 2048x32x2048 64x65536x64",
    "cuda": "512x512x512 1024x1024x1024 1111x999x1313 4096x4096x4096 4095x4097x4099 8192x8192x8192 "
    "32x4096x4096 256x65536x256",
}
TYPES = {"cpu": "float32,float64", "cuda": "bfloat16,float16,float32"}
PEERS = {"cpu": "numpy", "cuda": "torch"}
ORDERS = {"nn": "a @ b", "nt": "a @ b.T", "tn": "a.T @ b", "tt": "a.T @ b.T"}


class WeftWith(Weft):
    """Weft under one setting of WEFT_BLAS."""

    def __init__(self, device: str, loops: ctypes.CDLL, setting: str) -> None:
        super().__init__(device, loops)
        self.setting = setting

    def enter(self, trial: Trial) -> Entry:
        os.environ["WEFT_BLAS"] = self.setting
        return super().enter(trial)


def extents(text: str) -> tuple[int, int, int]:
    if not (match := re.fullmatch(r"([1-9]\d*)x([1-9]\d*)x([1-9]\d*)", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not like 1111x999x1313")
    return int(match[1]), int(match[2]), int(match[3])


def workload(shape: tuple[int, int, int], dtype: str, order: str) -> Workload:
    rows, inner, columns = shape
    inputs = {
        "a": Input((inner, rows) if order[0] == "t" else (rows, inner), dtype),
        "b": Input((columns, inner) if order[1] == "t" else (inner, columns), dtype),
    }
    return Workload(f"{dtype} {rows}x{inner}x{columns} {order}", ORDERS[order], inputs)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.products", description=__doc__)
    parser.add_argument("shapes", nargs="*", type=extents, metavar="ROWSxINNERxCOLUMNS")
    parser.add_argument("--device", choices=PEERS, default="cpu")
    parser.add_argument("--types", help="with commas between, such as float32,complex128")
    parser.add_argument("--order", choices=ORDERS, default="nn", help="t transposes a factor")
    parser.add_argument("--build", type=Path, default=os.environ.get("WEFT_BUILD", "build"))
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    restart_in_environment()
    device, build = options.device, options.build.resolve()
    loops = ctypes.CDLL(str(build / "bench" / "libbench_loops.so"))
    machine: Machine = Host(loops) if device == "cpu" else Gpu()
    contestants: dict[str, Contestant] = {
        "own": WeftWith(device, loops, "none"),
        "library": WeftWith(device, loops, "always"),
        "peer": start(PEERS[device], device, build, loops),
    }
    print(f"{machine.description}; Gflop/s, beside {contestants['peer'].description}")
    print(f"{'':32}{'own':>9}{'library':>9}{'peer':>9}{'own/peer':>10}")
    status = 0
    for dtype in (options.types or TYPES[device]).split(","):
        for shape in options.shapes or map(extents, SHAPES[device].split()):
            result = race(machine, workload(shape, dtype, options.order), contestants)
            if result.faults:
                print(f"{result.name:32}{result.faults}", flush=True)
                status = 1
                continue
            flops = (8 if "complex" in dtype else 2) * shape[0] * shape[1] * shape[2]
            own, library, peer = (flops / result.milliseconds[name] / 1e6 for name in contestants)
            print(
                f"{result.name:32}{own:9.0f}{library:9.0f}{peer:9.0f}{own / peer:10.2f}", flush=True
            )
    return status


if __name__ == "__main__":
    sys.exit(main())
