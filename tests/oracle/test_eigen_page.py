"""Each row of docs/eigen.md gives what it says, in Weft and, on request, in Eigen."""

import ast
import os
import re
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from .rig import Rig

PAGE = (Path(__file__).parents[2] / "docs/eigen.md").read_text()
CELL = r" `([^`]+)` \|"
INPUTS = {
    name: np.array(ast.literal_eval(value), np.float32)
    for name, value in re.findall(r"^\| `(\w+)` \| `(\[[^`]+)` \|$", PAGE, re.MULTILINE)
}
ROWS = [
    (eigen.replace(r"\|", "|"), weft.replace(r"\|", "|"), np.array(ast.literal_eval(result), float))
    for eigen, weft, result in re.findall(rf"^\|{CELL * 3}$", PAGE, re.MULTILINE)
]
EIGEN_PRELUDE = """
#include <cstdio>
#include <unsupported/Eigen/CXX11/Tensor>
using Eigen::Index, Eigen::IndexPair, Eigen::PADDING_VALID, Eigen::RowMajor, Eigen::Tensor;
using std::array;
namespace internal = Eigen::internal;
template <int rank, class Expression> void show(const Expression &expression) {
    using traits = internal::traits<Expression>;
    Tensor<std::remove_const_t<typename traits::Scalar>, rank, traits::Layout> result = expression;
    std::printf("(%d, (", int(traits::Layout) == RowMajor);
    for (int axis = 0; axis < rank; axis++)
        std::printf("%ld,", result.dimension(axis));
    std::printf("), [");
    for (Index at = 0; at < result.size(); at++)
        std::printf("%.17g,", double(result.data()[at]));
    std::puts("])");
}
"""


def check_row(rig: Rig, program: str, expected: np.ndarray) -> None:
    outputs = {"": np.full(expected.shape, np.nan)}
    with rig.context.plan(program, INPUTS, outputs) as plan:
        if not rig.can_run:
            plan.explain(INPUTS, outputs)
            return
        plan.run(INPUTS, outputs)
    np.testing.assert_array_equal(outputs[""], expected)


def test_no_row_escapes():
    tables = re.findall(r"Gives \|\n\|[-|]+\n((?:\|.*\n)+)", PAGE)
    assert sum(table.count("\n") for table in tables) == len(ROWS) > 0


@pytest.mark.parametrize(
    "job",
    [pytest.param(partial(check_row, program=row[1], expected=row[2]), id=row[1]) for row in ROWS],
)
def test_weft_form(job, finish):
    finish(job)


def eigen_block(code: str, rank: int) -> str:
    declarations = [
        f"Tensor<float, {array.ndim}, RowMajor> {name}({', '.join(map(str, array.shape))}); "
        f"{name}.setValues({str(array.tolist()).replace('[', '{').replace(']', '}')});"
        for name, array in INPUTS.items()
    ]
    statements, expression = re.fullmatch(r"(.*;(?= \w+$))?(.*)", code).groups("")
    return f"{{ {' '.join(declarations)} {statements} show<{rank}>({expression}); }}\n"


@pytest.mark.skipif(
    not os.environ.get("WEFT_TEST_EIGEN"),
    reason="compiling the Eigen forms is slow; set WEFT_TEST_EIGEN to Eigen's include folder",
)
def test_eigen_forms(tmp_path):
    blocks = "".join(eigen_block(code, expected.ndim) for code, _, expected in ROWS)
    source, program = tmp_path / "page.cpp", tmp_path / "page"
    source.write_text(f"{EIGEN_PRELUDE}int main() {{\n{blocks}}}\n")
    include = os.environ["WEFT_TEST_EIGEN"]
    subprocess.run(["c++", "-std=c++17", "-isystem", include, source, "-o", program], check=True)
    lines = subprocess.run([program], check=True, capture_output=True, text=True).stdout
    for (code, _, expected), line in zip(ROWS, lines.splitlines(), strict=True):
        is_row_major, shape, values = ast.literal_eval(line)
        found = np.reshape(np.array(values, float), shape, order="C" if is_row_major else "F")
        np.testing.assert_array_equal(found, expected, code, strict=True)
