"""What every Python test shares."""

import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def children_start_clean():
    """`make sanitize` sets these for Python alone: compilers need no sanitizer, and the `weft`
    command, which links its own, must report its leaks."""
    with pytest.MonkeyPatch.context() as patch:
        if "libasan" in os.environ.get("LD_PRELOAD", ""):
            patch.delenv("LD_PRELOAD")
            patch.delenv("ASAN_OPTIONS", raising=False)
        yield
