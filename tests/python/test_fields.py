"""Fields and gauge files."""

import pickle

import numpy as np
import pytest
import weft
from numpy.testing import assert_allclose, assert_array_equal

VALUES = np.arange(4 * 6 * 2, dtype=np.float32).reshape(4, 6, 2)


@pytest.fixture
def field():
    return weft.Field(VALUES, 2)


def test_a_field_describes_itself(field):
    assert (field.lattice, field.shape) == (weft.Lattice((6, 4)), (2,))
    assert (field.dtype, field.subset) == (np.float32, "all")
    assert repr(field).startswith("<weft.Field of float32 (2,) on all sites of 6x4, ")
    for values in (field, field.to_array(), pickle.loads(pickle.dumps(field))):
        assert_array_equal(np.asarray(values), VALUES, strict=True)


def test_programs_take_and_give_fields(field):
    moved, total = weft.evaluate("shift(f, 0), site_sum(f)", f=field)
    assert isinstance(moved, weft.Field)
    assert_array_equal(moved, np.roll(VALUES, -1, 1))
    assert_array_equal(total, VALUES.sum((0, 1)))
    assert_array_equal(weft.shift(field, 1)[0] * 2, np.roll(VALUES, -1, 0)[..., 0] * 2)
    assert weft.evaluate("shift(f, 0)", f=field, out=field) is field
    assert_array_equal(field, moved)
    assert_array_equal(weft.evaluate("f", f=field, out=np.empty_like(VALUES)), moved)


def test_a_lattice_is_an_input():
    x = weft.evaluate("coordinate(0)", lattice=weft.Lattice((3, 2)))
    assert np.asarray(x).tolist() == [[0, 1, 2]] * 2


def test_halves(field):
    even = weft.evaluate("even(f)", f=field)
    odd = field.lattice.zeros((2,), np.float32, subset="odd")
    assert (even.subset, odd.subset, np.asarray(odd).any()) == ("even", "odd", False)
    weft.evaluate("f", f=field, out=odd)
    assert_array_equal(weft.merge(weft.Field(np.asarray(even), 2, subset="even"), odd), VALUES)


def test_sites_and_ranges(field):
    expected = VALUES.copy()
    assert_array_equal(field.read_site((5, 1)), VALUES[1, 5])
    field.write_site((5, 1), [-1, -2])
    expected[1, 5] = -1, -2
    weft.evaluate("zeros(2, float32)", out=field.range((0, 2), (3, 4)))
    expected[2:, :3] = 0
    assert_array_equal(field, expected)
    with pytest.raises(ValueError, match="has 2 coordinates"):
        field.read_site((1,))
    with pytest.raises(weft.InputError):
        field.read_site((6, 0))


@weft.jit
def plaquette(U):
    loops = (
        U[mu] @ weft.shift(U[nu], mu) @ weft.adj(weft.shift(U[mu], nu)) @ weft.adj(U[nu])
        for mu in range(4)
        for nu in range(mu)
    )
    return weft.site_mean(sum(weft.trace(loop).real for loop in loops)) / 18


@pytest.mark.parametrize("name", ["links.nersc", "links.ildg"])
def test_gauge_files(tmp_path, name):
    links = np.broadcast_to(np.eye(3, dtype=complex), (2, 2, 2, 4, 4, 3, 3))
    weft.save_field(tmp_path / name, weft.Field(links))
    loaded = weft.load_field(tmp_path / name)
    assert (loaded.lattice.extents, loaded.shape) == ((4, 2, 2, 2), (4, 3, 3))
    assert_allclose(plaquette(loaded), 1)
    assert "plaquette" in weft.describe_file(tmp_path / name)


def test_bad_files(tmp_path, field):
    with pytest.raises(FileNotFoundError):
        weft.load_field(tmp_path / "absent")
    (tmp_path / "junk").write_text("junk")
    with pytest.raises(weft.InputError, match="junk"):
        weft.load_field(tmp_path / "junk")
    with pytest.raises(OSError, match="No space"):
        weft.save_field("/dev/full", field)
