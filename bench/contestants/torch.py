"""PyTorch as a peer, eager or under `torch.compile`."""

import functools

import torch

from bench.contestants import Entry, Trial, forms, repeated
from bench.programs import Array, as_function, scope_of

SCOPE = scope_of(torch) | {
    "F": torch.nn.functional,
    "max": torch.amax,
    "maximum": torch.clamp_min,
    "var": functools.partial(torch.var, correction=0),
}

IDIOMS = {
    "triad": "add(y, x, alpha=2.5)",
    "gelu": "F.gelu(x, approximate='tanh')",
    "dot": "x @ y",
    "softmax": "softmax(x, 1)",
    "layernorm": "F.layer_norm(x, x.shape[1:], gain, bias, 1e-5)",
    "conv5": "F.conv2d(x[None, None], k[None, None])[0, 0]",
    "pool": "F.max_pool2d(x.permute(0, 3, 1, 2), 3, 2).permute(0, 2, 3, 1)",
    "dense": "relu(addmm(c, a, b))",
}


def vector_instructions() -> str:
    """What torch.compile will use. When its probe fails it writes scalar code, without a word."""
    from torch._inductor.cpu_vec_isa import pick_vec_isa

    chosen = pick_vec_isa()
    if not chosen:
        raise RuntimeError("torch.compile found no vector instructions: check that g++ works")
    return str(chosen)


class Torch:
    def __init__(self, device: str, compiled: bool) -> None:
        torch.backends.cuda.matmul.allow_tf32 = False
        torch.backends.cudnn.allow_tf32 = False
        self.on_gpu, self.compiled = device == "cuda", compiled
        self.description = f"{'torch.compile' if compiled else 'PyTorch'} {torch.__version__}"
        if compiled and not self.on_gpu:
            self.description += f" with {vector_instructions()}"

    def wait(self, _: Array) -> None:
        if self.on_gpu:
            torch.cuda.synchronize()

    def enter(self, trial: Trial) -> Entry:
        arguments = [torch.as_tensor(array) for array in trial.inputs.values()]
        functions = [as_function(f, trial.inputs, SCOPE) for f in forms(trial.workload, IDIOMS)]
        if self.compiled:
            functions = [torch.compile(f, fullgraph=True, dynamic=False) for f in functions]
        return Entry([repeated(function, arguments, self.wait) for function in functions])
