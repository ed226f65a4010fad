"""The Python package: evaluation, plans, compiled functions, fields and errors."""

import numpy as np
import weft

x = np.array([[1, 2, 3], [4, 5, 6]], np.float32)
total = weft.evaluate("sum(a * x, axis=0)", x=x, a=2, device="cpu")
assert (total.shape, total.dtype, total.tolist()) == ((3,), np.float32, [10, 14, 18])
assert np.from_dlpack(total)[1] == 14

results = weft.evaluate("x = x[::-1]; top = max(x)", x=x, out={"x": x, "top": None})
assert (x[0, 0], float(results["top"])) == (4, 6)

plan = weft.Plan("cumsum(x, 1)", x=x, device=weft.Device("cpu", threads=1))
assert plan(x=2 * x)[1, 2] == 12
assert plan.outputs[0].shape == (2, 3)
assert weft.explain("x + 1", x=x, device="cpu:jit").kernels == 1


@weft.jit
def laplacian(f):
    return sum(weft.shift(f, mu) + weft.shift(f, mu, -1) - 2 * f for mu in range(2))


source = weft.Lattice((4, 4)).zeros()
source.write_site((1, 2), 1.0)
weft.save_field("spread.npy", laplacian(source))
spread = weft.load_field("spread.npy", dims=2)
assert (spread.read_site((1, 2)), np.asarray(spread)[2, 0], np.asarray(spread).sum()) == (-4, 1, 0)

cube = weft.PointFunction("cube", text="double cube(double v) { return v * v * v; }")
assert weft.evaluate("sum(f(v))", f=cube, v=[1.0, 2.0]).item() == 9

try:
    weft.evaluate("x + x.T", x=x)
except weft.InputError as error:
    assert isinstance(error, ValueError) and isinstance(error, weft.Error)
else:
    raise AssertionError("the shapes do not broadcast")
