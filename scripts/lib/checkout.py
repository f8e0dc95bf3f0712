"""A checkout's compile database, and the options that measuring scripts share."""

import argparse
import json
import re
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATABASE = "compile_commands.json"
C_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".C")
FORTRAN_SUFFIXES = (".f", ".F", ".f90", ".F90")
# With any prefix, as in hypre_MPI_Bcast.
MPI_CALL = re.compile(r"\b(\w*?)MPI_([A-Z][a-z]\w*)\s*\(")
OUTPUT_FLAGS = ("-o", "-MF", "-MT", "-MQ")
ACTION_FLAGS = ("-c", "-MD", "-MMD")


@dataclass(frozen=True)
class Unit:
    """A source file and the flags that say what it means."""

    file: Path
    folder: Path
    flags: tuple[str, ...]

    def text(self) -> str:
        """One character for each byte, so that Clang's offsets index it."""
        return self.file.read_bytes().decode("latin-1")

    def calls_mpi(self) -> bool:
        return bool(MPI_CALL.search(self.text()))

    def copy(self, file: Path, text: str) -> "Unit":
        """Writes a file elsewhere that still finds the headers beside this one."""
        file.write_bytes(text.encode("latin-1"))
        return Unit(file, self.folder, ("-iquote", str(self.file.parent), *self.flags))


def meaningful_flags(words: list[str], folder: Path, file: Path) -> tuple[str, ...]:
    return tuple(
        word
        for previous, word in zip(words, words[1:])
        if previous not in OUTPUT_FLAGS
        and word not in OUTPUT_FLAGS + ACTION_FLAGS
        and not (word.endswith(file.suffix) and (folder / word).resolve() == file)
    )


def read_units(checkout: Path, suffixes: tuple[str, ...] = C_SUFFIXES) -> list[Unit]:
    """Such files of the database, each with its first entry's flags."""
    units: dict[Path, Unit] = {}
    for entry in json.loads((checkout / DATABASE).read_bytes()):
        folder = checkout / entry["directory"]
        file = (folder / entry["file"]).resolve()
        if file.suffix in suffixes and file.is_file() and file not in units:
            words = entry.get("arguments") or shlex.split(entry["command"])
            units[file] = Unit(file, folder, meaningful_flags(words, folder, file))
    return [units[file] for file in sorted(units)]


def write_database(folder: Path, units: list[Unit]) -> None:
    entries = [
        {
            "directory": str(unit.folder),
            "file": str(unit.file),
            "arguments": ["cc", *unit.flags, "-c", str(unit.file)],
        }
        for unit in units
    ]
    (folder / DATABASE).write_text(json.dumps(entries, indent=1))


def folder_with_database(word: str) -> Path:
    if not (Path(word) / DATABASE).is_file():
        raise argparse.ArgumentTypeError(f"{word} has no {DATABASE}")
    return Path(word).resolve()


def program(word: str) -> Path:
    found = shutil.which(word)
    if not found:
        raise argparse.ArgumentTypeError(f"cannot run {word}")
    return Path(found).absolute()


def positive(word: str) -> int:
    if int(word) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(word)


def some_of(choices: list[str]) -> Callable[[str], list[str]]:
    def read(word: str) -> list[str]:
        if not set(word.split(",")) <= set(choices):
            raise argparse.ArgumentTypeError(f"choose from {','.join(choices)}")
        return [choice for choice in choices if choice in word.split(",")]

    return read


def parser_with_tool(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    tool = str(ROOT / "build/bin/mpi-tidy")
    parser.add_argument("--tool", type=program, default=tool, help="a path or command")
    return parser
