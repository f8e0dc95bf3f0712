"""Fixes programs and holds the results against the programs as they were."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from lib.linter import LintError, lint

from .mpich import Build, Mpich
from .program import Configuration, Program
from .text import changed_sides, losses

SECONDS = 300


@dataclass
class Verdict:
    program: Program
    # The files after each option that changed some.
    versions: dict[str, dict[str, str]] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    is_reported: bool = False
    # Whether it went wrong in the linted configuration, and is right now.
    is_repaired: bool = False

    @property
    def is_changed(self) -> bool:
        return "fix" in self.versions


class Judge:
    """Judges one batch of programs, which share their MPI jobs."""

    def __init__(self, tool: Path, mpich: Mpich, folder: Path) -> None:
        self._tool, self._mpich, self._folder = tool, mpich, folder

    def judge(self, programs: list[Program], is_thorough: bool) -> list[Verdict]:
        verdicts = [Verdict(program) for program in programs]
        for verdict in verdicts:
            program = verdict.program
            program.write(self._path(program, "before"), program.files)
            try:
                self._lint(verdict)
            except LintError as error:
                verdict.failures.append(str(error))
            for how in program.configurations if is_thorough else ():
                self._build_original(program, how)
        self._run([verdict for verdict in verdicts if verdict.is_changed])
        return verdicts

    def _path(self, program: Program, version: str) -> Path:
        return self._folder / program.name / version

    def _fix(self, verdict: Verdict, option: str) -> int:
        """Fixes a new copy. The result is how many sides of its message changed."""
        program = verdict.program
        folder = self._path(program, option)
        program.write(folder, program.files)
        findings = lint(self._tool, folder, [f"--{option}", *program.words], SECONDS)
        fixed = program.read(folder)
        if fixed != program.files:
            verdict.versions[option] = fixed
        verdict.is_reported |= bool(findings or verdict.versions)
        changed, sides = changed_sides(program, fixed), len(program.sides)
        if 0 < changed < sides:
            verdict.failures.append(
                f"--{option} changes {changed} of a message's {sides} sides"
            )
        return changed

    def _lint(self, verdict: Verdict) -> None:
        program = verdict.program
        # --fix-notes includes --fix, so it matters only if that leaves a side.
        if self._fix(verdict, "fix") < len(program.sides) and verdict.is_reported:
            self._fix(verdict, "fix-notes")
        if verdict.is_changed:
            verdict.failures += losses(program, verdict.versions["fix"])

    def _new_findings(self, program: Program, how: Configuration) -> list[str]:
        try:
            if found := self._findings(program, "fix", how):
                found -= self._findings(program, "before", how)
        except LintError as error:
            return [f"{how}, {error}"]
        return [f"{how}, {file} has a new {check} finding" for file, check in found]

    def _findings(
        self, program: Program, version: str, how: Configuration
    ) -> Counter[tuple[str, str]]:
        words = [*program.sources, "--", *how.flags]
        findings = lint(self._tool, self._path(program, version), words, SECONDS)
        return Counter((Path(f.file).name, f.check) for f in findings)

    def _build_original(self, program: Program, how: Configuration) -> Build:
        build = self._mpich.build(program, self._path(program, "before"), how)
        if build.error:
            raise RuntimeError(f"{program.name} does not compile {how}: {build.error}")
        return build

    def _run(self, verdicts: list[Verdict]) -> None:
        """An original is built only where it decides the verdict."""
        fixed = [
            (verdict, self._mpich.build(program, self._path(program, "fix"), how))
            for verdict in verdicts
            for program in [verdict.program]
            for how in program.configurations
        ]
        self._mpich.run([after for _, after in fixed])
        originals = []
        for verdict, after in fixed:
            program, how = verdict.program, after.configuration
            if after.can_run:
                verdict.failures += self._new_findings(program, how)
            if after.error or (how.has_mpi and not after.is_right):
                if harm := self._harm(self._build_original(program, how), after):
                    verdict.failures.append(f"{how}, {harm}")
            if after.loses_effect:
                verdict.failures.append(f"{how}, a side effect is lost or repeated")
            if after.is_right and how == program.configurations[0]:
                originals.append((verdict, self._build_original(program, how)))
        self._mpich.run([before for _, before in originals])
        for verdict, before in originals:
            verdict.is_repaired = not before.is_right

    def _harm(self, before: Build, after: Build) -> str:
        if after.error:
            return f"it no longer compiles: {after.error}"
        self._mpich.run_alone(before)
        if before.is_right and not after.has_ended:
            # A busy machine may have made it look like a hang.
            self._mpich.run_alone(after)
        if after.is_right or not before.is_right:
            return ""
        return "its result is now wrong" if after.has_ended else "it aborts or hangs"
