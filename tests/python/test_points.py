"""Point functions."""

import ctypes

import numpy as np
import pytest
import weft
from numpy.testing import assert_array_equal

Q = np.arange(10.0).reshape(2, 5)
HEADER = """
#include <ceed.h>
#include "material.h"

CEED_QFUNCTION(weigh)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out)
{
    const Material *material = (const Material *)ctx;
    for (CeedInt i = 0; i < Q; i++)
        out[0][i] = material->density * (in[0][i] + SECOND * in[0][Q + i]);
    return material->code;
}
"""


class Material(ctypes.Structure):
    _fields_ = [("density", ctypes.c_double), ("code", ctypes.c_int)]


@pytest.fixture
def described(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/material.h").write_text(
        "typedef struct { double density; int code; } Material;"
    )
    (tmp_path / "weigh.h").write_text(HEADER)
    return {
        "file": tmp_path / "weigh.h",
        "includes": [tmp_path / "more"],
        "defines": {"SECOND": 10},
        "inputs": {"u": 2},
        "outputs": {"v": 1},
    }


def test_a_scalar_function_takes_any_name_and_is_fused():
    plus, minus = (
        weft.PointFunction("f", text=f"double f(double a, double b) {{ return a {sign} b; }}")
        for sign in "+-"
    )
    assert_array_equal(weft.evaluate("f(2 * q, q)", f=plus, q=Q), 3 * Q)
    assert_array_equal(weft.evaluate("f(2 * q, q)", f=minus, q=Q), Q)
    assert_array_equal(plus(Q, Q), 2 * Q)
    total = weft.jit(lambda q: weft.sum(plus(minus(2 * q, q), q)))
    assert (total(Q).item(), total.explain(Q).kernels) == (90, 1)


def test_a_header_and_its_context(described):
    weigh = weft.PointFunction("weigh", **described)
    for context in (Material(2, 0), bytes(Material(2, 0))):
        result = weft.evaluate("f(q, context=c)", f=weigh, q=Q, c=context)
        assert_array_equal(result, [2 * (Q[0] + 10 * Q[1])])
    with pytest.raises(weft.FunctionError) as caught:
        weft.evaluate("f(q, context=c)", f=weigh, q=Q, c=Material(2, 7))
    assert caught.value.code == 7


def test_a_constant_context_and_a_type(described):
    weigh = weft.PointFunction("weigh", **described, constant_context=Material(3, 0), dtype="f4")
    assert_array_equal(np.asarray(weigh(Q)), np.float32([3 * (Q[0] + 10 * Q[1])]), strict=True)


def test_a_pointer():
    fields = ctypes.POINTER(ctypes.POINTER(ctypes.c_double))

    @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, fields, fields)
    def difference(context, count, inputs, outputs):
        for point in range(count):
            outputs[0][point] = inputs[0][count + point] - inputs[0][point]
        return 0

    function = weft.PointFunction(pointer=difference, inputs={"u": 2}, outputs={"v": 1})
    assert weft.evaluate("f(q)", f=function, q=Q, device="cpu").tolist() == [[5] * 5]


def test_mistakes_are_named(described):
    with pytest.raises(weft.InputError, match="weight"):
        weft.PointFunction("weight", **described)(Q)
    with pytest.raises(FileNotFoundError):
        weft.PointFunction("f", file="absent.h")
    with pytest.raises(TypeError, match="exactly one"):
        weft.PointFunction("f")


def test_an_edited_file_is_read_again(tmp_path):
    header = tmp_path / "f.h"
    header.touch()
    function = weft.PointFunction("f", file=header)
    for step in (1, 100):
        header.write_text(f"double f(double a) {{ return a + {step}; }}")
        assert_array_equal(function(Q), Q + step)
