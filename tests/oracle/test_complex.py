"""Complex functions on their branch cuts, at the ends of the range, and at infinities and NaN.

The case table bounds a complex result by a disc. These tests hold each part on its own, with the
sign of its zeros, against the C library's extended precision.
"""

import numpy as np
import pytest

from .dtypes import COMPLEXES, magnitude, ulp, wider

FUNCTIONS = "sqrt exp log sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arccosh arctanh"
PART_ULPS = 8


def grid(dtype: np.dtype) -> np.ndarray:
    info = np.finfo(dtype)
    sizes = [0, info.smallest_subnormal, info.tiny, 1e-20, 1e-5, 0.3, 0.6, 0.8, 1 - info.eps, 1]
    sizes += [1 + info.eps, 1.5, 2, 15, 30, np.log(info.max) + 0.2, 1e4, 1e12, 1e25, info.max]
    parts = np.array([*sizes, np.inf], info.dtype)
    parts = np.array([*parts, *-parts, np.nan], info.dtype)
    z = np.empty((len(parts), len(parts)), dtype)
    z.real, z.imag = parts[:, None], parts
    return z


def is_right(got: np.ndarray, expected: np.ndarray, has_sign: np.ndarray) -> np.ndarray:
    got = np.where(has_sign, got, np.copysign(got, expected))
    is_near = np.abs(got - expected) <= PART_ULPS * ulp(magnitude(expected), expected.dtype)
    is_same = (got == expected) | is_near
    return np.where(
        np.isnan(expected), np.isnan(got), is_same & (np.signbit(got) == np.signbit(expected))
    )


@pytest.mark.parametrize("dtype", COMPLEXES)
@pytest.mark.parametrize("name", FUNCTIONS.split())
def test_each_part(name, dtype, rig):
    if not rig.can_run:
        pytest.skip("a target only compiles")
    z = grid(np.dtype(dtype))
    got = np.empty_like(z)
    with rig.context.plan(f"w = {name}(z)", {"z": z}, {"w": got}) as plan:
        plan.run({"z": z}, {"w": got})
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(z.astype(wider(z.dtype))).astype(dtype)
        # C leaves signs open where a NaN is given, or where a sine meets an infinity.
        has_sign = np.isfinite(z) | (name.startswith(("arc", "sqrt", "log")) & ~np.isnan(z))
        is_wrong = ~is_right(got.real, expected.real, has_sign)
        is_wrong |= ~is_right(got.imag, expected.imag, has_sign)
    assert not is_wrong.any(), list(
        zip(z[is_wrong], got[is_wrong], expected[is_wrong], strict=True)
    )[:8]
