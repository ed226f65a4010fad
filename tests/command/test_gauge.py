"""Gauge files: real ones, the forms that writers give them, damaged ones, and Weft's own."""

import csv
import re
import struct
from pathlib import Path

import gauge_reference as reference
import numpy as np
import pytest

LINKS = reference.random_links((3, 2, 1, 5))
FORMAT = b"<precision> 64 </precision><lx>3</lx><ly>2</ly><lz>1</lz><lt>5</lt>"
RECORDS = {"ildg-format": FORMAT, "ildg-binary-data": LINKS.astype(">c16").tobytes()}


def write(content):
    """The name says nothing of the format."""
    Path("links.100").write_bytes(content)
    return "links.100"


def test_real_files(weft, data):
    with (data / "gauge/expected.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        path, words = data / "gauge" / row["file"], []
        checksums = re.findall(r"\w{8}(?:,\w{8})?", row["authors_checksum"].split("(")[0])
        if "MUST FAIL" in row["format"]:
            checksums = [text for text in checksums if "," in text]
            message = weft.fails("eval", "x", f"x={path}")
            assert "checksum {}, and its data give {}".format(*checksums) in message
            words = ["--no-verify"]
        links, described = weft.load(path, *words), weft("info", path, *words)
        assert links.dtype == np.complex128
        assert "x".join(map(str, links.shape[3::-1])) == row["dims_xyzt"]
        assert described.startswith(re.match(r"\w+", row["format"])[0])
        assert all(text in described for text in [row["dims_xyzt"], *checksums])
        for name in "plaquette", "link_trace":
            expected = pytest.approx(float(row[f"recomputed_{name}"]), abs=2e-12)
            assert getattr(reference, name)(links) == expected
            assert float(re.search(name.replace("_", " ") + r" +(\S+)", described)[1]) == expected


def test_real_files_of_one_configuration_agree_link_by_link(weft, data):
    """No mean of a real trace can tell a link from its conjugate, but this can."""
    milc = data / "gauge/milc_lat.sample.l4448"
    stored = np.fromfile(milc, ">c8", offset=96).reshape(8, 4, 4, 4, 4, 3, 3)
    for suffix in "", ".scidac", ".foreign":
        weft.assert_loads(f"{milc}{suffix}", stored.astype(complex))
    two_rows = weft.load(data / "gauge/qdpxx_t_nersc.cfg")
    np.testing.assert_allclose(two_rows, weft.load(data / "gauge/qdpxx_t_dprec_ildg.lime"), 0, 1e-6)


@pytest.mark.parametrize(
    ("extents", "colours", "code"),
    [((3, 2, 1, 5), 3, "c8"), ((1, 2, 3, 1), 2, "c16"), ((7, 6, 5, 9), 3, "c16")],
)
@pytest.mark.parametrize(
    ("name", "read"), [("u.nersc", reference.read_nersc), ("u.ILDG", reference.read_ildg)]
)
def test_written_files_read_back_bit_for_bit(weft, name, read, extents, colours, code):
    links = reference.random_links(extents, colours).astype(code)
    np.save("u", links)
    weft("eval", "u", "u=u.npy", "-o", name)
    assert read(Path(name).read_bytes()).tobytes() == links.astype(">" + code).tobytes()
    weft.assert_loads(name, links.astype(complex))


@pytest.mark.parametrize(
    ("code", "rows", "changes"),
    [
        ("<c16", 3, {}),
        ("<c8", 3, {"DATATYPE": "4D_SU3_GAUGE_3X3"}),
        (">c16", 2, {}),
        ("<c8", 2, {"FLOATING_POINT": "IEEE32"}),
        (">c8", 2, {"FLOATING_POINT": "IEEE32"}),
        ("<c16", 3, {"FLOATING_POINT": "IEEE64"}),
        (">c8", 3, {"FLOATING_POINT": None, "CHECKSUM": None, "PLAQUETTE": ""}),
    ],
)
def test_nersc_forms(weft, code, rows, changes):
    links = weft.load(write(reference.make_nersc(LINKS, code, rows, **changes)))
    np.testing.assert_array_equal(links[..., :rows, :], LINKS[..., :rows, :].astype(code))
    np.testing.assert_allclose(links, LINKS, 0, 1e-6)


def test_a_nersc_header_with_crlf(weft):
    text, end, payload = reference.make_nersc(LINKS).partition(b"END_HEADER\n")
    weft.assert_loads(write((text + end).replace(b"\n", b"\r\n") + payload), LINKS)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"CHECKSUM": "1"}, "states the checksum 00000001, and its data give"),
        ({"DIMENSION_1": 2, "DIMENSION_2": 3}, "header states the plaquette"),
        ({"LINK_TRACE": 0.9}, "header states the link trace 0.9"),
        ({"DIMENSION_4": 4}, "too long"),
        ({"DIMENSION_4": 10**12}, "cut short"),
        ({"DIMENSION_4": 10**18}, "cannot have the lattice"),
        ({"DIMENSION_4": -5}, "cannot have the lattice"),
        ({"DIMENSION_3": None}, "no DIMENSION_3"),
        ({"DATATYPE": None}, "no DATATYPE"),
        ({"DATATYPE": "4D_SU3_FERMION"}, "4D_SU3_FERMION"),
        ({"FLOATING_POINT": "TIDSP32"}, "TIDSP32"),
        ({"PLAQUETTE": "0,5"}, "PLAQUETTE = 0,5"),
    ],
)
def test_wrong_nersc_headers(weft, changes, cause):
    assert cause in weft.fails("info", write(reference.make_nersc(LINKS, **changes)))


