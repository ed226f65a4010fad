"""`explain --dot` and `time` describe the steps that `explain --json` lists."""

import json
import shutil
import subprocess

import numpy as np
import pytest

PROGRAM = "é = materialize(x * s); y = é / sum(é)"


@pytest.fixture
def words(weft):
    np.save("x", np.ones((300, 500)))
    return [PROGRAM, "x=x.npy", "s=2.0"]


def test_time_gives_each_step_its_rates(weft, words):
    steps = json.loads(weft("explain", *words, "--json"))["steps"]
    timed = json.loads(weft("time", *words, "--json", "--repeat", 2))["steps"]
    assert len(steps) > 1
    for step, time in zip(steps, timed, strict=True):
        assert time["kind"] == step["kind"]
        for rate, amount in [("gb_s", "bytes"), ("gflop_s", "flops")]:
            expected = step[amount] / time["best_ms"] / 1e6
            assert time[rate] == pytest.approx(expected, rel=0.05, abs=1e-3)
    table = weft("time", *words, "--repeat", 2)
    assert table.count(" kernel ") == len(steps)
    assert "GFLOP/s in float64" in table


def test_graphviz_draws_each_step_between_its_buffers(weft, words):
    if not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    steps = json.loads(weft("explain", *words, "--json"))["steps"]
    source = weft("explain", *words, "--dot")
    drawing = json.loads(subprocess.check_output(["dot", "-Tjson0"], input=source, text=True))
    nodes = drawing["objects"]

    def name(number):
        return nodes[number]["label"].partition("\\n")[0]

    for number, step in enumerate(steps, 1):
        (box,) = (node["_gvid"] for node in nodes if node["name"] == f"step{number}")
        for access, near, far in [("read", "head", "tail"), ("write", "tail", "head")]:
            drawn = [name(edge[far]) for edge in drawing["edges"] if edge[near] == box]
            listed = [buffer["name"] for buffer in step["buffers"] if access in buffer["access"]]
            assert sorted(drawn) == sorted(listed)


def test_a_drawing_goes_with_no_other_form(weft):
    assert "--dot" in weft.fails("explain", "1", "--dot", "--json")
