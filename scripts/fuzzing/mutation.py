"""The project's own test programs, and damaged copies of them, for scripts/fuzz."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

LANGUAGES = {
    "c": (".c",),
    "c++": (".cpp",),
    "fortran": (".f", ".F", ".f90", ".F90"),
    "python": (".py",),
}
HEADERS = (".h", ".inc")
SPLIT_FILE_MARK = re.compile(r"^(?:#|//|!)--- (\S+)\n", re.MULTILINE)
NUMBER = re.compile(r"\b\d+\b")
NAME = re.compile(r"\b[A-Za-z_]\w*")
MPI_NAME = re.compile(r"\bMPI[_.]\w+", re.IGNORECASE)
OPERATOR = re.compile(r" (?:[-+*/%]|[<>=!]=|[<>]) ")
ARGUMENT = re.compile(r", [^,()\n]+")
TOKEN = re.compile(r"\w+|\S")
# The tests' directives are comments, which no front end reads.
COMMENT = re.compile(r"^\s*(?://|!(?!\$)|# ).*\n", re.MULTILINE)
EXTREMES = [0, -1, 1, 2**15, 2**31 - 1, -(2**31), 2**32, 2**63 - 1, 2**64, 10**30]


@dataclass(frozen=True)
class Program:
    name: str
    text: str
    # Those beside it, by name.
    headers: dict[str, str]


def read(file: Path) -> str:
    return file.read_bytes().decode("latin-1")


def find_programs(folder: Path) -> Iterator[Program]:
    """Those that name MPI, in files of their own or as parts of a split-file test."""
    suffixes = tuple(suffix for each in LANGUAGES.values() for suffix in each)
    for file in sorted(folder.rglob("*")):
        if file.suffix not in (*suffixes, ".test") or "unit" in file.parent.name:
            continue
        first, *rest = SPLIT_FILE_MARK.split(read(file))
        parts = dict(zip(rest[::2], rest[1::2])) or {file.name: first}
        beside = (each for each in file.parent.iterdir() if each.suffix in HEADERS)
        headers = {each.name: read(each) for each in beside}
        headers |= {Path(n).name: t for n, t in parts.items() if n.endswith(HEADERS)}
        for name, text in parts.items():
            if name.endswith(suffixes) and MPI_NAME.search(text):
                yield Program(Path(name).name, COMMENT.sub("", text), headers)


def replace(text: str, pattern: re.Pattern[str], new: list[str], dice: Random) -> str:
    places = [found.span() for found in pattern.finditer(text)]
    if not places:
        return text
    begin, end = dice.choice(places)
    return text[:begin] + dice.choice(new) + text[end:]


def truncate(text: str, dice: Random) -> str:
    return text[: dice.randint(0, len(text))]


def change_byte(text: str, dice: Random) -> str:
    return replace(text, re.compile("."), [chr(code) for code in range(256)], dice)


def change_token(text: str, dice: Random) -> str:
    return replace(text, TOKEN, ["", *"(){}[]&*,;:"], dice)


def change_argument(text: str, dice: Random) -> str:
    return replace(text, ARGUMENT, ["", *ARGUMENT.findall(text)], dice)


def change_number(text: str, dice: Random) -> str:
    return replace(text, NUMBER, list(map(str, EXTREMES)), dice)


def change_operator(text: str, dice: Random) -> str:
    return replace(text, OPERATOR, [f" {o} " for o in (*"+-*/%<>", "<<", "==")], dice)


def change_name(text: str, dice: Random) -> str:
    pattern = dice.choice([NAME, MPI_NAME])
    return replace(text, pattern, pattern.findall(text), dice)


def change_line(text: str, dice: Random) -> str:
    """Drops, repeats or moves one."""
    lines = text.split("\n")
    at = dice.randrange(len(lines))
    line = lines[at] if dice.random() < 0.3 else lines.pop(at)
    if dice.random() < 0.7:
        lines.insert(dice.randint(0, len(lines)), line)
    return "\n".join(lines)


# Most weight goes to changes that still compile, since only those reach the engine.
MUTATIONS: dict[Callable[[str, Random], str], int] = {
    truncate: 2,
    change_byte: 1,
    change_token: 2,
    change_argument: 3,
    change_number: 6,
    change_operator: 3,
    change_name: 3,
    change_line: 4,
}


def mutate(text: str, dice: Random) -> str:
    weights = list(MUTATIONS.values())
    for mutation in dice.choices(list(MUTATIONS), weights, k=dice.choice([1, 1, 2, 4])):
        text = mutation(text, dice)
    return text