def test_a_wrong_byte_order_that_passes_the_checksum_fails_the_plaquette(weft):
    misread = reference.nersc_checksum(LINKS.astype("<c16").view(">c16"))
    content = reference.make_nersc(
        LINKS, "<c16", FLOATING_POINT="IEEE64BIG", CHECKSUM=f"{misread:x}"
    )
    assert "header states the plaquette" in weft.fails("info", write(content))


@pytest.mark.parametrize("name", ["u.nersc", "u.ildg"])
def test_cut_and_corrupt_files_load_only_when_asked(weft, name):
    np.save("u", LINKS)
    weft("eval", "u", "u=u.npy", "-o", name)
    whole = Path(name).read_bytes()
    start = whole.index(RECORDS["ildg-binary-data"])

    path = write(whole[: start + 7] + bytes([whole[start + 7] ^ 1]) + whole[start + 8 :])
    assert re.search(
        "corrupt.*checksum .* give .*--no-verify", weft.fails("eval", "x", f"x={path}")
    )
    assert np.count_nonzero(weft.load(path, "--no-verify") != LINKS) == 1
    assert "DIFFERS" in weft("info", path, "--no-verify")

    path = write(whole[: start + LINKS[0].nbytes + 100])
    assert "cut short" in weft.fails("info", path)
    salvaged = weft.load(path, "--no-verify")
    np.testing.assert_array_equal(salvaged[0], LINKS[0])
    assert not salvaged[1:].any()

    end = min(start + LINKS.nbytes, len(whole) - 1)  # where an ILDG file's checksum starts
    for size in [*range(13, start, 97), len(whole) - 20, len(whole) - 200, end]:
        assert re.search("cut short|END_HEADER", weft.fails("info", write(whole[:size])))


def test_ildg_with_sloppy_xml_and_no_checksum(weft):
    records = {"note": b"?", **RECORDS, "ildg-format": b'\n<ildgFormat a="b>' + FORMAT + b"\0"}
    weft.assert_loads(write(reference.make_lime(records)), LINKS)


def test_ildg_with_two_rows(weft):
    payload = LINKS[..., :2, :].astype(">c16").tobytes()
    records = {"ildg-format": FORMAT + b"<rows>2</rows>", "ildg-binary-data": payload}
    np.testing.assert_allclose(weft.load(write(reference.make_lime(records))), LINKS, 0, 1e-14)


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ({"xlf-info": b"\n plaquette = 0.5\n", **RECORDS}, "states the plaquette 0.5"),
        ({"ildg-format": FORMAT}, "no ildg-binary-data"),
        ({"ildg-binary-data": bytes(576)}, "size and the precision"),
        (RECORDS | {"ildg-format": FORMAT.replace(b"64", b"16")}, "no precision"),
        (RECORDS | {"ildg-format": FORMAT + b"<field>u1phase</field>"}, "not an SU(N)"),
        ({"scidac-private-file-xml": b"<dims>5 2 1 3</dims>", **RECORDS}, "different sizes"),
        ({"scidac-private-file-xml": b"<volfmt>2</volfmt>"}, "several parts"),
        ({"scidac-private-record-xml": b"<datacount>1</datacount>"}, "no gauge field"),
    ],
)
def test_wrong_lime_files(weft, records, cause):
    assert cause in weft.fails("info", write(reference.make_lime(records)))


def test_a_header_alone_cannot_ask_for_gigabytes_of_zeros(weft):
    content = struct.pack(">5i64s3i", 20103, 2, 1, 1, 14606046, b"", 0, 0, 0) + bytes(16)
    message = weft.fails("info", "--no-verify", write(content))
    assert "needs 8413082496 bytes of data, and it has 16. With under 1/100" in message


def test_milc_with_a_site_list_is_refused(weft):
    content = struct.pack(">5i64s3i", 20103, 1, 1, 1, 1, b"", 1, 0, 0) + bytes(292)
    assert "natural order" in weft.fails("info", write(content))
