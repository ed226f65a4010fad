"""Members of .npz files, in and out."""

import zipfile
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.usefixtures("libzip")


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_members_load_beside_ones_that_cannot(weft, save):
    members = {"a": np.arange(6.0).reshape(2, 3).T, "b:é/c": np.int8(3), "none": np.zeros((0, 2))}
    save("12:30.npz", text=np.array(["x"]), **members)
    for name, array in members.items():
        weft.assert_loads(f"12:30.npz:{name}", np.asarray(array))
    assert "12:30.npz:text: the array holds strings" in weft.fails("eval", "x", "x=12:30.npz:text")
    described = weft("info", "12:30.npz")
    assert "4 members" in described
    assert "a: float64, shape (3, 2), Fortran order" in described
    assert "text: strings" in described


def test_only_a_sole_member_needs_no_name(weft):
    np.savez("one", a=[1, 2])
    np.savez("two", a=1, b=2)
    np.savez("none")
    np.save("plain", 1)
    assert weft("eval", "x + y", "x=one.npz", "y=one.npz:a.npy") == "[2 4]\n"
    assert "name one member" in weft.fails("eval", "x", "x=two.npz")
    assert "no member 'c'; the archive holds a, b" in weft.fails("eval", "x", "x=two.npz:c")
    assert "empty" in weft.fails("eval", "x", "x=none.npz")
    assert "not a .npz file" in weft.fails("eval", "x", "x=plain.npy:a")


@pytest.mark.parametrize(
    ("words", "method"), [([], zipfile.ZIP_STORED), (["--compress"], zipfile.ZIP_DEFLATED)]
)
def test_named_values_share_an_archive(weft, words, method):
    program = "a = arange(50000) % 7; é = zeros((0, 2)); c = 1j"
    weft("eval", program, "-o", "a=y.NPZ", "-o", "é=y.NPZ", "-o", "c=y.NPZ", *words)
    with np.load("y.NPZ") as saved:
        assert saved.files == ["a", "é", "c"]
        assert {member.compress_type for member in saved.zip.infolist()} == {method}
        np.testing.assert_array_equal(saved["a"], np.arange(50000) % 7, strict=True)
        assert (saved["é"].shape, saved["c"]) == ((0, 2), 1j)
    weft.assert_loads("y.NPZ:a", np.arange(50000) % 7)


def test_a_tuple_replaces_the_whole_archive(weft):
    np.savez("y", old=1)
    weft("eval", "low = min(x); low, x + 1", "x=[1, 2]", "-o", "y.npz")
    with np.load("y.npz") as saved:
        assert {name: saved[name].tolist() for name in saved} == {"low": 1, "result[1]": [2, 3]}
        assert saved.zip.infolist()[0].date_time == (1980, 1, 1, 0, 0, 0)


def test_damaged_archives(weft):
    np.savez("x", a=np.arange(1000))
    whole = Path("x.npz").read_bytes()
    Path("x.npz").write_bytes(whole[:4000])
    assert "cut short" in weft.fails("eval", "x", "x=x.npz:a")
    Path("x.npz").write_bytes(whole[:4000] + b"\xff" + whole[4001:])
    assert "CRC" in weft.fails("eval", "x", "x=x.npz:a")


def test_archives_that_other_programs_wrote(weft, data):
    paths = sorted(data.glob("npy/*/*.npz"))
    assert paths
    for path in paths:
        described = weft("info", path)
        with np.load(path) as archive:
            for name in archive:
                assert f"  {name}: " in described
                if archive[name].dtype.kind in "biufc":
                    weft.assert_loads(f"{path}:{name}", archive[name])
                else:
                    assert "the array holds" in weft.fails("eval", "x", f"x={path}:{name}")
