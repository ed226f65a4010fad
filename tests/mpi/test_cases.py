"""Every case has one process's bits on every rank, however its lattice is divided."""

import functools
import json
import os
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.oracle.binding import Context
from tests.oracle.compare import same_bits
from tests.oracle.lattice.model import Field
from tests.oracle.lattice.running import run, special_unitary
from tests.oracle.rig import source_of

from .cases import CASES
from .conftest import BUILD, ROOT, WEFT

# For each number of ranks, ways to divide a lattice: a direction for each factor of that number.
# Directions count round the lattice's dimensions.
WAYS = {
    1: [{}],
    2: [{0: 2}, {-1: 2}],
    3: [{0: 3}, {1: 3}],
    4: [{0: 2, 1: 2}, {-1: 2, -2: 2}, {-1: 4}],
}
DEVICE = os.environ.get("WEFT_DEVICE")
# Compiling takes longer than interpreting, so it has a sample.
COMPILED = ["halves-20x2x4", "lattice-boltzmann", "interior-in-place", "interior-of-a-sum"]
# With the sanitizer, if there is one, which a fixture later hides from other children.
PYTHON = ["env", f"LD_PRELOAD={os.environ.get('LD_PRELOAD', '')}", sys.executable]


def grid_for(case, way):
    """None, for Weft's own choice, where that way does not fit every lattice."""
    fields = [value for value in case.inputs.values() if isinstance(value, Field)]
    if not fields or case.name == "several-lattices":
        return None
    grid = [1] * fields[0].dimensions
    for direction, factor in way.items():
        grid[direction % len(grid)] *= factor
    for field in fields:
        most = list(field.grid[::-1])
        most[0] //= 1 if most[0] % 2 else 2
        if len(most) == len(grid) and any(g > m for g, m in zip(grid, most, strict=True)):
            return None
    return grid


@functools.cache
def alone(device, name):
    context = Context(device)
    try:
        return run(context, CASES[name]).outputs
    finally:
        context.close()


@pytest.fixture
def on_ranks(launch):
    """Runs jobs, requires one process's bits, and returns each rank's list of explanations."""

    def check(ranks, device, jobs):
        Path("jobs.json").write_text(json.dumps(jobs))
        program = [*PYTHON, "-m", "tests.mpi.rank", device, "jobs.json"]
        launch(ranks, *program, PYTHONPATH=str(ROOT), OPENBLAS_NUM_THREADS="1")
        by_rank = [pickle.loads(Path(f"rank{r}.pickle").read_bytes()) for r in range(ranks)]
        problems = set()
        for outcomes in by_rank:
            for (name, grid), outcome in zip(jobs, outcomes, strict=True):
                if isinstance(outcome, str):
                    problems.add(f"{name} on {grid}: {outcome}")
                    continue
                problems |= {
                    f"{name} on {grid}: other bits in {source_of(CASES[name], output)}"
                    for output, expected in alone(device, name).items()
                    if not same_bits(outcome.outputs[output].values, expected.values).all()
                }
        assert not problems, "\n".join(sorted(problems))
        return [[outcome.explained for outcome in outcomes] for outcomes in by_rank]

    return check


def jobs_for(names, ways):
    jobs = [(name, grid_for(CASES[name], way)) for name in names for way in ways]
    return [job for k, job in enumerate(jobs) if job not in jobs[:k]]


@pytest.mark.parametrize("ranks", WAYS)
def test_the_table(ranks, on_ranks):
    on_ranks(ranks, DEVICE or "cpu:native", jobs_for(CASES, WAYS[ranks]))


def test_a_sample_of_compiled_kernels(on_ranks):
    on_ranks(4, DEVICE or "cpu:jit", jobs_for(COMPILED, WAYS[4][1:2]))


def kinds(explained):
    return [step["kind"] for step in explained["steps"]]


