"""Starting programs on several ranks, in an empty folder."""

import os
import subprocess

import pytest

from tests.places import BUILD, ROOT

WEFT = BUILD / "weft"
# A hang must fail its test. This is no limit on speed.
PATIENCE_SECONDS = 900


class Launcher:
    """Calling it runs a program on some ranks, expects success and returns what it printed."""

    def run(self, ranks, *words, **environment):
        """With no ranks, the program runs with no launcher."""
        launcher = [ROOT / "scripts/mpirun.sh", "--quiet", "-np", ranks] if ranks else []
        # Open MPI does not free all that it allocates.
        environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"} | environment
        return subprocess.run(
            list(map(str, [*launcher, *words])),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
            timeout=PATIENCE_SECONDS,
        )

    def __call__(self, ranks, *words, **environment):
        done = self.run(ranks, *words, **environment)
        assert (done.returncode, done.stderr.decode()) == (0, "")
        return done.stdout

    def fails(self, ranks, *words, status=2, **environment):
        """Returns the message, which only one rank may print."""
        done = self.run(ranks, *words, **environment)
        message = done.stderr.decode()
        assert (done.returncode, done.stdout, message.count("weft: ")) == (status, b"", 1), message
        return message


@pytest.fixture
def launch(tmp_path, monkeypatch):
    if not (BUILD / "libweft_mpi.so").exists():
        pytest.skip("this build has no MPI component")
    monkeypatch.chdir(tmp_path)
    if "WEFT_CACHE_DIR" not in os.environ:
        monkeypatch.setenv("WEFT_CACHE_DIR", str(BUILD / "kernel-cache"))
    return Launcher()
