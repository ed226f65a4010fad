"""Gauge files in NumPy, sharing no code with Weft. Links have shape (t, z, y, x, 4, N, N)."""

import itertools
import struct
import zlib
from xml.etree import ElementTree

import numpy as np

LIME_HEADER = struct.Struct(">IHHQ128s")
LIME_MAGIC = 0x456789AB


def random_links(extents, colours=3):
    rng = np.random.default_rng(extents)
    shape = (*extents[::-1], 4, colours, colours)
    unitary = np.linalg.qr(rng.normal(size=shape) + 1j * rng.normal(size=shape)).Q
    return unitary / np.linalg.det(unitary)[..., None, None] ** (1 / colours)


def link_trace(links):
    return np.einsum("...ii", links.astype(complex)).real.mean() / links.shape[-1]


def plaquette(links):
    u = np.moveaxis(links.astype(complex), 4, 0)
    loops = [
        u[mu] @ np.roll(u[nu], -1, 3 - mu) @ np.roll(u[mu], -1, 3 - nu).conj().mT @ u[nu].conj().mT
        for mu, nu in itertools.combinations(range(4), 2)
    ]
    return link_trace(np.array(loops))


def nersc_checksum(stored):
    words = np.frombuffer(stored.astype(stored.dtype.newbyteorder("=")).tobytes(), np.uint32)
    return int(words.sum(dtype=np.uint32))


def scidac_checksum(payload, sites):
    size, sums = len(payload) // sites, [0, 0]
    for site in range(sites):
        crc = zlib.crc32(payload[site * size : (site + 1) * size])
        for i, period in enumerate((29, 31)):
            wide = crc << site % period
            sums[i] ^= (wide | wide >> 32) & 0xFFFFFFFF
    return sums


def make_nersc(links, code=">c16", rows=3, **changes):
    """A change of None leaves a key out."""
    stored = links[..., :rows, :].astype(code)
    entries = {f"DIMENSION_{mu + 1}": links.shape[3 - mu] for mu in range(4)} | {
        "DATATYPE": "4D_SU3_GAUGE" + ("_3x3" if rows == 3 else ""),
        "CHECKSUM": f"{nersc_checksum(stored):x}",
        "PLAQUETTE": f"{plaquette(links):.6f}",
        "LINK_TRACE": f"{link_trace(links):.6f}",
        "CREATOR_HARDWARE": "Source=a Target=b",
        "FLOATING_POINT": f"IEEE{4 * stored.itemsize}{'BIG' if code[0] == '>' else 'LITTLE'}",
    }
    lines = [
        f"{key}  = {value}\n" for key, value in (entries | changes).items() if value is not None
    ]
    return f"BEGIN_HEADER\n{''.join(lines)}END_HEADER\n".encode() + stored.tobytes()


def read_nersc(content):
    text, payload = content.split(b"END_HEADER\n", 1)
    first, *lines = text.decode().splitlines()
    assert first == "BEGIN_HEADER"
    entries = dict(line.split(" = ") for line in lines)
    colours = int(entries["DATATYPE"].rpartition("x")[2])
    shape = [int(entries[f"DIMENSION_{i}"]) for i in (4, 3, 2, 1)] + [4, colours, colours]
    code = {"IEEE32BIG": ">c8", "IEEE64BIG": ">c16"}[entries["FLOATING_POINT"]]
    links = np.frombuffer(payload, code).reshape(shape)
    assert int(entries["CHECKSUM"], 16) == nersc_checksum(links)
    assert abs(float(entries["PLAQUETTE"]) - plaquette(links)) < 1e-13
    assert abs(float(entries["LINK_TRACE"]) - link_trace(links)) < 1e-13
    return links


def make_lime(records):
    return b"".join(
        LIME_HEADER.pack(LIME_MAGIC, 1, 0, len(body), kind.encode()) + body + bytes(-len(body) % 8)
        for kind, body in records.items()
    )


def split_lime(content):
    records, at, in_message = {}, 0, False
    while at < len(content):
        magic, version, flags, length, kind = LIME_HEADER.unpack_from(content, at)
        assert (magic, version, bool(flags & 0x8000)) == (LIME_MAGIC, 1, not in_message)
        in_message = not flags & 0x4000
        at += LIME_HEADER.size
        records[kind.rstrip(b"\0").decode()] = content[at : at + length]
        at += length + -length % 8
    assert (at, in_message) == (len(content), False)
    return records


def read_ildg(content):
    records = split_lime(content)
    payload = records.pop("ildg-binary-data")
    xml = {kind: ElementTree.fromstring(body) for kind, body in records.items()}
    about = {child.tag.partition("}")[2]: child.text for child in xml["ildg-format"]}
    colours = int(about["field"].removeprefix("su").removesuffix("gauge"))
    sites = [int(about[key]) for key in ("lt", "lz", "ly", "lx")]
    code = {"32": ">c8", "64": ">c16"}[about["precision"]]
    stated = [int(xml["scidac-checksum"].findtext(key), 16) for key in ("suma", "sumb")]
    assert stated == scidac_checksum(payload, int(np.prod(sites)))
    assert [int(n) for n in xml["scidac-private-file-xml"].findtext("dims").split()] == sites[::-1]
    return np.frombuffer(payload, code).reshape(*sites, 4, colours, colours)
