"""The command line: options, programs, values and exit statuses."""

import json
import re
from ast import literal_eval
from pathlib import Path

import numpy as np
import pytest


@pytest.mark.parametrize(
    "words",
    [
        ["eval", "-x", "x=[1, 2]"],
        ["--threads", "2", "eval", "-x", "--no-vectorize", "x=[1, 2]", "--device=cpu"],
        ["eval", "--threads", "1", "--threads=3", "-f + 0", "f=[1, 2]"],
        ["eval", "--x * -1", "x=[1, 2]"],
        ["eval", "--", "-o", "o=[1, 2]"],
        ["eval", "y=-é", "é=[1, 2]"],
    ],
)
def test_options_stand_anywhere_and_programs_may_start_with_a_minus(weft, words):
    assert weft(*words) == "[-1 -2]\n"


@pytest.mark.parametrize(
    "text",
    [
        *["3", "-9223372036854775808", "18446744073709551615", "1_000", "0xfe", "+2.5", "-.5e-3"],
        *["5.", "-0.0", "True", "False", "2j", "1-2.5e+1j", "(1 + 2j)", "[]", "[[], []]"],
        *["[True, False]", "[1, True,]", " [[1, 2.5], [3, 4]] ", "[1, 2j]", "[9007199254740993]"],
        *["[9223372036854775808]", "[1, 9223372036854775808]"],
    ],
)
def test_literals_mean_what_they_do_in_python(weft, text):
    weft.assert_loads(text, np.array(literal_eval(text.strip())))


def test_infinity_and_nan(weft):
    assert weft("eval", "x, s", "x=[inf, -inf, nan]", "s=-inf") == "[ inf -inf  nan]\n-inf\n"


def test_a_number_is_a_weak_scalar(weft):
    np.save("x", np.float32([1, 2]))
    weft("eval", "x * s", "x=x.npy", "s=0.1", "-o", "y.npy")
    np.testing.assert_array_equal(np.load("y.npy"), np.float32([1, 2]) * 0.1, strict=True)
    assert weft("eval", "arange(n)", "n=3") == "[0 1 2]\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "name a command"),
        (["evaluate", "1"], "'evaluate' is not a command"),
        (["eval"], "give a program"),
        (["eval", "1", "--thread", "2"], "no option --thread"),
        (["eval", "1", "-t"], "no option -t"),
        (["eval", "1", "--threads"], "--threads needs a value"),
        (["eval", "1", "--threads", "0"], "whole number"),
        (["time", "1", "--repeat", "2.5"], "whole number"),
        (["time", "1", "--json=no"], "takes no value"),
        (["eval", "1", "--source"], "--source does not apply to 'weft eval'"),
        (["eval", "1", "--device", "abacus"], "abacus"),
        (["eval", "x", "+", "1"], "expected NAME=VALUE"),
        (["eval", "s", "s=2,5"], "s=2,5: a number has no comma"),
        (["eval", "s", "s=", "2"], "the value is missing"),
        (["eval", "s", "s=true"], "write True or False"),
        (["eval", "s", "s=1", "s=2"], "'s' is given a value twice"),
        (["eval", "s", "s=1.2.3"], "not a number or a list"),
        (["eval", "s", "s=18446744073709551616"], "fit in 64 bits"),
        (["eval", "x", "x=gone.npy"], "no such file as 'gone.npy'"),
        (["eval", "x", "x=gone.npz:a"], "no such file as 'gone.npz'"),
        (["eval", "x", "x=."], "a folder"),
        (["eval", "x", "x=[1,", "2]"], "not closed"),
        (["eval", "x", "x=[1 2]"], "expected ',' or ']', at '2]'"),
        (["eval", "x", "x=[1]]"], "nothing after the list"),
        (["eval", "x", "x=[[1], [2, 3]]"], "ragged"),
        (["eval", "x", "x=[1, [2]]"], "mixes numbers and lists"),
        (["eval", "x", "x=[1, a]"], "expected a number"),
        (["eval", "x", "x=" + "[" * 1000], "limit on rank"),
        (["eval", "-f", "gone.py"], "gone.py: cannot open it"),
        (["eval", "-f", "."], "cannot read it"),
        (["eval", "x + y", "x=[1, 2]", "y=[1, 2, 3]"], "(3,)"),
        (["eval", "1 +* 2"], "^"),
        (["devices", "all"], "takes no arguments"),
        (["info"], "name a file"),
        (["info", "gone.npy"], "gone.npy: cannot open it"),
        (["cache", "wipe"], "'wipe'"),
    ],
)
def test_wrong_input_gives_status_2_and_the_cause(weft, words, cause):
    assert cause in weft.fails(*words)


