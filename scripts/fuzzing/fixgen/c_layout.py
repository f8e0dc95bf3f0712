"""Spreads the parts of a C or C++ program over functions and files."""

import re

from .c_writer import WORLD, CWriter, Function, Part
from .program import RIGHT, Configuration

MPI_NAME = re.compile(r"\bMPI_\w+")
HANDLES = "Aint", "Comm", "Datatype", "File", "Op", "Status"
# What a fix may need of a portability layer.
SPARE_NAMES = (
    "IN_PLACE INT LONG LONG_LONG UNSIGNED_LONG DOUBLE FLOAT LOR ANY_TAG ANY_SOURCE "
    "STATUS_IGNORE Type_commit Type_free Comm_free Sendrecv_replace"
).split()


def place(w: CWriter, part: Part) -> str:
    """The statements by which `main` runs a part."""
    text = part.text
    if w.is_cxx and w.twist("lambda", 0.15):
        text = f"auto run = [&] {{\n{text}\n}};\nrun();"
    elif part.needs_function or w.chance(0.4 if w.is_plain else 0.7):
        name = w.name("phase")
        head, body = f"int {name}(int rank, int size)", f"int bad = 0;\n{text}"
        text = f"bad += {name}(rank, size);"
        if w.twist("function that asks for its rank", 0.3):
            head, text = f"int {name}(void)", f"bad += {name}();"
            body = f"{ask_rank()}\n{body}"
        w.functions.append(Function(head, f"{body}\nreturn bad;", w.home("part", 0.5)))
    return f"if ({part.test}) {{\n{text}\n}}" if part.test else f"{{\n{text}\n}}"


def ask_rank() -> str:
    calls = f"MPI_Comm_rank({WORLD}, &rank);\nMPI_Comm_size({WORLD}, &size);"
    return f"int rank, size;\n{calls}"


def lay_out(w: CWriter, parts: list[Part]) -> dict[str, str]:
    steps = "\n".join([place(w, part) for part in parts])
    main = f"""int main(int argc, char **argv) {{
        MPI_Init(&argc, &argv);
        int bad = 0;
        {ask_rank()}
        {steps}
        puts(bad ? "wrong" : "{RIGHT}");
        MPI_Finalize();
        return 0;
        }}"""

    def define(home: str, prefix: str) -> list[str]:
        some = [function for function in w.functions if function.home == home]
        return [f"{prefix}{f.head} {{\n{f.body}\n}}" for f in some]

    common = [f"#include <{name}>" for name in dict.fromkeys(["mpi.h", *w.includes])]
    common += dict.fromkeys(w.definitions)
    files = {}
    if all(function.home == "main" for function in w.functions):
        prefix = w.pick("static ", "static ", "")
        files["main" + w.suffix] = "\n".join([*common, *define("main", prefix), main])
    else:
        common += [f"{f.head};" for f in w.functions if f.home != "header"]
        files["app.h"] = "\n".join(common + define("header", "static inline "))
        texts = ["\n".join([*define("main", ""), main]), *define("apart", "")]
        for i, text in enumerate(texts):
            name = f"part{i}" if i else "main"
            files[name + w.suffix] = f'#include "app.h"\n{text}'
    files |= w.files
    if not w.is_cxx and not w.files and w.twist("portability layer", 0.1):
        files = add_layer(w, files)
    return {name: indent(text) for name, text in files.items()}


def add_layer(w: CWriter, files: dict[str, str]) -> dict[str, str]:
    """Spells MPI's names through macros, for which a serial build has stubs."""

    def rename(text: str) -> str:
        return MPI_NAME.sub(r"my_\g<0>", text).replace("<mpi.h>", '"layer.h"')

    names = set(MPI_NAME.findall("\n".join(files.values())))
    if w.chance(0.5):
        names |= {f"MPI_{name}" for name in SPARE_NAMES}
    stubs, macros = [], ["#include <mpi.h>"]
    for name in sorted(names):
        macros.append(f"#define my_{name} {name}")
        if name.removeprefix("MPI_") in HANDLES:
            stubs.append(f"typedef int my_{name};")
        elif name.isupper():
            stubs.append(f"#define my_{name} 0")
        else:
            stubs.append(f"static inline int my_{name}() {{ return 0; }}")
    w.sides = [tuple(map(rename, side)) for side in w.sides]
    w.other_builds.append(Configuration(("-DSERIAL",), has_mpi=False))
    layer = "\n".join(["#ifdef SERIAL", *stubs, "#else", *macros, "#endif"])
    return {name: rename(text) for name, text in files.items()} | {"layer.h": layer}


def indent(text: str) -> str:
    lines, depth = [], 0
    for line in filter(None, map(str.strip, text.splitlines())):
        depth -= line.startswith("}")
        lines.append(line if line.startswith("#") else "  " * depth + line)
        depth += line.endswith("{")
    return "\n".join(lines) + "\n"
