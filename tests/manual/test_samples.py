"""Every code sample in the README and the manual runs.

A whole program in C, Fortran or Python is built and run, and must print the `text` block that
follows it, if one does. Any other sample must be an excerpt of a file that the tests run, such as
those in `samples`. A `console` block's commands run in order, and print what it shows, in which
`...` stands for anything. A fence such as "c file=step.c" saves its block for those commands.
"""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[2]
BUILD = (ROOT / os.environ.get("WEFT_BUILD", "build")).resolve()
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\S*)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
WHOLE = {"c": r"^int main\(", "fortran": r"^program ", "python": r"^import weft"}
SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".f90", ".py", ".txt", ".cmake"}
FILES = {
    "scores.npy": "linspace(0, 1, 5)",
    "psi.npy": "ones((2, 2, 2, 2, 4, 3), complex128)",
    "links.nersc": "broadcast_to(eye(3, dtype=complex128), (2, 2, 2, 2, 4, 3, 3))",
}
LINKING = [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lweft", "-lm"]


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
def shell(tmp_path, monkeypatch):
    """Runs a command in a folder that holds the files that the pages name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BUILD}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("WEFT_DEVICE", raising=False)
    Path("build").symlink_to(BUILD)

    def run(*command, fails=False):
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert bool(done.returncode) == fails, (command, done.stdout)
        return done.stdout

    for name, program in FILES.items():
        run("weft", "eval", program, "-o", name)
    return run


def assert_shows(printed, shown):
    pattern = ".*".join(map(re.escape, map(squeeze, shown.split("..."))))
    assert re.fullmatch(pattern, squeeze(printed)), f"printed:\n{printed}\nshown:\n{shown}"


def run_c(shell, path):
    options = ["-std=c11", "-Wall", "-Werror", f"-I{ROOT}/include"]
    shell("cc", *sanitizer(), *options, path, *LINKING, "-o", "sample")
    return shell("./sample")


def run_fortran(shell, text):
    if not shutil.which("gfortran"):
        pytest.skip("the page has a Fortran program, and there is no gfortran")
    Path("sample.f90").write_text(text)
    module = [ROOT / "bindings/fortran" / name for name in ("weft.f90", "weft_fortran.c")]
    options = [*sanitizer(), f"-I{ROOT}/include"]
    shell("gfortran", *options, *module, "sample.f90", *LINKING, "-o", "sample")
    return shell("./sample")


def run_python(shell, text):
    if not any(BUILD.glob("python/weft/_core*.so")):
        pytest.skip("the page has a Python program, and the build has no Python package")
    Path("sample.py").write_text(text)
    settings = [f"PYTHONPATH={BUILD}/python"]
    if sanitizer():
        runtime = shell("cc", "-print-file-name=libasan.so").strip()
        settings += [f"LD_PRELOAD={runtime} libstdc++.so.6", "ASAN_OPTIONS=detect_leaks=0"]
    return shell("env", *settings, sys.executable, "sample.py")


def sanitizer():
    is_on = "WEFT_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
    return ["-fsanitize=address,undefined"] * is_on


def run_program(shell, block):
    if block.language == "c":
        Path("sample.c").write_text(block.text)
        return run_c(shell, "sample.c")
    return (run_fortran if block.language == "fortran" else run_python)(shell, block.text)


def run_console(shell, text):
    for command, shown in re.findall(
        r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE
    ):
        assert_shows(shell("sh", "-c", command, fails=shown.startswith("weft: ")), shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_samples_of_a_page(page, shell):
    blocks = [Block(*match) for match in FENCE.findall(page.read_text())]
    if not any(block.language not in ("", "sh") for block in blocks):
        pytest.skip("the page has no samples")
    for block, after in zip(blocks, [*blocks[1:], Block("", "", "")], strict=True):
        if block.file:
            Path(block.file).write_text(block.text)
        elif block.language == "console":
            run_console(shell, block.text)
        elif re.search(WHOLE.get(block.language, "(?!)"), block.text, re.MULTILINE):
            assert_shows(
                run_program(shell, block), after.text if after.language == "text" else "..."
            )
        elif block.language not in ("", "sh", "text"):
            is_excerpt = any(essence(block.text) in source for source in sources())
            assert is_excerpt, f"no test runs this sample:\n{block.text}"


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("samples/*.c")), ids=lambda p: p.stem
)
def test_a_program_that_excerpts_come_from(path, shell):
    assert run_c(shell, path) == ""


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
