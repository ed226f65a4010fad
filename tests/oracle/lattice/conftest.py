"""Running a program for its values alone."""

import pytest

from .cases import case
from .running import run


@pytest.fixture
def results(rig):
    if not rig.can_run:
        pytest.skip("--target compiles, and runs nothing")

    def compute(program, **inputs):
        outputs = run(rig.context, case("", program, inputs)).outputs
        return {name: output.values for name, output in outputs.items()}

    return compute
