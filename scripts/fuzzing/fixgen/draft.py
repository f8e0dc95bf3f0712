"""The choices that programs of all languages share, while one is being written."""

from itertools import combinations
from pathlib import Path
from random import Random
from typing import TypeVar

from .program import COMPILERS, Configuration, Program

T = TypeVar("T")
PLAIN_SHARE = 0.35


class Draft:
    def __init__(self, seed: str) -> None:
        self.random = Random(seed)
        self.is_plain = self.chance(PLAIN_SHARE)
        self.twists: list[str] = []
        self.sides: list[tuple[str, ...]] = []
        self.effects: list[str] = []
        # Flags that the program is built both with and without.
        self.options: list[str] = []
        # Flags that the linter is always given.
        self.linted_with: list[str] = []
        self.other_builds: list[Configuration] = []
        self.hides_flags = False
        self._macros: list[str] = []
        self._serial = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def name(self, stem: str) -> str:
        self._serial += 1
        return f"{stem}{self._serial}"

    def twist(self, name: str, probability: float) -> bool:
        """Offers something that makes a fix hard. If true, the caller writes it."""
        if self.is_plain or not self.chance(probability):
            return False
        self.twists.append(name)
        return True

    def one_twist(self, probability: float, *names: str) -> str:
        """Offers twists that exclude each other. The result is one, or empty."""
        name = self.pick(*names)
        return name if self.twist(name, probability) else ""

    def _macro(self) -> str:
        """A macro to test. There are few, since each doubles the builds."""
        if not self._macros or (len(self._macros) == 1 and self.chance(0.25)):
            self._macros.append(self.name(self.pick("SMALL", "CHECKED", "LEGACY")))
            self.options.append(f"-D{self._macros[-1]}")
        return self.pick(*self._macros)

    def arms(self, usual: str, other: str) -> str:
        """Conditional text, of which `other` counts if the macro is set."""
        macro = self._macro()
        if not other or (usual and self.chance(0.3)):
            test, first, second = f"#ifndef {macro}", usual, other
        else:
            test = self.pick(f"#ifdef {macro}", f"#if defined({macro})")
            first, second = other, usual
        rest = f"#else\n{second}\n" if second else ""
        return f"\n{test}\n{first}\n{rest}#endif\n"

    def finish(self, name: str, fault: str, files: dict[str, str]) -> Program:
        builds = [
            Configuration(flags)
            for size in range(len(self.options) + 1)
            for flags in combinations(self.options, size)
        ]
        fit = [b for b in builds if set(self.linted_with) <= set(b.flags)]
        linted = fit[0] if self.chance(0.8) else self.pick(*fit)
        sources = [file for file in files if Path(file).suffix in COMPILERS]
        path = "."
        if len(sources) > 1 and self.twist("one file named", 0.4):
            path = self.pick(*sources)
        database: list[Configuration] = []
        if self.hides_flags:
            linted, words = builds[0], [path]
        elif self.chance(0.5):
            words = [path, "--", *linted.flags]
        else:
            words = ["-p", ".", path]
            is_full = len(builds) > 1 and self.twist("all builds in view", 0.3)
            database = builds if is_full else [linted]
        others = [build for build in builds if build != linted] + self.other_builds
        return Program(
            name,
            fault,
            tuple(dict.fromkeys(self.twists)),
            files,
            (linted, *others),
            tuple(database),
            tuple(words),
            tuple(self.sides),
            tuple(self.effects),
        )
