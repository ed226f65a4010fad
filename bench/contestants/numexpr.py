"""numexpr as a peer, on the element-wise workloads."""

import ast

import numexpr
import numpy as np

from bench.contestants import Entry, Refused, Run, Trial
from bench.programs import Array

ELEMENT_WISE = ("copy", "triad", "gelu", "arc", "transpose", "tiny")


class Operands(ast.NodeTransformer):
    """Names each transpose, and each real constant, which numexpr would take for a float64."""

    def __init__(self, values: dict[str, Array], dtype: str) -> None:
        self.values, self.dtype = values, dtype

    def name(self, value: Array) -> ast.Name:
        name = f"operand{len(self.values)}"
        self.values[name] = value
        return ast.Name(name)

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return self.name(np.array(node.value, self.dtype)) if type(node.value) is float else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        return self.name(getattr(self.values[ast.unparse(node.value)], node.attr))


def compiled(trial: Trial) -> Run:
    """Each statement is compiled once, and writes into memory that is already there."""
    values, steps = dict(trial.inputs), []
    for statement in ast.parse(trial.workload.program).body:
        assert isinstance(statement, ast.Assign | ast.Expr)
        text = ast.unparse(Operands(values, trial.workload.dtype).visit(statement.value))
        names, _ = numexpr.necompiler.getExprNames(text, {})
        signature = [(name, numexpr.necompiler.getType(values[name])) for name in names]
        output = trial.new_output()
        steps.append((numexpr.NumExpr(text, signature), [values[name] for name in names], output))
        if isinstance(statement, ast.Assign):
            values[ast.unparse(statement.targets[0])] = output

    def run(times: int) -> Array:
        for _ in range(times):
            for function, arguments, result in steps:
                function(*arguments, out=result, ex_uses_vml=numexpr.use_vml)
        return output

    return run


class Numexpr:
    def __init__(self, threads: int) -> None:
        numexpr.set_num_threads(threads)
        self.description = f"numexpr {numexpr.__version__}"

    def enter(self, trial: Trial) -> Entry:
        if trial.workload.name not in ELEMENT_WISE:
            raise Refused("not element-wise")
        return Entry([compiled(trial)])
