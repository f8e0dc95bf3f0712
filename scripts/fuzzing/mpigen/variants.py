"""Rearranges a generated program without changing what its ranks do."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from .program import HEADERS, Program

Files = dict[str, str]
MAIN = "int main(int argc, char **argv) {"
INIT = "  MPI_Init(&argc, &argv);"
QUERIES = """\
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);"""
LOGGER = f"""\
{HEADERS}
static int entries;
static double last;
void note(const char *what, int line) {{
  double now = MPI_Wtime();
  fprintf(stderr, "%d: %s %d after %g s\\n", entries++, what, line, now - last);
  last = now;
}}
"""


@dataclass(frozen=True)
class Parts:
    """A program's helpers by their heads, and `main` after it knows its rank."""

    helpers: dict[str, str]
    work: str
    ending: str

    @staticmethod
    def of(program: Program) -> "Parts":
        before, _, main = program.text.partition(MAIN)
        helpers = re.findall(r"^static void (.*?) \{\n(.*?)^\}", before, re.M | re.S)
        body = main.partition(QUERIES)[2]
        end = re.search(r"^  (MPI_Finalize\(\)|return 0);", body, re.M)
        assert end, "main ends with a return"
        return Parts(dict(helpers), body[: end.start()], body[end.start():])


def as_written(program: Program) -> Files:
    return {"main.c": program.text}


def split(program: Program) -> Files:
    """Each function gets a file, and the rank and the size become globals."""
    parts = Parts.of(program)
    bodies = {**parts.helpers, "start(void)": QUERIES, "work(int argc)": parts.work}
    prototypes = "".join(f"void {head};\n" for head in bodies)
    files = {
        f"{head.partition('(')[0]}.c": f'#include "job.h"\nvoid {head} {{\n{body}\n}}\n'
        for head, body in bodies.items()
    }
    files["job.h"] = f"{HEADERS}\nextern int rank, size;\n{prototypes}"
    files["main.c"] = (
        f'#include "job.h"\nint rank, size;\n{MAIN}\n{INIT}\n'
        f"  start();\n  work(argc);\n{parts.ending}"
    )
    return files


def in_class(program: Program) -> Files:
    """A constructor keeps the rank in a member, and a virtual method works."""
    parts = Parts.of(program)
    bodies = {**parts.helpers, "work(int argc)": parts.work}
    methods = "".join(f"void Job::{head} {{\n{bodies[head]}}}\n" for head in bodies)
    methods = re.sub(r"(\w+) = (?=[cm]alloc\()", r"\1 = (decltype(\1))", methods)
    declared = "".join(f"  void {head};\n" for head in bodies)
    return {
        "job.h": f"{HEADERS}\nstruct Task {{ virtual void work(int argc) = 0; }};\n"
        f"class Job : public Task {{\n  int rank, size;\n{declared}"
        "public:\n  Job();\n};\n",
        "start.cpp": f'#include "job.h"\nJob::Job() {{\n{QUERIES}\n}}\n',
        "job.cpp": f'#include "job.h"\n{methods}',
        "main.cpp": f'#include "job.h"\n{MAIN}\n{INIT}\n'
        f"  Job job;\n  Task &task = job;\n  task.work(argc);\n{parts.ending}",
    }


def with_logger(program: Program) -> Files:
    """A function of another file is called after each call of MPI."""
    logged = re.sub(
        r"^( +MPI_(?!Finalize)\w+\(.*\);)$",
        r'\1 note("after", __LINE__);',
        program.text,
        flags=re.M,
    )
    return {"main.c": f"void note(const char *, int);\n{logged}", "log.c": LOGGER}


def under_option(program: Program) -> Files:
    """A word of the command line can switch all the work off."""
    work = Parts.of(program).work
    guarded = f'\n  if (argc < 3 || strcmp(argv[2], "--skip") != 0) {{{work}  }}\n'
    text = program.text.replace(QUERIES + work, QUERIES + guarded)
    return {"main.c": f"#include <string.h>\n{text}"}


VARIANTS: dict[str, Callable[[Program], Files]] = {
    "split over files": split,
    "moved into a class": in_class,
    "given a logger": with_logger,
    "under an option": under_option,
}
