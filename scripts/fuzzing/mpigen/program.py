"""Generates whole programs. Each depends only on the seed and on its number."""

from dataclasses import dataclass
from random import Random

from . import schedule, structure
from .writer import Scope, Writer

HEADERS = "#include <mpi.h>\n#include <stdio.h>\n#include <stdlib.h>"


@dataclass(frozen=True)
class Program:
    name: str
    text: str
    processes: int
    # The kind of the injected fault, if there is one.
    fault: str = ""
    is_schedule: bool = False
    # Correct at any process count, and linted without --np.
    any_count: bool = False

    @property
    def file(self) -> str:
        return f"{self.name}.c"

    @property
    def inputs(self) -> tuple[int, ...]:
        """The values of argc that the program tells apart."""
        return (1, 2) if structure.ARGC_TEST in self.text else (1,)


def write(w: Writer, processes: int, is_schedule: bool = False) -> str:
    world = Scope(sizes=(processes,))
    with w.function("int main(int argc, char **argv)"):
        w.line(
            "int rank, size;",
            "MPI_Init(&argc, &argv);",
            "MPI_Comm_rank(MPI_COMM_WORLD, &rank);",
            "MPI_Comm_size(MPI_COMM_WORLD, &size);",
        )
        w.defer("return 0;")
        if w.chance(0.1) and w.fault(world, "call after finalize"):
            w.defer("MPI_Barrier(MPI_COMM_WORLD);")
        if not (w.chance(0.1) and w.fault(world, "dropped finalize")):
            w.defer("MPI_Finalize();")
        if is_schedule:
            schedule.write(w, processes)
        else:
            structure.phases(w, world, most=3)
    return "\n\n".join([HEADERS, *w.functions]) + "\n"


def generate(seed: int, number: int) -> Program:
    name, key = f"p{seed}_{number}", f"{seed}/{number}"
    random = Random(f"{key}/family")
    processes, family = random.randint(2, 4), random.random()
    is_schedule, is_faulty = family < 0.2, family >= 0.6
    writer = Writer(key, name)
    text, fault = write(writer, processes, is_schedule), ""
    if is_faulty and writer.sites:
        # The kind comes first, so that common sites do not crowd out rare ones.
        fault = random.choice(sorted(set(writer.sites)))
        sites = [at for at, kind in enumerate(writer.sites) if kind == fault]
        text = write(Writer(key, name, random.choice(sites)), processes)
    any_count = not is_schedule and not fault and random.random() < 0.4
    counts = "any number of" if any_count else processes
    text = f"/* For {counts} processes. */\n{text}"
    return Program(name, text, processes, fault, is_schedule, any_count)
