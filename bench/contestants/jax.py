"""JAX as a peer, under `jit`."""

import jax
import jax.numpy as jnp

from bench.contestants import Entry, Trial, forms, repeated
from bench.programs import as_function, scope_of

SCOPE = scope_of(jnp) | {"lax": jax.lax, "nn": jax.nn}

IDIOMS = {
    "gelu": "nn.gelu(x, approximate=True)",
    "dot": "x @ y",
    "softmax": "nn.softmax(x, axis=1)",
    "layernorm": "nn.standardize(x, axis=1, epsilon=1e-5) * gain + bias",
    "conv5": "lax.conv(x[None, None], k[None, None], (1, 1), 'VALID')[0, 0]",
    "pool": "lax.reduce_window(x, -inf, lax.max, (1, 3, 3, 1), (1, 2, 2, 1), 'VALID')",
}


class Jax:
    def __init__(self, device: str) -> None:
        jax.config.update("jax_platforms", device)
        jax.config.update("jax_default_matmul_precision", "highest")  # no TF32
        self.description = f"JAX {jax.__version__} on {jax.devices()[0].device_kind}"

    def enter(self, trial: Trial) -> Entry:
        # 64-bit mode also widens indices, so it is on only where the data needs it.
        jax.config.update("jax_enable_x64", trial.workload.precision == "float64")
        arguments = [jnp.from_dlpack(array) for array in trial.inputs.values()]
        functions = [as_function(f, trial.inputs, SCOPE) for f in forms(trial.workload, IDIOMS)]
        return Entry([repeated(jax.jit(f), arguments, jax.block_until_ready) for f in functions])
