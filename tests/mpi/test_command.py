"""The command and the examples under mpirun: their files, their output and their failures."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from tests.oracle.lattice.running import noise, special_unitary

from .conftest import BUILD, WEFT

DATA = Path(os.environ["WEFT_TEST_DATA"]).resolve() if os.environ.get("WEFT_TEST_DATA") else None
LINKS = special_unitary("4x3x5x6", 4).values


@pytest.fixture
def same_files(launch):
    """Saves each named value alone and on ranks, and requires the same bytes."""

    def check(ranks, words, saved, options=()):
        for count, more in ((0, ()), (ranks, options)):
            Path(f"on{count}").mkdir(exist_ok=True)
            outputs = [word for name in saved for word in ("-o", f"{name[0]}=on{count}/{name}")]
            launch(count, WEFT, "eval", *words, *outputs, *more)
        assert sorted(path.name for path in Path(f"on{ranks}").iterdir()) == sorted(saved)
        for name in saved:
            assert Path(f"on{ranks}", name).read_bytes() == Path("on0", name).read_bytes(), name

    return check


@pytest.mark.parametrize(("ranks", "grid"), [(4, "2x1x2x1"), (3, "1x3x1x1"), (4, "1x1x1x4")])
def test_saved_files_have_the_bytes_of_one_process(ranks, grid, same_files):
    np.save("u.npy", LINKS)
    program = "V = shift(U, 1); W = U.astype(complex64); b = V[0].real > 0; s = site_sum(U)"
    saved = ["V.nersc", "V.ildg", "V.npy", "V.npz", "W.nersc", "W.lime", "b.npy", "s.npy"]
    same_files(ranks, [program, "--field", "U=u.npy"], saved, ["--grid", grid])


def test_arrays_load_in_any_order_of_axes_and_bytes(same_files):
    values = noise((6, 10, 2, 3), "complex64")
    np.save("f.npy", np.asfortranarray(values))
    np.save("g.npy", values.astype(">c8"))
    np.save("n.npy", values[..., :0])
    words = [word for name in ("f=f.npy", "g=g.npy", "n=n.npy") for word in ("--field", name)]
    program = "a = f + 0; b = odd(g); c = n"
    same_files(4, [program, *words, "--dims", 2], ["a.npy", "b.npy", "c.npy"], ["--grid", "2x2"])
    np.testing.assert_array_equal(np.load("on4/a.npy"), values)


def test_a_point_function_runs_on_ranks_and_its_code_reaches_all(launch, same_files):
    Path("f.h").write_text(
        "int f(void *context, int Q, const double *const *in, double *const *out)\n"
        "{ out[0][0] = in[0][0] / 3; return in[0][0] == 40 ? 7 : 0; }"
    )
    words = ["--function", "f=f.h:f", "--lattice", "4x6"]
    call = "f(shift(coordinate(1) * {}, 1), outputs=[1])"
    same_files(3, [f"u = shift({call.format(1.0)}, 1, -2)", *words], ["u.npy"], ["--grid", "1x3"])
    message = launch.fails(3, WEFT, "eval", call.format(10.0), *words, "--grid", "1x3", status=1)
    assert "on rank 1: f() failed with code 7" in message


def test_the_gauge_files_of_other_programs(same_files):
    if DATA is None:
        pytest.skip("WEFT_TEST_DATA does not name the folder of other programs' files")
    names = ["milc_lat.sample.l4448", "milc_lat.sample.l4448.scidac", "pyquda_weak_field.lime"]
    names += ["qdpxx_t_nersc.cfg", "toolbox_nersc.l8t4b3360"]
    inputs = [
        f"{letter}={DATA / 'gauge' / name}" for letter, name in zip("ABCDE", names, strict=True)
    ]
    saved = [f"{letter}.nersc" for letter in "ABCDE"]
    same_files(4, ["0", *inputs], saved, ["--grid", "2x1x1x2"])


@pytest.mark.parametrize("damage", ["cut", "flipped", "reordered"])
def test_a_damaged_gauge_file(damage, launch, same_files):
    np.save("u.npy", LINKS)
    launch(0, WEFT, "eval", "U", "U=u.npy", "-o", "u.nersc")
    whole, site = Path("u.nersc").read_bytes(), 4 * 9 * 16
    damaged = {
        "cut": whole[: -50 * site - 7],
        "flipped": whole[:-3] + bytes([whole[-3] ^ 1]) + whole[-2:],
        "reordered": whole[: -2 * site] + whole[-site:] + whole[-2 * site : -site],
    }
    Path("u.nersc").write_bytes(damaged[damage])
    words = [WEFT, "eval", "site_sum(U)", "U=u.nersc"]
    assert launch.fails(3, *words) == launch.fails(0, *words)
    same_files(3, ["0", "U=u.nersc", "--no-verify"], ["U.npy"])


@pytest.mark.parametrize("layer", ["ompio", "^ompio"])
def test_a_colon_in_a_path_names_no_file_system(launch, layer):
    """The second of Open MPI's layers is ROMIO, which MPICH has too."""
    Path("at 12:30").mkdir()
    path = "at 12:30/f:1.npy"
    launch(2, WEFT, "eval", "coordinate(0)", "--lattice=4x4", "-o", path, OMPI_MCA_io=layer)
    words = ["site_sum(f)", "--dims=2", f"--field=f={path}"]
    assert launch(2, WEFT, "eval", *words, OMPI_MCA_io=layer) == b"24\n"


