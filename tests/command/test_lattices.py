"""Lattice fields on the command line."""

import csv
import json

import gauge_reference as reference
import numpy as np
import pytest

MEASURES = """
plaquette = site_mean(sum(
    trace(U[mu] @ shift(U[nu], mu) @ adj(shift(U[mu], nu)) @ adj(U[nu])).real
    for mu in range(4) for nu in range(mu))) / 18
plaquette, site_mean(sum(trace(U[mu]).real for mu in range(4))) / 12
"""


def test_real_gauge_files_give_their_plaquette_and_link_trace(weft, data):
    with (data / "gauge/expected.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        words = ["--no-verify"] * ("MUST FAIL" in row["format"])
        printed = weft("eval", MEASURES, f"U={data / 'gauge' / row['file']}", *words)
        expected = [float(row[f"recomputed_{name}"]) for name in ("plaquette", "link_trace")]
        assert list(map(float, printed.split())) == pytest.approx(expected, abs=2e-12), row["file"]


def test_a_field_is_loaded_and_saved_in_natural_order(weft):
    f = np.arange(48, dtype=np.int32).reshape(2, 4, 6)
    np.save("f", np.asfortranarray(f))
    words = ["--field", "f=f.npy", "--dims", 2, "-o", "g=g.npy", "-o", "e=e.npy", "-o", "s=s.npy"]
    weft("eval", "g = shift(f, 0); e = even(f); s = site_sum(f)", *words)
    np.testing.assert_array_equal(np.load("g.npy"), np.roll(f, -1, 1), strict=True)
    np.testing.assert_array_equal(np.load("e.npy"), [f[0, ::2], f[1, 1::2]])
    np.testing.assert_array_equal(np.load("s.npy"), f.sum((0, 1)), strict=True)


def test_a_gauge_file_is_a_field(weft):
    links = reference.random_links((3, 2, 1, 5))
    np.save("u", links)
    weft("eval", "shift(U, 3)", "--field", "U=u.npy", "-o", "u.nersc")
    weft("eval", "U[2]", "U=u.nersc", "--dims", 2, "-o", "z.npy")
    np.testing.assert_array_equal(np.load("z.npy"), np.roll(links, -1, 0)[..., 2, :, :])


def test_a_half_field_is_no_gauge_file(weft):
    np.save("u", reference.random_links((2, 2, 2, 4)))
    assert "half field" in weft.fails("eval", "even(U)", "--field", "U=u.npy", "-o", "u.nersc")


def test_a_lattice_needs_no_field(weft):
    program = "coordinate(0) + 10 * coordinate(1) + 100 * parity()"
    assert weft("eval", program, "--lattice", "3x2") == "[[  0 101   2]\n [110  11 112]]\n"
    assert weft("eval", "site_sum(1), extent(1)", "--lattice=3x2") == "6\n2\n"
    assert (
        weft("eval", "f * coordinate(0)", "--lattice", 3, "--field", "f=[1, 2, 3]") == "[0 2 6]\n"
    )


def test_loading_and_saving_are_not_counted(weft):
    np.save("f", np.ones((4, 4, 4, 4, 3), complex))
    words = ["f + shift(f, 1)", "--field", "f=f.npy", "--json", "-o", "g.npy"]
    explained = json.loads(weft("explain", *words))
    assert [step["kind"] for step in explained["steps"]] == ["kernel"]
    assert explained["temporary_bytes"] == 0
    assert json.loads(weft("time", *words, "--repeat", 2))["runs"] == 2
    np.testing.assert_array_equal(np.load("g.npy"), 2 * np.load("f.npy"), strict=True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--lattice", "4x"], "extents joined by x"),
        (["--lattice", "4,4"], "extents joined by x"),
        (["--lattice", "4x-4"], "extents joined by x"),
        (["--lattice", "4x0"], "direction 1 has 0"),
        (["--lattice", "2x2x2x2x2x2"], "1 to 5 dimensions"),
        (["--lattice", "99999999999999999999x2"], "too large"),
        (["--field", "f=[1, 2]"], "--dims"),
        (["--field", "f=[1, 2]", "--dims", 6], "1 to 5 dimensions"),
        (["--field", "f=[]", "--dims", 1], "at least 1"),
        (["--field", "f=2"], "not a number"),
        (["--field", "f.npy"], "NAME=VALUE"),
        (["--field", "f=[1]", "f=1", "--dims", 1], "twice"),
        ([], "no lattice"),
    ],
)
def test_wrong_fields_are_refused(weft, words, message):
    assert message in weft.fails("eval", "parity()", *words)


@pytest.mark.parametrize("kind", ["float32", "float64", "complex64", "complex128"])
def test_an_inverse_is_right_where_the_determinant_is_out_of_range(weft, kind):
    limits, m = np.finfo(kind), np.eye(4) * 4 + np.arange(16).reshape(4, 4) % 3
    m = m * (1 + 2j) if "complex" in kind else m
    large, small = limits.max / 64, limits.tiny * 64
    rows = np.array([[large] * 4, [small] * 4, [large, large, 1, small]], np.float64)
    np.save("m.npy", (rows[:, :, None] * m).astype(kind))
    weft("eval", "inv(m)", "m=m.npy", "-o", "inverse.npy")
    unscaled = np.load("inverse.npy") * rows[:, None, :]
    np.testing.assert_allclose(unscaled, [np.linalg.inv(m)] * 3, rtol=0, atol=4 * limits.eps)


def test_an_inverse_is_right_where_one_column_is_large(weft):
    m = np.eye(4, dtype=np.float32)
    m[:3, 3] = 2.0**60
    np.save("m.npy", m)
    weft("eval", "inv(m)", "m=m.npy", "-o", "inverse.npy")
    np.testing.assert_array_equal(np.load("inverse.npy"), 2 * np.eye(4) - m)