def test_the_interior_is_computed_while_the_faces_travel(on_ranks):
    jobs = [("signs-of-zero", [1, 1, 1, 2]), ("interior-of-a-sum", [1, 2])]
    for hop, norm in on_ranks(2, "cpu:native", jobs):
        assert kinds(hop) == ["kernel", "halo", "kernel", "wait", "kernel"]
        pack, halo, interior, wait, boundary = hop["steps"]
        assert halo["bytes"] == wait["bytes"] == 2 * 4**3 * 6 * 16  # half a spinor each way
        assert interior["flops"] == pytest.approx(boundary["flops"], rel=0.1)
        assert kinds(norm)[:5] == kinds(hop)
        assert [step["bytes"] for step in norm["steps"] if step["kind"] == "all-reduce"] == [48]


def test_only_the_components_that_are_used_travel(launch):
    np.save("u.npy", special_unitary("4x8", 4).values)
    for program, reals in {"shift(U, 1)": 72, "shift(U, 1)[2]": 18, "shift(U, 1).real": 36}.items():
        words = [program, "--field", "U=u.npy", "--dims", 2, "--grid", "1x2", "--json"]
        steps = json.loads(launch(2, WEFT, "explain", *words))["steps"]
        assert [step["bytes"] for step in steps if step["kind"] == "halo"] == [4 * reals * 8]


def test_the_python_package_takes_a_communicator(launch):
    if not any(BUILD.glob("python/weft/_core*.so")):
        pytest.skip("the build has no Python package")
    script = f"""
import copy, ctypes, numpy, os, sys, weft
mpi = ctypes.CDLL({str(BUILD / "libweft_mpi.so")!r}, ctypes.RTLD_GLOBAL)
mpi.MPI_Init(None, None)
values = numpy.arange(12.0).reshape(4, 3)
device = weft.Device("cpu", communicator=0, grid=(1, 2))
f = weft.Field(values, 2, device=device)
assert "halo" in str(weft.explain("shift(f, 1)", f=f))
assert (numpy.asarray(weft.evaluate("shift(f, 1)", f=f)) == numpy.roll(values, -1, 0)).all()
for factor in (2, 3):
    g = weft.PointFunction("g", text=f"double g(double a) {{{{ return {{factor}} * a; }}}}")
    assert weft.evaluate("site_sum(g(f))", f=f, g=g).item() == 66 * factor
weft.save_field("f.npy", f)
try:
    is_second = os.environ["OMPI_COMM_WORLD_RANK"] == "1"
    sys.exit(weft.load_field("lost.npy" if is_second else "f.npy", 2, device=device))
except weft.InputError as error:
    assert "lost.npy" in str(error)

def fails(call, says):
    try:
        call()
    except Exception as error:
        assert says in str(error), error
    else:
        sys.exit(says)
    assert weft.evaluate("site_sum(f)", f=f).item() == 66

out, copy_of_f = numpy.zeros(()), copy.deepcopy(f)
out.flags.writeable = not is_second
fails(lambda: weft.evaluate("site_sum(f)", f=f, out=out), "read-only")
fails(lambda: weft.Field(None if is_second else values, 2, device=device), "None")
fails(lambda: f.write_site((0, 0), [0, 0] if is_second else 0), "sequence")
fails(lambda: f.read_site((0.5 if is_second else 0, 0)), "integer")
fails(lambda: weft.evaluate("0.0", out=(f, f) if is_second else copy_of_f), "out has 2")
fails(lambda: f.read_site((0, 3 * is_second)), "out of step")
fails(lambda: weft.evaluate("site_sum(f * f)" if is_second else "site_sum(-f)", f=f), "out of step")
for number in range(300 * is_second):
    weft.evaluate(f"x + {{number}}", x=values, device=device)
assert weft.evaluate("site_sum(f)", f=f).item() == 66
assert weft.evaluate("site_sum(f + g)", f=f, g=copy.deepcopy(f)).item() == 132
own, shared = (weft.PointFunction("g", text="double g(double a) {{ return a; }}") for _ in "ab")
if is_second:
    weft.evaluate("h(x)", h=own, x=values, device=device)
assert weft.evaluate("site_sum(g(f))", f=f, g=shared).item() == 66
mpi.MPI_Finalize()
"""
    launch(2, *PYTHON, "-c", script, PYTHONPATH=str(BUILD / "python"))
