"""Finding the SYCL plug-in, doing without it, and devices of other kinds than the one here."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.places import BUILD, ROOT

PLUGIN = BUILD / "libweft-sycl.so"
DISGUISED = BUILD / "tests/sycl/libdisguised_sycl.so"
PATHS = ["sycl", "sycl:native"]

needs_plugin = pytest.mark.skipif(not DISGUISED.exists(), reason="`make sycl` has not been run")


def run(*words, **settings):
    environment = {**os.environ, **{name: str(value) for name, value in settings.items()}}
    return subprocess.run(words, env=environment, cwd=ROOT, capture_output=True, text=True)


def output_of(*words, **settings):
    done = run(*words, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_runs(device, weft=BUILD / "weft", **settings):
    words = ("eval", "sum(arange(1000) ** 2)", "--device", device)
    assert output_of(weft, *words, **settings) == "332833500\n"


def refusal_of(device, weft=BUILD / "weft", program="arange(3)", **settings):
    done = run(weft, "eval", program, "--device", device, **settings)
    assert done.returncode > 0 and not done.stdout
    return done.stderr


def disguised(words):
    return {"WEFT_SYCL_PLUGIN": DISGUISED, "DISGUISE": words}


@pytest.fixture
def lone_command(tmp_path):
    return shutil.copy(BUILD / "weft", tmp_path)


@pytest.mark.parametrize("name", ["sycl:", "sycl:fast", "sycl:native:", "sycl:native:x", "sycl:-1"])
def test_a_misspelt_device_is_refused(name):
    assert "sycl[:N] and sycl:native[:N]" in refusal_of(name)


def test_a_missing_plugin_says_what_to_do(lone_command):
    assert "no SYCL plug-in" in refusal_of("sycl", lone_command)
    assert "`make sycl`" in refusal_of("sycl:native", lone_command)
    assert "sycl     unavailable: no SYCL plug-in" in output_of(lone_command, "devices")


def test_a_broken_plugin_affects_only_sycl(lone_command, tmp_path):
    (tmp_path / PLUGIN.name).write_text("not a library\n" * 100)
    assert f"cannot load the SYCL plug-in ({tmp_path}" in refusal_of("sycl", lone_command)
    assert "sycl     unavailable: cannot load" in output_of(lone_command, "devices")
    assert_runs("cpu", lone_command)


def test_another_library_is_not_taken_for_the_plugin():
    assert "is not Weft's SYCL plug-in" in refusal_of("sycl", WEFT_SYCL_PLUGIN="libm.so.6")


@needs_plugin
def test_a_plugin_cut_short_affects_only_sycl(lone_command, tmp_path):
    (tmp_path / PLUGIN.name).write_bytes(PLUGIN.read_bytes()[:100_000])
    assert "cut short" in refusal_of("sycl", lone_command)
    assert "sycl     unavailable" in output_of(lone_command, "devices")


@needs_plugin
def test_a_plugin_of_another_version_is_refused():
    assert "has the interface 0.0.0/0" in refusal_of("sycl", **disguised("stale"))


@needs_plugin
def test_devices_are_listed_and_numbered():
    listing = output_of(BUILD / "weft", "devices").partition("sycl:0 ")[2]
    assert "compute units" in listing and "runs generated kernels" in listing
    assert_runs("sycl:0")
    assert_runs("sycl:native:0")
    assert "there is no sycl:99" in refusal_of("sycl:native:99")
    assert "no SYCL device" in refusal_of("sycl", ONEAPI_DEVICE_SELECTOR="!*:*")


@needs_plugin
def test_an_installed_tree_can_move(tmp_path):
    output_of("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    moved = (tmp_path / "first").rename(tmp_path / "second")
    for device in PATHS:
        assert_runs(device, moved / "bin/weft")


BOTH_IN_ONE_PROCESS = """
import sys, numpy
from tests.oracle.binding import Context
for device in sys.argv[1:]:
    y = {"y": numpy.zeros(4, "int64")}
    with Context(device).plan("y = arange(4) * 3", {}, y) as plan:
        plan.run({}, y)
    print(y["y"], "libpocl" in open("/proc/self/maps").read())
"""


@needs_plugin
def test_sycl_and_pocl_keep_their_own_devices_in_either_order():
    if "Portable Computing Language" not in output_of(BUILD / "weft", "devices"):
        pytest.skip("PoCL is missing")
    script = (sys.executable, "-c", BOTH_IN_ONE_PROCESS)
    assert output_of(*script, "sycl", "opencl") == "[0 3 6 9] False\n[0 3 6 9] True\n"
    assert output_of(*script, "opencl", "sycl") == "[0 3 6 9] True\n[0 3 6 9] True\n"


ACROSS_A_FORK = """
import os, numpy
from tests.oracle.binding import Context, WeftError
y = {"y": numpy.zeros(4, "int64")}
with Context("sycl:native").plan("y = arange(4) * 3", {}, y) as plan:
    if os.fork() == 0:
        try:
            plan.run({}, y)
        except WeftError as error:
            print(error, flush=True)
        os._exit(0)
    os.wait()
    plan.run({}, y)
print(y["y"])
"""


@needs_plugin
def test_a_forked_child_is_refused_and_its_parent_goes_on():
    child, parent = output_of(sys.executable, "-c", ACROSS_A_FORK).splitlines()
    assert "do not survive a fork" in child
    assert parent == "[0 3 6 9]"


@needs_plugin
@pytest.mark.parametrize("device", PATHS)
def test_python_finds_the_plugin(device):
    if not any((BUILD / "python/weft").glob("_core*.so")):
        pytest.skip("the build has no Python package")
    script = f"import numpy, weft; print(weft.evaluate('sum(arange(9))', device='{device}').item())"
    assert output_of(sys.executable, "-c", script, PYTHONPATH=BUILD / "python") == "36\n"


@needs_plugin
def test_native_needs_no_compiler_and_caches_nothing(tmp_path):
    assert_runs("sycl:native", WEFT_CACHE_DIR=tmp_path, PATH="")
    assert not any(tmp_path.iterdir())
    assert_runs("sycl", WEFT_CACHE_DIR=tmp_path, PATH="")
    assert any(tmp_path.iterdir())


@needs_plugin
def test_a_device_without_opencl_falls_to_native():
    words = (BUILD / "weft", "explain", "arange(9) * 2", "--device", "sycl", "--json")
    assert json.loads(output_of(*words))["device"] == "sycl:0"
    assert json.loads(output_of(*words, **disguised("gpu")))["device"] == "sycl:native:0"
    assert "takes no generated kernels" in output_of(BUILD / "weft", "devices", **disguised("gpu"))


@needs_plugin
def test_machines_of_many_work_items_agree_with_the_oracle():
    words = ("tests/oracle/test_cases.py", "--device", "sycl:native", "--sample", "29")
    assert " passed" in output_of(sys.executable, "-m", "pytest", *words, **disguised("gpu"))


@needs_plugin
def test_a_device_without_doubles_refuses_them_by_name():
    settings = disguised("gpu single")
    words = ("eval", "sum(arange(4, dtype=float32) * a)", "a=1.5", "--device", "sycl")
    assert output_of(BUILD / "weft", *words, **settings) == "9.0\n"
    assert "float64" in refusal_of("sycl", program="sqrt(arange(99.0))", **settings)
