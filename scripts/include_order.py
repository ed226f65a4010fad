"""Checks that each file named, from the root, includes only what its folder may."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may include itself, the public headers, the folders listed for it, and theirs.
BELOW = {
    "include": [],
    "src/base": [],
    "src/packet": ["src/base"],
    "src/index": ["src/base"],
    "src/ranks": ["src/base"],
    "src/graph": ["src/index", "src/ranks"],
    "src/ops": ["src/graph"],
    "src/lattice": ["src/ops", "src/kernel"],
    "src/lang": ["src/lattice"],
    "src/kernel": ["src/index"],
    "src/program": ["src/kernel", "src/ranks"],
    "src/schedule": ["src/kernel"],
    "src/draft": ["src/kernel"],
    "src/product": ["src/base"],
    "src/lower": ["src/graph", "src/program", "src/schedule", "src/product", "src/draft"],
    "src/emit": ["src/program", "src/packet"],
    "src/interpret": ["src/program", "src/packet"],
    "src/runtime": ["src/interpret"],
    "src/point": ["src/ops", "src/runtime"],
    "src/backend": ["src/runtime", "src/emit"],
    "src/backend/native": ["src/interpret"],
    "src/backend/cpu": ["src/backend", "src/backend/native"],
    "src/backend/cuda": ["src/backend"],
    "src/backend/opencl": ["src/backend"],
    "src/backend/sycl": ["src/backend/opencl"],
    "plugins/sycl": ["src/backend/sycl"],
    "src/api": [
        "src/lang",
        "src/point",
        "src/lower",
        "src/backend/cpu",
        "src/backend/cuda",
        "src/backend/sycl",
    ],
    "src/io": ["src/ranks"],
    "plugins/mpi": ["src/ranks"],
    "src/export": ["src/api", "src/io"],
    "tools": [],
    "bindings": [],
    "examples": [],
    "bench": [],
}

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def folder_of(file: Path) -> str | None:
    for parent in file.parents:
        if str(parent) in BELOW:
            return str(parent)
        if parent.parent == Path("src/backend"):  # each back end needs a row of its own
            break
    return None


def reach(folder: str) -> set[str]:
    return {folder, "include"}.union(*map(reach, BELOW[folder]))


def resolve(name: str, includer: Path) -> Path | None:
    """The project's file that an include names, if it names one."""
    candidates = [Path(os.path.normpath(root / name)) for root in (includer.parent, Path("src"))]
    return next(filter(Path.is_file, candidates), None)


def faults(file: Path) -> Iterator[str]:
    folder = folder_of(file)
    if folder is None:
        yield f"{file}: its folder has no row in scripts/include_order.py"
        return
    for number, line in enumerate(file.read_text().splitlines(), 1):
        match = INCLUDE.match(line)
        included = resolve(match[1], file) if match else None
        if included and folder_of(included) not in reach(folder):
            yield f"{file}:{number}: {folder} may not include {included}"


def main() -> int:
    files = [file for file in map(Path, sys.argv[1:]) if file.parts[0] != "tests"]
    found = [fault for file in files for fault in faults(file)]
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
