"""Fixtures that run the `weft` command in an empty folder."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests.places import BUILD

DATA = Path(os.environ["WEFT_TEST_DATA"]).resolve() if os.environ.get("WEFT_TEST_DATA") else None


class Command:
    """Calling it runs the command, expects success and returns what it printed."""

    path = BUILD / "weft"

    def run(self, *words, **options):
        options.setdefault("stdout", subprocess.PIPE)
        return subprocess.run([self.path, *map(str, words)], stderr=subprocess.PIPE, **options)

    def __call__(self, *words, **options):
        done = self.run(*words, **options)
        assert (done.returncode, done.stderr.decode()) == (0, "")
        return done.stdout.decode()

    def fails(self, *words, status=2, **options):
        """Returns the message."""
        done = self.run(*words, **options)
        assert done.returncode == status, done.stderr.decode()
        assert not done.stdout
        return done.stderr.decode()

    def load(self, value, *words):
        """Returns the array that NAME=VALUE binds."""
        self("eval", "x", f"x={value}", "-o", "loaded.npy", *words)
        return np.load("loaded.npy")

    def assert_loads(self, value, expected):
        """The type, the shape and every bit must agree."""
        got, native = self.load(value), expected.astype(expected.dtype.newbyteorder("="))
        assert (got.dtype.itemsize, got.shape) == (native.dtype.itemsize, native.shape), value
        assert got.dtype == native.dtype or native.dtype.kind == got.dtype.kind == "V", value
        assert got.tobytes() == native.tobytes(), value


@pytest.fixture
def weft(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WEFT_DEVICE", raising=False)
    if "WEFT_CACHE_DIR" not in os.environ:
        monkeypatch.setenv("WEFT_CACHE_DIR", str(BUILD / "kernel-cache"))
    return Command()


@pytest.fixture
def libzip(weft):
    np.savez("probe.npz", x=1)
    lacking = b"need libzip" in weft.run("info", "probe.npz").stderr
    Path("probe.npz").unlink()
    if lacking:
        pytest.skip("this build has no libzip")


@pytest.fixture
def data():
    if DATA is None:
        pytest.skip("WEFT_TEST_DATA does not name the folder of other programs' files")
    return DATA


@pytest.fixture(
    params=[
        "bool",
        "int8",
        "int16",
        "int32",
        "int64",
        "uint8",
        "uint16",
        "uint32",
        "uint64",
        "float16",
        "bfloat16",
        "float32",
        "float64",
        "complex64",
        "complex128",
    ]
)
def dtype(request):
    if request.param == "bfloat16":
        return np.dtype(pytest.importorskip("ml_dtypes").bfloat16)
    return np.dtype(request.param)
