"""The oracle's options, and the threads that run its jobs ahead of pytest's reports."""

import os
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from .rig import Rig

Job = Callable[[Rig], None]


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("oracle").addoption
    add("--device", default="cpu:jit", help="the device to test (default: cpu:jit)")
    add("--target", help="only compile each case, for a GPU such as sm_90")
    add("--against-cpu", action="store_true", help="require the CPU's bits of element-wise results")
    add("--seeds", type=int, default=100, help="how many random programs (default: 100)")
    add("--first-seed", type=int, default=0, help="the first random program (default: 0)")
    add("--jobs", type=int, help="threads (default: one a core, or 1 under pytest-xdist)")
    add("--sample", type=int, default=1, metavar="N", help="run a fixed one in N of the tests")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """A test's name alone decides whether it is in a sample, so new tests displace no others."""
    share = config.getoption("sample", 1)
    if share < 1:
        raise pytest.UsageError(f"--sample takes 1 or more, not {share}")
    dropped = {
        item
        for item in items
        if item.path.is_relative_to(Path(__file__).parent)
        and zlib.crc32(item.name.encode()) % share
    }
    config.hook.pytest_deselected(items=list(dropped))
    items[:] = [item for item in items if item not in dropped]


@pytest.fixture(scope="session")
def rig(pytestconfig: pytest.Config) -> Iterator[Rig]:
    option = pytestconfig.getoption
    opened = Rig(option("device"), option("target"), option("against_cpu"))
    yield opened
    opened.close()


@pytest.fixture(scope="session")
def finish(request: pytest.FixtureRequest, rig: Rig) -> Iterator[Callable[[Job], None]]:
    """Runs a test's `job` parameter. With several threads it has been started already."""
    is_worker = hasattr(request.config, "workerinput")
    threads = request.config.getoption("jobs") or (1 if is_worker else len(os.sched_getaffinity(0)))
    if threads == 1:
        yield lambda job: job(rig)
        return
    parameters = [
        item.callspec.params for item in request.session.items if hasattr(item, "callspec")
    ]
    pool = ThreadPoolExecutor(threads)
    started = {each["job"]: pool.submit(each["job"], rig) for each in parameters if "job" in each}
    yield lambda job: started.pop(job).result()
    pool.shutdown(cancel_futures=True)
