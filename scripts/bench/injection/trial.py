"""Lints a changed copy of one file, and says who noticed the change."""

import difflib
import shlex
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lib.checkout import Unit, write_database
from lib.linter import Finding, LintError, lint
from bench.peers import AST_CHECKS, lint_with_peer

from .project import Injection, Project
from .syntax import parse

SECONDS = 300
Linter = Callable[[Path], list[Finding]]


@dataclass(frozen=True)
class Tool:
    path: Path
    words: tuple[str, ...]

    def __call__(self, file: Path) -> list[Finding]:
        return lint(self.path, file.parent, [*self.words, "-p", "."], SECONDS)


def peer(file: Path) -> list[Finding]:
    return lint_with_peer(AST_CHECKS, file.parent, ["-p", ".", str(file)])


@dataclass(frozen=True)
class Verdict:
    project: str
    injection: Injection
    # For each linter.
    caught: list[bool]
    failures: list[str]


def write_copy(project: Project, unit: Unit, text: str, folder: Path) -> Unit:
    """A project of one file."""
    copy = unit.copy(folder / unit.file.name, text)
    write_database(folder, [copy])
    if (project.checkout / ".clang-tidy").is_file():
        shutil.copy(project.checkout / ".clang-tidy", folder)
    return copy


def places(findings: list[Finding]) -> set[tuple[str, int, str]]:
    return {(Path(each.file).name, each.line, each.check) for each in findings}


@cache
def old_places(
    linter: Linter, project: Project, unit: Unit
) -> set[tuple[str, int, str]]:
    with tempfile.TemporaryDirectory() as folder:
        return places(linter(write_copy(project, unit, unit.text(), Path(folder)).file))


def judge(
    project: Project, linters: list[Linter], injection: Injection
) -> Verdict | None:
    """None if the changed file does not compile. A linter that fails has missed."""
    unit, fault = injection.unit, project.faults[injection.kind]
    verdict = Verdict(project.name, injection, [], [])
    with tempfile.TemporaryDirectory() as folder:
        text = injection.edit.apply(unit.text())
        copy = write_copy(project, unit, text, Path(folder))
        for linter in linters:
            try:
                new = {at for at in places(linter(copy.file)) if fault.fits(at[2])}
                # The unchanged file is linted only if that can alter the verdict.
                new = new and new - old_places(linter, project, unit)
            except LintError as error:
                with parse(copy) as tree:
                    if not tree:
                        return None
                verdict.failures.append(str(error))
                new = set()
            verdict.caught.append(bool(new))
    return verdict


def changed_lines(injection: Injection, context: int) -> list[str]:
    old, name = injection.unit.text(), str(injection.unit.file)
    new = injection.edit.apply(old)
    return list(
        difflib.unified_diff(
            old.split("\n"), new.split("\n"), name, name, n=context, lineterm=""
        )
    )


def keep(project: Project, tool: Tool, injection: Injection, misses: Path) -> None:
    unit = injection.unit
    name = "-".join(unit.file.relative_to(unit.file.parent.parent).parts)
    folder = misses / injection.kind / f"{project.name}-{name}-{injection.line}"
    folder.mkdir(parents=True, exist_ok=True)
    write_copy(project, unit, injection.edit.apply(unit.text()), folder)
    diff = "\n".join(changed_lines(injection, context=12)) + "\n"
    (folder / "diff").write_bytes(diff.encode("latin-1", errors="replace"))
    command = [str(tool.path), "--no-cache", *tool.words, "-p", str(folder)]
    (folder / "command").write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    (folder / "command").chmod(0o755)
