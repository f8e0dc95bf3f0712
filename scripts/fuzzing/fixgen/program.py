"""A generated program: its files, its configurations and how it is linted."""

import json
from dataclasses import dataclass
from pathlib import Path

from lib.checkout import DATABASE

# What each rank prints, and what it prints too if a side effect did not happen.
RIGHT, LOST = "right", "lost"
COMPILERS = {".c": "mpicc.mpich", ".cpp": "mpicxx.mpich", ".F90": "mpif90.mpich"}


@dataclass(frozen=True)
class Configuration:
    flags: tuple[str, ...] = ()
    # A build without MPI is only compiled.
    has_mpi: bool = True

    def __str__(self) -> str:
        return "with " + (" ".join(self.flags) or "no flags")


@dataclass(frozen=True)
class Program:
    name: str
    fault: str
    # What makes the fix hard. A plain program has none.
    twists: tuple[str, ...]
    files: dict[str, str]
    configurations: tuple[Configuration, ...]
    # The entries of its compile database, if it has one.
    database: tuple[Configuration, ...]
    # The linter's paths and flags.
    words: tuple[str, ...]
    # For each side of a message, the pieces of text that spell its datatype.
    sides: tuple[tuple[str, ...], ...]
    # Pieces of text that have a side effect.
    effects: tuple[str, ...]

    @property
    def sources(self) -> list[str]:
        return [file for file in self.files if Path(file).suffix in COMPILERS]

    @property
    def compiler(self) -> str:
        return COMPILERS[Path(self.sources[0]).suffix]

    def write(self, folder: Path, files: dict[str, str]) -> None:
        """Writes one version of the program into a new folder."""
        folder.mkdir(parents=True)
        for file, text in files.items():
            (folder / file).write_text(text)
        entries = [
            {
                "directory": str(folder.absolute()),
                "file": file,
                "arguments": [self.compiler, *configuration.flags, "-c", file],
            }
            for configuration in self.database
            for file in self.sources
        ]
        if entries:
            (folder / DATABASE).write_text(json.dumps(entries, indent=1))

    def read(self, folder: Path) -> dict[str, str]:
        return {file: (folder / file).read_text() for file in self.files}
