"""Weft as users get it: installed, fetched by CMake, and by pip. `make test-install` runs these.

Each builds its own copy of the source, and deletes it before anything runs. With ccache, the
library is compiled only once.
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.places import ROOT

USER = Path(__file__).parent / "user"
COMMAND = ["eval", "--device", "cpu:jit", "sum(x * x)", "x=[1, 2, 3]"]
FLAGS = shlex.split(os.environ.get("CMAKE_FLAGS", ""))
needs_fortran = pytest.mark.skipif(not shutil.which("gfortran"), reason="there is no gfortran")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="module", autouse=True)
def environment(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        for name in ("VIRTUAL_ENV", "PYTHONPATH", "LD_LIBRARY_PATH", "MAKEFLAGS"):
            patch.delenv(name, raising=False)
        patch.setenv("TMPDIR", str(base))
        patch.setenv("WEFT_CACHE_MB", "0")
        patch.setenv("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
        patch.setenv("SKBUILD_BUILD_DIR", "build")
        patch.setenv("CMAKE_ARGS", shlex.join(FLAGS))
        if shutil.which("ccache"):
            patch.setenv("CC", os.environ.get("CC", "cc"))  # or pip would name another
            patch.setenv("CMAKE_C_COMPILER_LAUNCHER", "ccache")
            patch.setenv("CCACHE_BASEDIR", str(base))
        yield


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def copy_source(to):
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (to / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, to / name)
    return to


def build_user(language, *options):
    run("cmake", "-S", USER, "-B", "user", f"-DLANGUAGE={language}", *options)
    run("cmake", "--build", "user")


# ---- An installed tree


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    source = copy_source(folder / "doomed-source")
    first = f"-DCMAKE_INSTALL_PREFIX={folder}/doomed-prefix"
    run("cmake", "-S", source, "-B", source / "build", first, "-DWEFT_EXAMPLES=OFF", *FLAGS)
    run("cmake", "--build", source / "build")
    run("cmake", "--install", source / "build")
    shutil.rmtree(source)
    return (folder / "doomed-prefix").rename(folder / "moved")


@pytest.fixture
def pkg_config(prefix, monkeypatch):
    monkeypatch.setenv("PKG_CONFIG_PATH", str(next(prefix.rglob("pkgconfig"))))
    return lambda *words: shlex.split(run("pkg-config", *words, "weft"))


def test_it_names_no_folder_that_it_came_from(prefix):
    files = [path for path in prefix.rglob("*") if path.is_file()]
    assert {"libweft.a", "libweft.so", "libweft.so.0", "weft.h"} <= {path.name for path in files}
    assert [path for path in files if b"doomed-" in path.read_bytes()] == []


def test_the_command(prefix):
    assert run(prefix / "bin/weft", *COMMAND) == "14"


def test_c_by_pkg_config(pkg_config):
    run("cc", USER / "main.c", *pkg_config("--cflags", "--libs"), "-o", "shared")
    flags = pkg_config("--cflags", "--libs", "--static")
    flags[flags.index("-lweft")] = "-l:libweft.a"
    run("cc", USER / "main.c", *flags, "-o", "static")
    assert run("./shared") == run("./static") == "14"
    assert "libweft.so.0" in run("ldd", "shared")
    assert "libweft" not in run("ldd", "static")


@needs_fortran
def test_fortran_by_pkg_config(pkg_config):
    sources = pkg_config("--variable=fortran_sources")
    run("gfortran", *sources, USER / "main.f90", *pkg_config("--cflags", "--libs"))
    assert run("./a.out") == "14"


@pytest.mark.parametrize("language", ["C", "CXX", pytest.param("Fortran", marks=needs_fortran)])
def test_find_package(prefix, language):
    build_user(language, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert run("user/main") == "14"
    assert language == "Fortran" or run("user/main_static") == "14"


@pytest.mark.parametrize("compiler", ["cc -xc -std=c11", "c++ -xc++ -std=c++11"])
def test_each_header_stands_alone(prefix, compiler):
    """But for those that include another library's."""
    others = {"mpi.h", "sycl.h"}
    headers = [path for path in (prefix / "include/weft").glob("*.h") if path.name not in others]
    assert len(headers) >= 5
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"]
    run(*compiler.split(), *strict, f"-I{prefix}/include", *headers)


# ---- Within another project


@needs_fortran
def test_fetch_content(tmp_path):
    source = copy_source(tmp_path / "source")
    build_user("Fortran", f"-DSOURCE={source}", "-DCMAKE_BUILD_TYPE=Release", *FLAGS)
    assert run("user/main") == "14"
    flags = Path("user/CMakeFiles/main.dir/flags.make").read_text()
    assert "-Wall" not in flags
    assert "_GNU_SOURCE" not in flags
    assert not Path("user/compile_commands.json").exists()
    assert not any((source / "build" / name).exists() for name in ("examples", "bench", "weft"))
    run("cmake", "--install", "user", "--prefix", "installed")
    assert not Path("installed").exists()


# ---- pip

PROGRAM = """
import importlib.metadata, importlib.resources, weft
assert importlib.metadata.version("pyweft") == weft.__version__
assert all((importlib.resources.files(weft) / name).is_file() for name in ("py.typed", "_core.pyi"))
print(weft.jit(lambda x: weft.sum(x * x))([1, 2, 3], device="cpu:jit"))
"""


def check_pip_install(requirement, source):
    run(sys.executable, "-m", "venv", "--without-pip", "fresh")
    run(sys.executable, "-m", "pip", "--python", "fresh/bin/python", "install", requirement)
    shutil.rmtree(source)
    assert run("fresh/bin/python", "-c", PROGRAM) == run("fresh/bin/weft", *COMMAND) == "14"


def test_a_wheel(tmp_path):
    source = copy_source(tmp_path / "source")
    without_options = "--config-settings=cmake.define.WEFT_LIBZIP=OFF"
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", without_options, source)
    check_pip_install(*tmp_path.glob("pyweft-*.whl"), source)


def test_pip_install_from_git(tmp_path):
    source = copy_source(tmp_path / "source")
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "A copy"]):
        run(*git, *words)
    check_pip_install(f"git+{source.as_uri()}", source)
