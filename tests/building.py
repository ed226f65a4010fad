"""Building and running a user's program against the build."""

import shutil
import subprocess
import sys

import pytest

from tests.places import BUILD, ROOT

LINKING = [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lweft", "-lm"]


def shell(*command, fails=False):
    """Returns all that the command printed."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert bool(done.returncode) == fails, (command, done.stdout)
    return done.stdout


def sanitizer():
    is_on = "WEFT_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
    return ["-fsanitize=address,undefined"] * is_on


def build_program(compiler, *words):
    """Makes ./program, which links the shared library."""
    if not shutil.which(compiler):
        pytest.skip(f"there is no {compiler}")
    shell(compiler, *sanitizer(), f"-I{ROOT}/include", *words, *LINKING, "-o", "program")
    return "./program"


def run_c(path):
    return shell(build_program("cc", "-std=c11", "-Wall", "-Werror", path))


def run_fortran(path):
    module = [ROOT / "bindings/fortran" / name for name in ("weft.F90", "weft_fortran.c")]
    return shell(build_program("gfortran", *module, path))


def run_python(path):
    if not any(BUILD.glob("python/weft/_core*.so")):
        pytest.skip("the build has no Python package")
    settings = [f"PYTHONPATH={BUILD}/python"]
    if sanitizer():
        runtime = shell("cc", "-print-file-name=libasan.so").strip()
        settings += [f"LD_PRELOAD={runtime} libstdc++.so.6", "ASAN_OPTIONS=detect_leaks=0"]
    return shell("env", *settings, sys.executable, path)
