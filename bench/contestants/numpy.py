"""NumPy as a peer."""

import numpy as np

from bench.contestants import Entry, Trial, forms, repeated
from bench.programs import as_function, scope_of

SCOPE = scope_of(np)

IDIOMS = {
    "dot": "x @ y",
    "colsum": "einsum('ij,ij->j', x, x)",
    "pool": "reduce(maximum, windows(x, (3, 3), (1, 2), 2))",
}


class NumPy:
    description = f"NumPy {np.__version__}"

    def enter(self, trial: Trial) -> Entry:
        arguments = list(trial.inputs.values())
        functions = [as_function(f, trial.inputs, SCOPE) for f in forms(trial.workload, IDIOMS)]
        return Entry([repeated(function, arguments, lambda _: None) for function in functions])
