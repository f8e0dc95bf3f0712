"""Fortran programs with one fault."""

import re
from collections.abc import Callable

from .draft import Draft
from .program import LOST, RIGHT

WORLD = "MPI_COMM_WORLD"
OPENING = re.compile(r"(subroutine|program|function|contains|else)\b|.* then$")
CLOSING = re.compile(r"(end|contains|else)\b")


class FortranWriter(Draft):
    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.binding = self.pick("use mpi\nimplicit none", "include 'mpif.h'")
        self.subroutines: list[str] = []
        self.steps: list[str] = []
        # The text of the last call.
        self.spelling = ""
        self._contained = ""

    def declare(self, ftype: str, other: str, rest: str) -> str:
        if ftype != other and self.twist("declaration under #if", 0.3):
            return self.arms(f"{ftype} :: {rest}", f"{other} :: {rest}")
        return f"{ftype} :: {rest}"

    def call(self, name: str, *arguments: str) -> str:
        words, after = list(arguments), ""
        counts = [i for i, word in enumerate(words[:3]) if word.isdigit()]
        if counts and not self._contained and self.twist("side effect", 0.15):
            words[counts[0]] = f"counted({words[counts[0]]})"
            self.effects.append("counted(")
            self._contained = """contains
                function counted(n)
                integer :: counted, n
                seen = seen + 1
                counted = n
                end function"""
            after = f"if (seen /= 1) print '(a)', '{LOST}'"
        words = [word + "," for word in words[:-1]] + words[-1:]
        i = self.random.randrange(1, len(words) - 1)
        way = self.one_twist(0.4, "comment in a call", "arguments under #if")
        if way == "comment in a call":
            words[i] += f" & ! {self.name('remark ')}\n"
        elif way:
            words[i] = "&" + self.arms(f"{words[i]} &", f"{words[i]} &")
        # A line has room for 132 characters.
        if len(words) > 8 and not way:
            words[4] += " &\n"
        self.spelling = f"call {name}({' '.join(words)})"
        return f"{self.spelling}\n{after}"

    def part(self, declarations: str, statements: str, test: str = "") -> None:
        name = self.name("phase")
        self.subroutines.append(
            f"""subroutine {name}(bad)
            {self.binding}
            integer :: bad, rank, seen, ierr
            {declarations}
            seen = 0
            call MPI_Comm_rank({WORLD}, rank, ierr)
            {statements}
            {self._contained}
            end subroutine"""
        )
        self._contained = ""
        self.steps.append((f"if ({test}) " if test else "") + f"call {name}(bad)")

    def lay_out(self) -> dict[str, str]:
        steps = "\n".join(self.steps)
        main = f"""program main
            {self.binding}
            integer :: bad, rank, ierr
            call MPI_Init(ierr)
            call MPI_Comm_rank({WORLD}, rank, ierr)
            bad = 0
            {steps}
            print '(a)', merge('{RIGHT}', 'wrong', bad == 0)
            call MPI_Finalize(ierr)
            end program"""
        files = {"main.F90": main}
        for text in self.subroutines:
            if self.twist("part in another file", 0.35):
                files[self.name("part") + ".F90"] = text
            else:
                files["main.F90"] += "\n" + text
        return {name: indent(text) for name, text in files.items()}


def indent(text: str) -> str:
    lines, depth = [], 0
    for line in filter(None, map(str.strip, text.splitlines())):
        depth -= bool(CLOSING.match(line))
        lines.append(line if line.startswith("#") else "  " * depth + line)
        depth += bool(OPENING.match(line))
    return "\n".join(lines) + "\n"


def expect(condition: str) -> str:
    return f"if (.not. ({condition})) bad = bad + 1"


def wrong_datatype(w: FortranWriter) -> None:
    if w.twist("default reals that the build widens", 0.3):
        w.options.append("-fdefault-real-8")
        w.hides_flags = True
        declaration, datatype = "real :: x(4)", "MPI_DOUBLE_PRECISION"
    else:
        ftype, other, datatype = w.pick(
            ("real(8)", "real(4)", "MPI_REAL"),
            ("integer(8)", "integer", "MPI_INTEGER"),
        )
        declaration = w.declare(ftype, other, "x(4)")
    arguments = "MPI_IN_PLACE", "x", "2", datatype, "MPI_SUM", WORLD, "ierr"
    call = w.call("MPI_Allreduce", *arguments)
    w.part(declaration, f"x = 1\n{call}\n{expect('all(x == [2, 2, 1, 1])')}")


def wrong_message(w: FortranWriter) -> None:
    types = ["integer(8)", "integer(8)"]
    if w.twist("partner of the right type", 0.5):
        types[w.pick(0, 1)] = "integer"
    calls = [
        ("MPI_Send", "1", "5", WORLD),
        ("MPI_Recv", "0", "5", WORLD, "MPI_STATUS_IGNORE"),
    ]
    if w.chance(0.35):
        calls = [("MPI_Bcast", "0", WORLD)] * 2
    for rank, (name, *rest) in enumerate(calls):
        x = w.name("x")
        call = w.call(name, x, "1", "MPI_INTEGER", *rest, "ierr")
        w.sides.append((w.spelling,))
        text = f"{x} = {0 if rank else 42}\n{call}\n{expect(f'{x} == 42')}"
        w.part(w.declare(types[rank], "integer", x), text, f"rank == {rank}")


def alias(w: FortranWriter) -> None:
    if w.chance(0.5):
        arguments = "x", "x", "2", "MPI_INTEGER", "MPI_SUM", WORLD, "ierr"
        call, value = w.call("MPI_Allreduce", *arguments), 2
    else:
        half = "x", "2", "MPI_INTEGER", "peer", "3"
        call = w.call("MPI_Sendrecv", *half, *half, WORLD, "status", "ierr")
        call, value = f"peer = ieor(rank, 1)\n{call}", 1
    declaration = "integer :: x(2), peer, status(MPI_STATUS_SIZE)"
    w.part(declaration, f"x = 1\n{call}\n{expect(f'x(2) == {value}')}")


def missing_commit(w: FortranWriter) -> None:
    make = "call MPI_Type_contiguous(2, MPI_INTEGER, pair, ierr)"
    way = w.one_twist(0.5, "made in a bare branch", "committed under #if")
    if way == "made in a bare branch":
        make = f"if (rank >= 0) {make} ! The usual case."
    elif way:
        make += w.arms("", "call MPI_Type_commit(pair, ierr)")
    text = f"""x = rank + 1
        {make}
        {w.call("MPI_Bcast", "x", "1", "pair", "0", WORLD, "ierr")}
        call MPI_Type_free(pair, ierr)
        {expect("x(2) == 1")}"""
    w.part("integer :: x(2), pair", text)


def leak(w: FortranWriter) -> None:
    later = w.pick("call MPI_Barrier(own, ierr)", "call MPI_Comm_free(own, ierr)")
    way = w.one_twist(0.8, "later use under #if", "later use on a !$ line")
    if way == "later use on a !$ line":
        w.options.append("-fopenmp")
        later = f"!$ {later}"
    else:
        later = w.arms("", later) if way else ""
    text = f"""x = rank + 1
        call MPI_Comm_dup({WORLD}, own, ierr)
        {w.call("MPI_Bcast", "x", "2", "MPI_INTEGER", "0", "own", "ierr")}
        {later}
        {expect("x(2) == 1")}"""
    w.part("integer :: x(2), own", text)


FAULTS: list[Callable[[FortranWriter], None]] = [
    wrong_datatype,
    wrong_message,
    alias,
    missing_commit,
    leak,
]
