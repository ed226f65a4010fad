"""Running point functions through the command, on the device in $WEFT_DEVICE."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

DEVICE = os.environ.get("WEFT_DEVICE") or "cpu"
ON_CPU = DEVICE.startswith("cpu")
ODD = 37  # points that fill no whole number of vectors
FORM = "(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out)"


class Session:
    def __init__(self, weft):
        self.weft = weft

    def bind(self, arrays):
        for name, array in arrays.items():
            np.save(f"{name}.npy", array)
        return [f"{name}={name}.npy" for name in arrays]

    def values(self, program, names, *words, device=DEVICE, **arrays):
        saved = [word for name in names for word in ("-o", f"{name}=out-{name}.npy")]
        self.weft("eval", program, *self.bind(arrays), *words, *saved, "--device", device)
        return [np.load(f"out-{name}.npy") for name in names]

    def value(self, expression, *words, **arrays):
        return self.values(f"y = {expression}", "y", *words, **arrays)[0]

    def outputs(self, function, arrays, *words, context="c", device=DEVICE):
        names = "uv"[: len(function.outputs)]
        bound = dict(zip("ab", arrays, strict=False), c=function.bytes(arrays[0].dtype))
        program = f"{', '.join(names)} = {function.call(context)}"
        return self.values(program, names, function.option, *words, device=device, **bound)

    def explain(self, program, *words, **arrays):
        words = [*self.bind(arrays), *words, "--device", DEVICE]
        return json.loads(self.weft("explain", program, *words, "--json", "--ir"))

    def compile_for_sm_90(self, *words):
        done = self.weft.run("explain", *words, "--target", "sm_90")
        if b"no NVRTC" in done.stderr:
            pytest.skip("NVRTC is not installed")
        assert done.returncode == 0, done.stderr.decode()

    def fails(self, expression, *words, status=2, **arrays):
        words = [*self.bind(arrays), *words, "--device", DEVICE]
        return self.weft.fails("eval", expression, *words, status=status)


def define(body, before="", name="f.h"):
    """A function whose body handles point i."""
    loop = f"for (CeedInt i = 0; i < Q; i++) {{ {body} }}"
    Path(name).write_text(
        f"#include <ceed.h>\n{before}\nCEED_QFUNCTION(g){FORM}\n{{ {loop} return 0; }}\n"
    )
    return f"--function={Path(name).stem}={name}:g"
