"""The public names only ever grow, and the libraries export exactly those of the headers."""

import re
import shutil
from pathlib import Path

import pytest

from tests.interface.surface import PARTS, output_of, surface
from tests.places import BUILD

PROMISED = Path(__file__).with_name("promised.txt").read_text().splitlines()


@pytest.mark.parametrize("part", PARTS)
def test_the_list_is_whole_and_kept(part):
    if part == "c" and not shutil.which("clang"):
        pytest.skip("there is no clang to read the headers")
    if part == "python" and not any((BUILD / "python/weft").glob("_core*.so")):
        pytest.skip("the build has no Python package")
    promised, present = {line for line in PROMISED if line.startswith(f"{part} ")}, surface(part)
    assert sorted(promised - present) == [], "programs that use these would break"
    assert sorted(present - promised) == [], "these are new: add them to promised.txt"


def symbols(*words):
    listed = output_of("nm", "--defined-only", "--extern-only", "--just-symbols", *words)
    return {name for name in listed.split() if not name.startswith("__odr_asan")}


def test_the_shared_libraries_export_the_headers_functions_alone():
    functions = set(re.findall(r"^c function (\w+)", "\n".join(PROMISED), re.M))
    of_mpi = {name for name in functions if name.startswith("weft_mpi_")}
    assert symbols("--dynamic", BUILD / "libweft.so") == functions - of_mpi
    if (BUILD / "libweft_mpi.so").exists():
        for_the_command = {"weft_mpi_command_start", "weft_mpi_command_finish"}
        assert symbols("--dynamic", BUILD / "libweft_mpi.so") == of_mpi | for_the_command


def test_the_static_library_takes_no_name_outside_its_prefix():
    assert [name for name in symbols(BUILD / "libweft.a") if not name.startswith("weft_")] == []
