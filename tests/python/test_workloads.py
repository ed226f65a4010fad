"""What makes each benchmark fast on a CPU, at its full size. Nothing here is run or timed."""

import math
import re

import numpy as np
import pytest
import weft

from bench.contestants.weft import FUNCTIONS
from bench.workloads import SIZES, suite

WORKLOADS = {workload.name: workload for workload in suite(SIZES["cpu"])}
# Kernels and bytes of temporaries, where those are not one and none.
STEPS = {
    "dot": (2, 4096),
    "colsum": (2, 2**19),
    "dense": (2, 2**22 + 2**16),
    "plaquette": (2, 4096),
}
# For each site, or each element of the first input, with a math function as one.
FLOPS = {
    "gelu": 9,
    "arc": 18,
    "softmax": 5,
    "layernorm": 7,
    "nearest": 192,
    "laplace": 7,
    "conv5": 50,
    "su3": 216,
    "plaquette": 2593,
    "dslash": 1344,
}
INNERMOST_LOOP = re.compile(r"^( *)for \(.*\n((?:(?!.*for \()\1 .*\n)*)\1}", re.MULTILINE)


def explain(workload):
    inputs = {
        name: weft.Lattice(x.shape[:-5:-1]).zeros(x.shape[:-4], x.dtype, device="cpu:jit")
        if x.dimensions
        else np.empty(x.shape, x.dtype)
        for name, x in workload.inputs.items()
    }
    if workload.function:
        header, symbol = workload.function
        inputs[symbol] = weft.PointFunction(symbol, file=FUNCTIONS / header)
    return weft.explain(workload.program, inputs, device="cpu:jit")


@pytest.mark.parametrize("name", [name for name in WORKLOADS if not WORKLOADS[name].repeats])
def test_the_shape_of_a_workload(name):
    explained, first = explain(WORKLOADS[name]), next(iter(WORKLOADS[name].inputs.values()))
    kernels, temporary_bytes = STEPS.get(name, (1, 0))
    assert explained.kernels <= kernels
    assert explained.temporary_bytes <= temporary_bytes
    if name in FLOPS:
        units = math.prod(first.shape[-first.dimensions :])
        assert round(explained.json["flops"] / units) <= FLOPS[name]

    source = explained.source
    loops = INNERMOST_LOOP.findall(source[source.index("kernel_tasks") :])
    inner = "".join(body for _, body in loops)
    assert re.search(r"f(32|64)x([2-9]|\d\d)", inner), "no packets"
    assert set(re.findall(r"(\w+)_f(?:32|64)x1\(", inner)) <= {"load", "store"}
    assert not re.search(r"gather|remainder|floor_divide| [/%] \(*[ik]\d", inner)
    assert ("prefetch" in source.lower()) == (name != "tiny")


@pytest.mark.parametrize("side", [28, 33])
def test_a_small_images_rows_are_not_unrolled_to_share_weights(side):
    program = "einsum('nhwcij,ijcd->nhwd', patches(u, 3, (1, 2), padding='same'), w)"
    u, w = np.ones((64, side, side, 4), np.float32), np.ones((3, 3, 4, 4), np.float32)
    source = weft.explain(program, u=u, w=w, device="cpu:jit").source
    assert 0 < source.count("fma_f32") < side * w.size // 2
