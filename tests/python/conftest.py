"""Puts the built package on the path, or skips these tests if the build has none."""

import sys

import pytest

from tests.places import BUILD

sys.path.insert(0, str(BUILD / "python"))


class Unbuilt(pytest.File):
    def collect(self):
        pytest.skip("the build has no Python package: configure it with -DWEFT_PYTHON=ON")


def pytest_pycollect_makemodule(module_path, parent):
    is_built = any((BUILD / "python/weft").glob("_core*.so"))
    return None if is_built else Unbuilt.from_parent(parent, path=module_path)


@pytest.fixture(scope="session")
def cuda():
    import weft

    try:
        return weft.Device("cuda")
    except weft.DeviceError as error:
        pytest.skip(str(error))
