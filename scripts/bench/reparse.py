"""Measures what the checks add to mpi-clangd's reparse of lulesh-comm.cc."""

import json
import os
import sys
import tempfile
from pathlib import Path

from bench.lsp_client import Editor

FAULT = "void planted(double x) { MPI_Send(&x, 1, MPI_INT, 1, 0, MPI_COMM_WORLD); }\n"


def start(server: str, file: Path, home: Path, checks_on: bool) -> Editor:
    """A server that is shown to run the checks, or not to."""
    (home / "clangd").mkdir(parents=True)
    config = {
        "Diagnostics": {"ClangTidy": {"Add" if checks_on else "Remove": "mpi-*"}},
        "Index": {"StandardLibrary": False, "Background": "Skip"},
    }
    (home / "clangd/config.yaml").write_text(json.dumps(config))
    editor = Editor(
        [server, "--log=error"],
        flags=["-DUSE_MPI=1"],
        env={**os.environ, "XDG_CONFIG_HOME": str(home)},
    )
    found = editor.show(file, file.read_text() + FAULT)
    if errors := [each["message"] for each in found if each["severity"] == 1]:
        sys.exit(f"{file} does not compile: {errors[0]}")
    if any(each.get("code") == "mpi-type-mismatch" for each in found) != checks_on:
        sys.exit("the checkout's configuration turns the checks on or off")
    return editor


def cpu_ms(editor: Editor) -> float:
    """Unlike the clock's time, this hardly grows on a busy machine."""
    stat = Path(f"/proc/{editor.server.pid}/stat").read_text()
    user, system = stat.rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) * 1000 / os.sysconf("SC_CLK_TCK")


def reparse_seconds(server: str, file: Path, edits: int) -> tuple[float, float]:
    """The CPU time that the checks add to an edit, and the time without them."""
    with tempfile.TemporaryDirectory() as homes:
        on = start(server, file, Path(homes, "on"), checks_on=True)
        off = start(server, file, Path(homes, "off"), checks_on=False)
        on_start, off_start = cpu_ms(on), cpu_ms(off)
        # In turns, so that both see the same load on the machine.
        for edit in range(edits):
            for editor in (on, off):
                editor.show(file, f"{file.read_text()}// {edit}\n")
        on_ms, off_ms = cpu_ms(on) - on_start, cpu_ms(off) - off_start
        on.close()
        off.close()
    return (on_ms - off_ms) / edits / 1000, off_ms / edits / 1000
