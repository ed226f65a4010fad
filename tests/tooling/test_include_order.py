"""The include-order check accepts the layers' order, and nothing else."""

from pathlib import Path

import pytest

from scripts.include_order import faults

HEADERS = ["base/arena.h", "graph/graph.h", "kernel/kernel.h", "backend/cuda/driver.h"]


@pytest.mark.parametrize(
    ("file", "include", "fault"),
    [
        ("src/ops/a.c", '"base/arena.h"', None),
        ("src/packet/math/a.h", '"base/arena.h"', None),
        ("src/io/a.c", "<weft/weft.h>", None),
        ("src/base/a.c", '"graph/graph.h"', "may not include"),
        ("src/graph/a.c", "<kernel/kernel.h>", "may not include"),
        ("src/backend/cpu/a.c", '"backend/cuda/driver.h"', "may not include"),
        ("tools/a.c", '"../src/base/arena.h"', "may not include"),
        ("src/novel/a.c", "<stdio.h>", "has no row"),
        ("src/backend/novel/a.c", "<stdio.h>", "has no row"),
    ],
)
def test_include(tmp_path, monkeypatch, file, include, fault):
    monkeypatch.chdir(tmp_path)
    for path in [Path(file), *[Path("src", header) for header in HEADERS]]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    Path(file).write_text(f"#include {include}\n")
    assert [fault in found for found in faults(Path(file))] == ([True] if fault else [])
