"""Programs as users of the first release wrote them, which every later one must build and run.

The files in `frozen` never change. A new header gets a new program.
"""

import os
from pathlib import Path

import pytest

from tests.building import build_program, run_fortran, run_python, shell
from tests.places import BUILD, ROOT

FROZEN = Path(__file__).with_name("frozen")
HEADERS = sorted(path.stem for path in ROOT.glob("include/weft/*.h"))
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
LANGUAGES = {"c": ("cc", "mpicc", "-std=c11"), "c++": ("c++", "mpicxx", "-std=c++11")}


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WEFT_DEVICE", raising=False)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("header", HEADERS)
def test_a_program_against_one_header(header, language, monkeypatch):
    compiler, mpi_compiler, standard = LANGUAGES[language]
    words, launcher = [standard, *STRICT, "-x", language, FROZEN / f"{header}.c"], []
    if header == "mpi":
        if not (BUILD / "libweft_mpi.so").exists():
            pytest.skip("this build has no MPI component")
        compiler, launcher = mpi_compiler, [ROOT / "scripts/mpirun.sh", "--quiet", "-np", "2"]
        words += ["-DOMPI_SKIP_MPICXX", "-lweft_mpi"]
        monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")  # Open MPI's own
    printed = shell(*launcher, build_program(compiler, *words))
    if printed.startswith("skipped: "):
        pytest.skip(printed)
    assert printed == ""


def test_a_fortran_program():
    assert run_fortran(FROZEN / "module.f90") == ""


def test_a_python_program():
    assert run_python(FROZEN / "package.py") == ""


def test_a_shell_script(monkeypatch):
    monkeypatch.setenv("PATH", f"{BUILD}{os.pathsep}{os.environ['PATH']}")
    assert shell(FROZEN / "command.sh").endswith("[ 2 = 2 ]\n")
