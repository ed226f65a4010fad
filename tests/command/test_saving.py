"""Where -o puts values, and that it never leaves a file half written."""

import io
import os
import resource
import signal
import stat
from pathlib import Path

import numpy as np
import pytest

PAIR = ["eval", "x + 1", "x=[1, 2]"]


def listing():
    return sorted(path.name for path in Path().iterdir())


def test_the_result_and_named_values(weft):
    program = "a = x + 1; b = a * 2; b - x"
    words = ["-o", "r.npy", "-o", "a=a.NPY", "-o", "b=b c'é.npy", "-o", "a=again"]
    assert weft("eval", program, "x=[1, 2]", *words) == ""
    saved = [np.load(name).tolist() for name in ("r.npy", "a.NPY", "b c'é.npy", "again")]
    assert saved == [[3, 4], [2, 3], [4, 6], [2, 3]]


def test_the_result_may_be_a_named_value_too(weft):
    weft("eval", "y = x + 1", "x=[1, 2]", "-o", "r.npy", "-o", "y=y.npy")
    assert np.load("r.npy").tolist() == np.load("y.npy").tolist() == [2, 3]


def test_a_bare_result_is_not_the_value_that_is_called_result(weft):
    weft("eval", "result = 2; result + 5", "-o", "p.npy", "-o", "result=q.npy")
    assert (np.load("p.npy"), np.load("q.npy")) == (7, 2)


def test_an_input_file_may_be_replaced(weft):
    np.save("x", [1, 2])
    weft("eval", "x = x[::-1]", "x=x.npy", "-o", "x=x.npy")
    assert np.load("x.npy").tolist() == [2, 1]


@pytest.mark.parametrize(
    ("program", "outputs", "cause"),
    [
        ("x, x + 1", ["y.npy"], "2 values would go to this file"),
        ("y = x + 1", ["x=y.npy", "y=y.npy"], "2 values would go to this file"),
        ("y = x + 1", ["z=z.npy"], "'z'"),
        ("x", ["y.txt"], "'.txt' is none of"),
        ("x", ["y.npy", "gone/y.npy"], "gone/y.npy: cannot write in its folder"),
        ("x", ["x="], "needs a file's name"),
        ("x", ["y.nersc"], "int64 of shape (2)"),
    ],
)
def test_a_refused_save_leaves_nothing(weft, program, outputs, cause):
    words = [word for output in outputs for word in ("-o", output)]
    assert cause in weft.fails("eval", program, "x=[1, 2]", *words)
    assert listing() == []


@pytest.mark.parametrize("name", ["y.npy", "y.npz", "y.nersc", "y.ildg"])
def test_a_failed_write_keeps_the_old_file(weft, request, name):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    if name.endswith(".npz"):
        request.getfixturevalue("libzip")
    words = ["eval", "ones((8, 4, 4, 4, 4, 3, 3)) * z", "-o", name]
    weft(*words, "z=1j")
    old = Path(name).read_bytes()
    assert "too large" in weft.fails(*words, "z=2j", status=1, preexec_fn=limit_file_size)
    assert Path(name).read_bytes() == old
    assert listing() == [name]


def test_links_are_followed_and_kept(weft):
    Path("folder").mkdir()
    Path("folder/link").symlink_to("real.npy")
    Path("y.npy").symlink_to("folder/link")
    for _ in "dangling", "existing":
        weft(*PAIR, "-o", "y.npy")
        assert Path("y.npy").is_symlink()
        assert Path("folder/link").is_symlink()
        assert np.load("folder/real.npy").tolist() == [2, 3]


def test_a_loop_of_links_is_refused(weft):
    Path("y.npy").symlink_to("y.npy")
    assert "symbolic links" in weft.fails(*PAIR, "-o", "y.npy")


def test_a_new_file_obeys_the_umask_and_an_old_one_keeps_its_mode(weft):
    weft(*PAIR, "-o", "y.npy", umask=0o027)
    assert stat.S_IMODE(Path("y.npy").stat().st_mode) == 0o640
    weft(*PAIR, "-o", "y.npy", umask=0o077)
    assert stat.S_IMODE(Path("y.npy").stat().st_mode) == 0o640


@pytest.mark.parametrize("name", ["/dev/stdout", "-"])
def test_standard_output_as_a_pipe(weft, name):
    assert np.load(io.BytesIO(weft.run(*PAIR, "-o", name).stdout)).tolist() == [2, 3]


def test_standard_output_as_a_file_is_written_in_place(weft):
    with Path("log").open("w+b", buffering=0) as log:
        log.write(b"before")
        assert weft.run(*PAIR, "-o", "/dev/stdout", stdout=log).returncode == 0
        log.seek(0)
        assert log.read(6) == b"before"
        assert np.load(log).tolist() == [2, 3]


def test_a_named_pipe_is_written_in_place(weft):
    os.mkfifo("y.npy")
    with os.fdopen(os.open("y.npy", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        weft(*PAIR, "-o", "y.npy")
        assert np.load(io.BytesIO(pipe.read())).tolist() == [2, 3]
    assert Path("y.npy").is_fifo()


def test_two_paths_to_one_file_are_one_file(weft, libzip):
    Path("link").symlink_to(".")
    words = ["eval", "a = x; b = x + 1", "x=1"]
    assert "2 values would go" in weft.fails(*words, "-o", "a=y.npy", "-o", "b=link/y.npy")
    weft(*words, "-o", "a=y.npz", "-o", "b=./y.npz", "-o", "a=link/y.npz")
    assert dict(np.load("y.npz")) == {"a": 1, "b": 2}


@pytest.mark.parametrize(("other", "status"), [("b.nersc", 2), ("/dev/full", 1)])
def test_a_command_that_fails_spares_its_input(weft, other, status):
    np.save("x.npy", [1.0, 2.0])
    words = ["eval", "a = x + 1; b = x + 2", "x=x.npy", "-o", "a=./x.npy", "-o", f"b={other}"]
    assert other in weft.fails(*words, status=status)
    assert np.load("x.npy").tolist() == [1, 2]


def test_a_result_with_no_name_is_called_result(weft):
    weft(*PAIR, "-o", "result=y.npy", "-o", "z.npy")
    assert np.load("y.npy").tolist() == np.load("z.npy").tolist() == [2, 3]


@pytest.mark.parametrize("second", ["b.1000", "b.nersc"])
def test_no_input_is_replaced_if_another_cannot_be(weft, second):
    np.save("a.npy", [1, 2])
    Path(second).write_bytes(Path("a.npy").read_bytes())
    words = ["a += 1; b += 1", "a=a.npy", f"b={second}", "-o", "a=a.npy", "-o", f"b={second}"]
    assert second in weft.fails("eval", *words)
    assert (np.load("a.npy").tolist(), listing()) == ([1, 2], ["a.npy", second])


@pytest.mark.parametrize(
    ("program", "members"),
    [
        ("old = u; new = u * 2; old, new", {"old": 1, "new": 2}),
        ("a = u + 1; b = a; pair = b, a, a", {"b": 2, "a": 2, "pair[2]": 2}),
        ("a = u + 1; b = a; (a if True else u), a", {"b": 2, "a": 2}),
        ("y = u + 1; y", {"y": 2}),
        ("y = u + 1; y\nfor y in [5]: pass", {"result": 2}),
    ],
)
def test_a_member_has_the_name_that_was_written(weft, libzip, program, members):
    weft("eval", program, "u=1", "-o", "all.npz")
    assert dict(np.load("all.npz")) == members
