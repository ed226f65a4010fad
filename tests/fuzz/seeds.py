"""Writes each fuzzer's first inputs, and a dictionary of their words: seeds.py FOLDER."""

import io
import math
import re
import struct
import sys
import textwrap
from pathlib import Path

import numpy as np

from tests.command import gauge_reference as gauge
from tests.oracle.cases import CASES, REFUSALS
from tests.oracle.data import Data
from tests.places import ROOT

POOL = 1 << 14  # the elements of the input that language.c calls `pool`


def definition(name, given):
    if isinstance(given, Data):
        size = math.prod(given.shape)
        source = f"pool[:{size}]" if size <= POOL else f"arange({size})"
        return f"{name} = {source}.reshape({given.shape}).astype({given.dtype})\n"
    return f"{name} = {given}\n"


def language():
    for case in CASES.values():
        program = textwrap.dedent(case.program)
        lines = program.splitlines()
        are_apart = all(re.match(r"r\d+ = ", line) for line in lines)
        for part in lines[::3] if are_apart else [program]:
            used = [name for name in case.inputs if re.search(rf"\b{name}\b", part)]
            yield "".join(definition(name, case.inputs[name]) for name in used) + part
    yield from (refusal.program for refusal in REFUSALS)
    yield "shift(f, 0, -2, phase=s) + shift(f, 1, boundary='constant', fill=k) * parity()"
    yield "site_sum(trace(U @ shift(adj(U), 1)), keep=0), site_max(f), det(inv(U))"
    yield "merge(even(f), shift(even(f), 0)) + coordinate(1) / extent(0), as_tensor(U)"
    yield "as_field(x, 1) @ gamma(1)[:3] + random_normal(1, k, like=as_field(x, 1))"


def einsum():
    yield from ["ij,jk->ik", "ii", "2...ij,...jk->...ki", "9i0j,1i->", "a,b,c,d,e,f,g,h,i,j,k,a->b"]


def numpy():
    x = np.arange(6).reshape(2, 3)
    for array in x.astype(">c8"), x.T.astype("f2"), x[:0], np.bool(1), np.zeros(1, "i1,f4"):
        for version in (1, 0), (3, 0):
            np.lib.format.write_array(file := io.BytesIO(), np.asarray(array), version)
            yield file.getvalue()
    for save in np.savez, np.savez_compressed:
        save(file := io.BytesIO(), x=x, y=1.5)
        yield file.getvalue()


def gauge_files():
    links = gauge.random_links((2, 1, 1, 1))
    yield gauge.make_nersc(links, ">c8")
    yield gauge.make_nersc(links, "<c8", rows=2, FLOATING_POINT="IEEE32")
    payload = links.astype(">c8").tobytes()
    sums = gauge.scidac_checksum(payload, 2)
    yield gauge.make_lime(
        {
            "xlf-info": f" plaquette = {gauge.plaquette(links)}".encode(),
            "ildg-format": b"<field>su3gauge</field><rows>3</rows><precision>32</precision>"
            b"<lx>2</lx><ly>1</ly><lz>1</lz><lt>1</lt>",
            "ildg-binary-data": payload,
        }
    )
    yield gauge.make_lime(
        {
            "scidac-private-file-xml": b"<spacetime>4</spacetime><dims>2 1 1 1</dims><volfmt>0",
            "scidac-private-record-xml": b"<precision>F</precision><colors>3</colors>"
            b"<typesize>72</typesize><datacount>4</datacount>",
            "scidac-binary-data": payload,
            "scidac-checksum": f"<suma>{sums[0]:x}</suma><sumb>{sums[1]:x}</sumb>".encode(),
        }
    )
    yield struct.pack(">5i64s3i", 20103, 2, 1, 1, 1, b"", 0, 0, 0) + payload


def cache():
    yield from (bytes(size) for size in range(200))


def headers():
    for path in sorted([*ROOT.glob("tests/functions/*.h"), *ROOT.glob("examples/functions/*.h")]):
        text = path.read_text()
        for names in re.findall(r"^CEED_QFUNCTION\((\w+)|^\w[\w ]* (\w+)\(", text, re.M):
            yield f"{''.join(names)}\n{text}"


SEEDS = {"language": language, "einsum": einsum, "npy": numpy, "gauge": gauge_files}
SEEDS |= {"cache": cache, "header": headers}
EXTREMES = {b"0", b"-1", b"65537", b"2147483648", b"9223372036854775807", b"1e308", b"2**55"}

if __name__ == "__main__":
    for name, make in SEEDS.items():
        folder = Path(sys.argv[1], name)
        folder.mkdir(parents=True, exist_ok=True)
        words = set(EXTREMES)
        for number, seed in enumerate(make()):
            content = seed.encode() if isinstance(seed, str) else seed
            (folder / f"seed-{number}").write_bytes(content)
            words.update(re.findall(rb"[A-Za-z_]{2,30}[(=]?", content))
        lines = (b'"%s"\n' % word for word in sorted(words))
        folder.with_suffix(".words").write_bytes(b"".join(lines))