def test_a_full_standard_output_gives_status_1(weft):
    with Path("/dev/full").open("wb") as full:
        assert "No space left" in weft.fails("eval", "1", stdout=full, status=1)


PROGRAM = "def twice(v):\n    return v * 2  # ×2\n\ntwice(x)\n"


@pytest.mark.parametrize(
    "text",
    [
        PROGRAM,
        "\ufeff" + PROGRAM.replace("\n", "\r\n"),
        PROGRAM.replace("    ", "\t").rstrip(),
    ],
)
def test_program_files_as_people_save_them(weft, text):
    Path("my program.py").write_bytes(text.encode())
    assert weft("eval", "x=[1, 2]", "-f", "my program.py") == "[2 4]\n"
    assert weft("eval", "x=[1, 2]", "-f", "-", input=text.encode()) == "[2 4]\n"


def test_program_files_run_one_after_another(weft):
    Path("a.py").write_text("y = x * 2")
    Path("b.py").write_text("y + 1", encoding="utf-8-sig")
    assert weft("eval", "-f", "a.py", "-f", "b.py", "x=[1, 2]") == "[3 5]\n"


def test_utf16_is_refused_and_not_cut_at_its_first_zero(weft):
    Path("p.py").write_text("1 + 2", encoding="utf-16-le")
    assert "UTF-16" in weft.fails("eval", "-f", "p.py")


def test_help_and_the_reference_list_the_same_options(weft):
    page = (Path(__file__).parents[2] / "docs/command.md").read_text()
    option = re.compile(r"--[a-z][a-z-]+")
    assert set(option.findall(weft("eval", "--help"))) == set(option.findall(page))


def test_version_and_devices(weft):
    assert re.fullmatch(r"weft \d+\.\d+\.\d+\n", weft("--version"))
    assert "cpu" in weft("devices")


def test_cache_clear_removes_compiled_kernels(weft, monkeypatch, tmp_path):
    def files():
        return [path for path in (tmp_path / "kernels").rglob("*") if path.is_file()]

    monkeypatch.setenv("WEFT_CACHE_DIR", str(tmp_path / "kernels"))
    weft("eval", "x * x", "x=[1, 2]", "--device", "cpu:jit")
    assert str(tmp_path / "kernels") in weft("cache")
    assert files()
    weft("cache", "clear")
    assert not files()


def test_explain(weft):
    words = ["explain", "exp(speed) + 1", "speed=[1.0, 2.0]"]
    plan = json.loads(weft(*words, "--json", "--source", "--ir"))
    assert (plan["kernels"], plan["temporary_bytes"]) == (1, 0)
    assert [step["kind"] for step in plan["steps"]] == ["kernel"]
    plain = weft(*words)
    assert "speed" in plain
    assert len(weft(*words, "--source")) > len(plain) < len(weft(*words, "--ir"))


def test_explain_plans_for_the_named_outputs_and_saves_nothing(weft):
    assert "height" in weft("explain", "height = x + 1; x * 2", "x=[1, 2]", "-o", "height=h.npy")
    assert not Path("h.npy").exists()


def test_time_reports_its_runs_and_can_save(weft):
    np.save("x", np.asfortranarray(np.arange(6.0).reshape(2, 3)))
    words = ["time", "x * s", "x=x.npy", "s=2", "--repeat", "3"]
    times = json.loads(weft(*words, "--json", "-o", "y.npy"))
    limits = {"limit_gb_s", "limit_gflop_s"}
    assert set(times) == {"first_ms", "best_ms", "median_ms", "runs", "steps", *limits}
    assert all(times[limit] > 0 for limit in limits)
    assert times["runs"] == 3
    assert 0 <= times["best_ms"] <= times["median_ms"]
    np.testing.assert_array_equal(np.load("y.npy"), np.load("x.npy") * 2)
    assert "of 3 runs" in weft(*words)
