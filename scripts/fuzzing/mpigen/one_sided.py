"""Phases of one-sided communication, in each mode of synchronisation."""

from . import data
from .writer import Scope, Writer


class Window:
    def __init__(self, w: Writer, s: Scope):
        self.w, self.s = w, s
        self.item = item = data.basic(w)
        self.left, self.right = w.neighbours(s)
        self.origin = item.buffer(w, "origin")
        self.name = w.handle("MPI_Win", "window")
        unit = f"sizeof({item.ctype})"
        common = f"{item.count} * {unit}, {unit}, MPI_INFO_NULL, {s.comm}"
        if w.chance(0.6):
            base = w.allocate(item.ctype, "base", str(item.count))
            w.line(f"MPI_Win_create({base}, {common}, &{self.name});")
        else:
            base = w.name("base")
            w.line(
                f"{item.ctype} *{base};",
                f"MPI_Win_allocate({common}, &{base}, &{self.name});",
            )
        w.defer_free(s, f"MPI_Win_free(&{self.name});")

    def access(self) -> None:
        """Each window has one origin, so that no accesses conflict."""
        w, item = self.w, self.item
        name = w.pick("Put", "Get", "Accumulate")
        op = "MPI_SUM, " if name == "Accumulate" else ""
        place = 1 if w.fault(self.s, "access beyond window") else 0
        w.line(
            f"MPI_{name}({self.origin.address}, {item}, {self.right}, {place}, {item},"
            f" {op}{self.name});"
        )
        if w.fault(self.s, "buffer written in flight"):
            self.touch()

    def touch(self) -> None:
        self.w.line(f"{self.origin.first} = 1;")

    def synchronise(self, name: str, *arguments: str) -> None:
        if not self.w.fault(self.s, f"dropped {name.removesuffix('_all')}"):
            self.w.line(f"MPI_Win_{name}({', '.join([*arguments, self.name])});")


def fence(w: Writer, s: Scope) -> None:
    window = Window(w, s)
    hinted = w.chance(0.3)
    window.synchronise("fence", "MPI_MODE_NOPRECEDE" if hinted else "0")
    window.access()
    if w.fault(s, "fence skipped by a rank"):
        w.line(f"if ({s.rank} != 0) MPI_Win_fence(0, {window.name});")
    else:
        window.synchronise("fence", "MPI_MODE_NOSUCCEED" if hinted else "0")
    window.touch()


def lock(w: Writer, s: Scope) -> None:
    window = Window(w, s)
    everyone = w.chance(0.4)
    if everyone:
        window.synchronise("lock_all", "0")
    else:
        kind = w.pick("MPI_LOCK_SHARED", "MPI_LOCK_EXCLUSIVE")
        window.synchronise("lock", kind, window.right, "0")
    window.access()
    if w.chance(0.4):
        w.line(f"MPI_Win_flush({window.right}, {window.name});")
        window.touch()
    if everyone:
        window.synchronise("unlock_all")
    else:
        window.synchronise("unlock", window.right)


def post_start(w: Writer, s: Scope) -> None:
    window = Window(w, s)
    everyone, origins, targets = (w.handle("MPI_Group", "group") for _ in range(3))
    w.line(
        f"MPI_Comm_group({s.comm}, &{everyone});",
        f"MPI_Group_incl({everyone}, 1, &{window.left}, &{origins});",
        f"MPI_Group_incl({everyone}, 1, &{window.right}, &{targets});",
    )
    for group in (everyone, origins, targets):
        w.defer_free(s, f"MPI_Group_free(&{group});")
    window.synchronise("post", origins, "0")
    window.synchronise("start", targets, "0")
    window.access()
    window.synchronise("complete")
    window.synchronise("wait")
    window.touch()


PHASES = (fence, fence, lock, post_start)
