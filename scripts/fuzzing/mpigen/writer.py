"""Writes C text, and decides at which site a program gets its one fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random

WORLD = "MPI_COMM_WORLD"


@dataclass(frozen=True)
class Scope:
    """A place that all ranks of a communicator reach together."""

    # The sizes of the communicators that get here in a real run.
    sizes: tuple[int, ...]
    comm: str = WORLD
    rank: str = "rank"
    size: str = "size"
    depth: int = 0
    is_world: bool = True
    repeats: bool = False
    may_test_argc: bool = True

    @property
    def is_live(self) -> bool:
        """Whether a fault here is sure to be reached, by ranks that have peers."""
        return max(self.sizes, default=0) > 1


class Writer:
    def __init__(self, seed: str, suffix: str, fault_site: int | None = None):
        self.random = Random(seed)
        self.suffix = suffix
        self.functions: list[str] = []
        # The kind of each fault that could have been injected so far.
        self.sites: list[str] = []
        self._fault_site = fault_site
        self._lines: list[str] = []
        self._cleanups: list[list[str]] = []
        self._serial = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def serial(self) -> int:
        self._serial += 1
        return self._serial

    def name(self, stem: str) -> str:
        return f"{stem}{self.serial()}"

    def fault(self, scope: Scope, kind: str) -> bool:
        """Offers a site for a fault. If true, the caller must write that fault."""
        if not scope.is_live:
            return False
        self.sites.append(kind)
        if len(self.sites) - 1 != self._fault_site:
            return False
        self.line(f"/* Injected fault: {kind}. */")
        return True

    def line(self, *lines: str) -> None:
        self._lines += ["  " * len(self._cleanups) + line for line in lines]

    def defer(self, line: str) -> None:
        """Writes a line at the end of the current block, last one first."""
        self._cleanups[-1].append(line)

    def defer_free(self, scope: Scope, line: str) -> None:
        # A handle that is lost only once is not worth a warning.
        if not (scope.repeats and self.fault(scope, "dropped free")):
            self.defer(line)

    @contextmanager
    def block(self, head: str = "", tail: str = "") -> Iterator[None]:
        self.line(f"{head} {{".lstrip())
        self._cleanups.append([])
        yield
        self.line(*reversed(self._cleanups[-1]))
        self._cleanups.pop()
        self.line(f"}} {tail}".rstrip())

    @contextmanager
    def loop(self, end: str, begin: str = "0") -> Iterator[str]:
        i = self.name("i")
        with self.block(f"for (int {i} = {begin}; {i} < {end}; {i}++)"):
            yield i

    @contextmanager
    def function(self, head: str) -> Iterator[None]:
        """Writes a function, ahead of the one that is being written."""
        outer = self._lines, self._cleanups
        self._lines, self._cleanups = [], []
        with self.block(head):
            yield
        self.functions.append("\n".join(self._lines))
        self._lines, self._cleanups = outer

    def integer(self, stem: str, value: str = "0") -> str:
        name = self.name(stem)
        self.line(f"int {name} = {value};")
        return name

    def handle(self, ctype: str, stem: str) -> str:
        name = self.name(stem)
        self.line(f"{ctype} {name};")
        return name

    def allocate(self, ctype: str, stem: str, length: str) -> str:
        name = self.name(stem)
        self.line(f"{ctype} *{name} = calloc({length}, sizeof({ctype}));")
        self.defer(f"free({name});")
        return name

    def root(self, scope: Scope) -> str:
        return self.pick("0", "0", f"({scope.size} - 1)", f"({scope.size} / 2)")

    def neighbours(self, scope: Scope) -> tuple[str, str]:
        """The ranks before and after this one in a ring."""
        rank, size = scope.rank, scope.size
        return (
            self.integer("left", f"({rank} + {size} - 1) % {size}"),
            self.integer("right", f"({rank} + 1) % {size}"),
        )
