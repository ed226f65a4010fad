"""Lists what users' programs can depend on, a line for each name.

WEFT_BUILD=build python -m tests.interface.surface > tests/interface/promised.txt
"""

import inspect
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.places import BUILD, ROOT


def output_of(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def clang_on_headers(*options):
    """MPI's header is a stand-in, so that the list is the same with any MPI or none."""
    text = "".join(f'#include "{path}"\n' for path in sorted(ROOT.glob("include/weft/*.h")))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "mpi.h").write_text("typedef int MPI_Comm;")
        folders = [f"-I{ROOT}/include", f"-I{folder}"]
        return output_of("clang", "-xc", "-DWEFT_NO_LINES", *folders, *options, "-", input=text)


def type_of(node):
    return node["type"]["qualType"].replace("_Bool", "bool")


def value_of(node):
    return node.get("value") or value_of(node["inner"][0])


def declarations(node):
    kind, name = node["kind"], node.get("name", "")
    members = [m for m in node.get("inner", []) if m["kind"] in ("FieldDecl", "EnumConstantDecl")]
    if kind == "EnumDecl":
        return [f"constant {m['name']} = {value_of(m)}" for m in members if "WEFT_" in m["name"]]
    if not name.startswith("weft_"):
        return []
    if kind == "RecordDecl":
        return [f"member {name}.{m['name']}: #{k}, {type_of(m)}" for k, m in enumerate(members)]
    return [f"{'function' if kind == 'FunctionDecl' else 'type'} {name}: {type_of(node)}"]


def in_c():
    tree = json.loads(clang_on_headers("-fsyntax-only", "-Xclang", "-ast-dump=json"))
    for node in tree["inner"]:
        yield from declarations(node)
    macros = re.findall(r"^#define (WEFT_\w+)(\(.*?\)| \d+$)?", clang_on_headers("-E", "-dM"), re.M)
    for name, rest in macros:
        if not re.fullmatch(r"WEFT_(\w+_H|NO_LINES|VERSION_\w+)", name):
            yield f"macro {name}{rest}"


def call_form(thing):
    """The parameters alone: each Python spells annotations in its own way."""
    if not inspect.isfunction(thing):
        return ""
    parameters = inspect.signature(thing).parameters.values()
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))


def in_python():
    """The language's functions are among these."""
    sys.path.insert(0, str(BUILD / "python"))
    import weft

    for name, thing in vars(weft).items():
        if name.startswith("_"):
            continue
        yield f"{name}{call_form(thing)}"
        if inspect.isclass(thing) and thing.__module__.startswith("weft"):
            for member, value in vars(thing).items():
                is_special = member == "__call__" or (member == "__init__" and name != "Array")
                if is_special or not member.startswith("_"):
                    yield f"{name}.{member}{call_form(value)}"


def in_fortran():
    text = (ROOT / "bindings/fortran/weft.F90").read_text().replace("&\n", "")
    for names in re.findall(r"^[^!\n]*\bpublic\b.*?::(.*)", text, re.M):
        yield from re.findall(r"\bweft_\w+", names, re.I)


def in_command():
    text = output_of(BUILD / "weft", "--help").partition("Examples:")[0]
    return re.findall(r"^  ([a-z]+)", text, re.M) + re.findall(r"(?<=\s)--?[a-zA-Z][-\w]*", text)


PARTS = {"c": in_c, "command": in_command, "fortran": in_fortran, "python": in_python}


def surface(part):
    return {f"{part} {line}" for line in PARTS[part]()}


if __name__ == "__main__":
    print("\n".join(line for part in PARTS for line in sorted(surface(part))))