def test_a_folder_that_the_ranks_do_not_share_is_refused(launch):
    words = [WEFT, "eval", "parity()", "--lattice=8x8", "-o", "f.npy"]
    for folder in ("a", "b"):
        Path(folder).mkdir()
    second = [":", "-np", 1, "-wdir", Path("b").resolve(), *words]
    message = launch.fails(1, "-wdir", Path("a").resolve(), *words, *second, status=1)
    assert "not every rank can see it" in message
    assert not [*Path().glob("*/*")]


def test_a_failed_save_leaves_the_old_file(launch):
    Path("old.nersc").write_text("old")
    words = [WEFT, "eval", "coordinate(0)", "--lattice", "4x4x4x4", "-o", "old.nersc"]
    assert "a gauge file holds complex values" in launch.fails(2, *words)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("old.nersc", "old")]


def test_results_are_printed_once(launch):
    for words in (
        ["eval", "shift(coordinate(0) + 10 * coordinate(1), 1), site_sum(1)", "--lattice", "3x4"],
        ["eval", "coordinate(1)", "--lattice", "3x4", "-o", "-"],
        ["--version"],
    ):
        assert launch(2, WEFT, *words) == launch(0, WEFT, *words)
    timed = json.loads(launch(2, WEFT, "time", "site_sum(parity())", "--lattice", "8", "--json"))
    assert "all-reduce" in [step["kind"] for step in timed["steps"]]


@pytest.mark.parametrize(
    ("ranks", "words", "says"),
    [
        (
            2,
            "0 --lattice 4x8 --grid 1x3",
            "needs 3 ranks, and there are 2; for the lattice 4x8, use the grid 1x2",
        ),
        (0, "0 --lattice 4x8 --grid 1x2", "use the grid 1x1"),
        (
            3,
            "0 --lattice 12x2 --grid 1x3",
            "whose extent is 2; for the lattice 12x2, use the grid 3x1",
        ),
        (2, "0 --lattice 4x8 --grid 2", "2 directions; use the grid 1x2"),
        (2, "even(parity()) --lattice 2x8 --grid 2x1", "use the grid 1x2"),
        (2, "0 --grid 1x0", "at least 1 rank"),
        (2, "0 --gird 2", "no option --gird"),
        (2, "-f -", "standard input"),
        (3, "arange(5)[coordinate(0)] --lattice 6", "weft: index 5 is out of range"),
    ],
)
def test_refusals(ranks, words, says, launch):
    assert says in launch.fails(ranks, WEFT, "eval", *words.split())


def test_a_failure_on_one_rank_reaches_the_others(launch):
    np.save("f.npy", noise((8, 8)))
    Path("cut.npy").write_bytes(Path("f.npy").read_bytes()[:-8])

    def program(file="f.npy", text="shift(f, 1)"):
        return [WEFT, "eval", text, "--field", f"f={file}", "--dims", 2, "--device", "cpu:jit"]

    def with_last_rank(*words, status=2):
        return launch.fails(2, *program(), ":", "-np", 1, *words, status=status)

    assert "on rank 2: f=lost.npy: there is no such file" in with_last_rank(*program("lost.npy"))
    assert "on rank 2: cut.npy: the file is cut short" in with_last_rank(*program("cut.npy"))
    assert "out of step" in with_last_rank(*program(text="shift(f, 1, -1)"))
    compiler = Path("failing-cc").resolve()
    compiler.write_text('#!/bin/sh\ncase "$*" in *-shared*) exit 1;; esac\nexec cc "$@"\n')
    compiler.chmod(0o755)
    broken = ["env", f"WEFT_CC={compiler}", "WEFT_CACHE_DIR=empty"]
    assert "on rank 2: " in with_last_rank(*broken, *program(), status=1)


def test_ranks_may_share_an_empty_cache(launch):
    words = [WEFT, "eval", "site_sum(sin(shift(1.0 * parity(), 1)))", "--lattice", "8x16"]
    words += ["--device", "cpu:jit"]
    expected = launch(0, *words)
    assert [launch(4, *words, WEFT_CACHE_DIR="cache") for _ in range(2)] == [expected] * 2


def test_a_target_plans_for_any_grid(launch):
    words = ["shift(1.0 * parity(), 3)", "--lattice", "64x64x64x128", "--grid", "1x8x8x16"]
    plan = json.loads(launch(0, WEFT, "explain", *words, "--target", "opencl", "--json"))
    assert [step["bytes"] for step in plan["steps"] if step["kind"] == "halo"] == [64 * 8 * 8 * 8]


def test_the_pion_is_the_same_on_one_two_and_four_ranks(launch):
    np.save("u.npy", special_unitary("4x2x4x4", 4).values)
    pion = [BUILD / "examples/pion", "u.npy", "2"]
    device = os.environ.get("WEFT_DEVICE", "cpu:native")
    printed = launch(1, *pion, WEFT_DEVICE=device)
    assert b"correlator" in printed
    assert [launch(ranks, *pion, WEFT_DEVICE=device) for ranks in (2, 4)] == [printed] * 2
