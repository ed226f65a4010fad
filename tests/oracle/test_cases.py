"""Every row of the case table holds on the device."""

from functools import partial

import pytest

from .cases import CASES, REFUSALS
from .rig import Rig

# NumPy warns of some slices that hold only NaN, and the table has those on purpose.
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@pytest.mark.parametrize(
    "job", [pytest.param(partial(Rig.check, case=case), id=name) for name, case in CASES.items()]
)
def test_case(job, finish):
    finish(job)


@pytest.mark.parametrize("refusal", REFUSALS, ids=lambda refusal: refusal.name)
def test_refusal(refusal, rig):
    rig.check_refusal(refusal)
