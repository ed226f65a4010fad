"""A .npy file loads as NumPy loads it, and NumPy loads what Weft writes."""

import io
import struct
from pathlib import Path

import numpy as np
import pytest


def write_raw(dictionary, payload=b"", version=b"\1\0"):
    text = dictionary.encode()
    Path("x.npy").write_bytes(
        b"\x93NUMPY" + version + struct.pack("<H", len(text)) + text + payload
    )


def header(shape, descr="'<f8'"):
    return f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}\n"


def sample(dtype):
    values = np.arange(24).reshape(2, 3, 4) * 5.25
    return (values * (1 - 2j) if dtype.kind == "c" else values).astype(dtype)


def test_every_type_is_written_as_numpy_writes_it(weft, dtype):
    np.save("x", sample(dtype))
    weft("eval", "x", "x=x.npy", "-o", "y.npy")
    assert Path("y.npy").read_bytes() == Path("x.npy").read_bytes()
    assert f"{dtype.name}, shape (2, 3, 4), C order" in weft("info", "y.npy")


@pytest.mark.parametrize("code", [">i2", ">u4", ">f2", ">f8", ">c8", ">c16"])
def test_big_endian_fortran_order(weft, code):
    array = np.asfortranarray(sample(np.dtype(code)))
    np.save("x", array)
    weft.assert_loads("x.npy", array)
    assert "Fortran order, big-endian" in weft("info", "x.npy")


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("shape", [(), (0,), (3, 0, 2), (1,) * 15 + (2,)])
def test_versions_and_shapes(weft, version, shape):
    array = np.full(shape, 2.5)
    with Path("x.NPY").open("wb") as file:
        np.lib.format.write_array(file, array, version)
    weft.assert_loads("x.NPY", array)


@pytest.mark.parametrize(
    "dictionary",
    [
        '{"shape":(2,),"fortran_order":False,"descr":"<f8"}',
        header("(2L,)"),
        header("( 2 , )", "'=d'"),
        header("(2,)", "'float64'"),
    ],
)
def test_headers_as_other_writers_spell_them(weft, dictionary):
    write_raw(dictionary, np.array([1.5, 2.5]).tobytes())
    weft.assert_loads("x.npy", np.array([1.5, 2.5]))


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.array(["a"]), "strings"),
        (np.array([b"a"]), "strings"),
        (np.zeros(2, [("a", "f4")]), "structured records"),
        (np.array([None]), "Python objects"),
        (np.zeros(2, "M8[s]"), "dates"),
        (np.zeros(2, np.longdouble), "extended-precision"),
        (np.zeros((1,) * 17), "17 axes, and the limit is 16"),
    ],
)
def test_arrays_that_weft_has_no_form_for(weft, array, cause):
    np.save("x", array)
    assert cause in weft.fails("eval", "x", "x=x.npy")


@pytest.mark.parametrize(
    ("dictionary", "cause"),
    [
        (header("(3,)"), "needs 24 bytes of data, and it has 16"),
        (header("(1000000000000,)"), "cut short"),
        (header("(4294967296, 4294967296)"), "too large"),
        (header("(-2,)"), "no valid 'shape'"),
        (header("(99999999999999999999,)"), "no valid 'shape'"),
        (header("(2,)", "8"), "no valid 'descr'"),
        ("{'descr': '<f8', 'shape': (2,)}", "no valid 'fortran_order'"),
        ("{'descr': '<f8', 'colour': 1}", "unknown key"),
        ("{'descr': '<f8'", "not a dictionary"),
    ],
)
def test_damaged_headers(weft, dictionary, cause):
    write_raw(dictionary, bytes(16))
    assert cause in weft.fails("info", "x.npy")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"1,2,3\n", "not a .npy"),
        (b"\x93NUM", "cut short"),
        (b"\x93NUMPY\4\0\0\0", "version is 4.0"),
        (b"\x93NUMPY\2\0\xff\xff\xff\xff", "the limit is 1048576"),
        (b"\x1f\x8b\x08\0", "gzip"),
    ],
)
def test_files_that_are_not_arrays(weft, content, cause):
    Path("x.npy").write_bytes(content)
    assert cause in weft.fails("eval", "x", "x=x.npy")


def test_reading_from_a_pipe(weft):
    stream = io.BytesIO()
    np.save(stream, [1, 2])
    assert weft("eval", "x", "x=/dev/stdin", input=stream.getvalue()) == "[1 2]\n"
    assert "cut short" in weft.fails("eval", "x", "x=/dev/stdin", input=stream.getvalue()[:-1])


def test_files_that_other_programs_wrote(weft, data):
    paths = sorted(data.glob("npy/*/*.npy"))
    assert paths
    for path in paths:
        array = np.load(path)
        if array.dtype.kind in "biufc":
            weft.assert_loads(path, array)
        else:
            assert "the array holds" in weft.fails("eval", "x", f"x={path}")
