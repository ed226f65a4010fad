"""Times whole calls from Python on arrays of 16 elements, kernel included.

PYTHONPATH=build/python .venv/bin/python -m bench.python_calls
"""

import importlib
import importlib.util
import timeit
from typing import Any

import numpy as np
import weft

CALLS, ROUNDS = 2000, 25


@weft.jit
def norm(x: Any) -> Any:
    return weft.sum(x * x)


def main() -> None:
    x = np.ones(16, np.float32)
    names = {"np": np, "weft": weft, "norm": norm, "x": x, "y": x.copy(), "z": x.copy()}
    names |= {"result": weft.evaluate("x", x=x), "plan": weft.Plan("sum(x * x)", x=x)}
    statements = [
        "np.sum(x * x)",
        "weft.evaluate('sum(x * x)', x=x)",
        "weft.evaluate('a * x + y', a=2.0, x=x, y=y)",
        "weft.evaluate('a * x + y', a=2.0, x=x, y=y, out=z)",
        "weft.evaluate('sum(x * x)', x=result)",
        "plan(x=x)",
        "norm(x)",
    ]
    for name, library in (("tensor", "torch"), ("jax_array", "jax.numpy")):
        if importlib.util.find_spec(library.partition(".")[0]):
            names[name] = importlib.import_module(library).asarray(x)
            statements.append(f"weft.evaluate('sum(x * x)', x={name})")
    timers = [timeit.Timer(statement, globals=names) for statement in statements]
    rounds = [[timer.timeit(CALLS) for timer in timers] for _ in range(ROUNDS)]
    for statement, times in zip(statements, zip(*rounds, strict=True), strict=True):
        print(f"{min(times) / CALLS * 1e6:6.2f} µs  {statement}")


if __name__ == "__main__":
    main()
