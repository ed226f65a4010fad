"""Every code sample in the README and the manual runs.

A whole program in C, Fortran or Python is built and run, and must print the `text` block that
follows it, if one does. Any other sample must be an excerpt of a file that the tests run, such as
those in `samples`. A `console` block's commands run in order, and print what it shows, in which
`...` stands for anything. A fence such as "c file=step.c" saves its block for those commands.
"""

import os
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.building import run_c, run_fortran, run_python, shell
from tests.places import BUILD, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\S*)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
WHOLE = {"c": r"^int main\(", "fortran": r"^program ", "python": r"^import weft"}
SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".f90", ".py", ".txt", ".cmake"}
FILES = {
    "scores.npy": "linspace(0, 1, 5)",
    "psi.npy": "ones((2, 2, 2, 2, 4, 3), complex128)",
    "links.nersc": "broadcast_to(eye(3, dtype=complex128), (2, 2, 2, 2, 4, 3, 3))",
}
RUNNERS = {
    "c": ("sample.c", run_c),
    "fortran": ("sample.f90", run_fortran),
    "python": ("sample.py", run_python),
}


class Block(NamedTuple):
    language: str
    file: str
    text: str


def squeeze(text):
    return "".join(text.split())


def essence(code):
    """Without its layout, its `#include` lines and Python's comments."""
    return squeeze(re.sub(r"(# |#include ).*", "", code))


@cache
def sources():
    files = (
        path for top in ["examples", "include", "src", "tests"] for path in (ROOT / top).rglob("*")
    )
    texts = [path.read_text() for path in files if path.suffix in SUFFIXES]
    saved = [text for page in PAGES for _, file, text in FENCE.findall(page.read_text()) if file]
    return [essence(text) for text in texts + saved]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The present one, which holds the files that the pages name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BUILD}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("WEFT_DEVICE", raising=False)
    Path("build").symlink_to(BUILD)
    for name, program in FILES.items():
        shell("weft", "eval", program, "-o", name)


def assert_shows(printed, shown):
    pattern = ".*".join(map(re.escape, map(squeeze, shown.split("..."))))
    assert re.fullmatch(pattern, squeeze(printed)), f"printed:\n{printed}\nshown:\n{shown}"


def run_program(block):
    name, run = RUNNERS[block.language]
    Path(name).write_text(block.text)
    return run(name)


def run_console(text):
    for command, shown in re.findall(
        r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE
    ):
        assert_shows(shell("sh", "-c", command, fails=shown.startswith("weft: ")), shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_samples_of_a_page(page, folder):
    blocks = [Block(*match) for match in FENCE.findall(page.read_text())]
    if not any(block.language not in ("", "sh") for block in blocks):
        pytest.skip("the page has no samples")
    for block, after in zip(blocks, [*blocks[1:], Block("", "", "")], strict=True):
        if block.file:
            Path(block.file).write_text(block.text)
        elif block.language == "console":
            run_console(block.text)
        elif re.search(WHOLE.get(block.language, "(?!)"), block.text, re.MULTILINE):
            assert_shows(run_program(block), after.text if after.language == "text" else "...")
        elif block.language not in ("", "sh", "text"):
            is_excerpt = any(essence(block.text) in source for source in sources())
            assert is_excerpt, f"no test runs this sample:\n{block.text}"


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("samples/*.c")), ids=lambda p: p.stem
)
def test_a_program_that_excerpts_come_from(path, folder):
    assert run_c(path) == ""


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub("`.*?`", "", FENCE.sub("", page.read_text()))
    for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{target}#{anchor}"
