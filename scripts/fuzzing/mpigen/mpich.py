"""Compiles programs with harness.c and runs them under MPICH, on loopback only."""

import os
import signal
import struct
import subprocess
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from .program import Program

LAUNCHER = ["mpiexec.mpich", "-launcher", "fork", "-hosts", "127.0.0.1"]
# The idle rounds, or else the seconds after MPI_Init, that make a hang.
QUICK, PATIENT = (100, 20), (3000, 60)


class Outcome(Enum):
    FINISHED = "finishes"
    HUNG = "hangs"
    CRASHED = "crashes"


@dataclass(frozen=True)
class Run:
    program: Program
    processes: int
    argc: int
    unbuffered: bool = True

    def __str__(self) -> str:
        sends = "without buffering" if self.unbuffered else "with ordinary sends"
        return f"with {self.processes} processes and argc {self.argc}, {sends}"


def compile_c(*words: str | Path) -> None:
    done = subprocess.run(["mpicc.mpich", *words], capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"mpicc.mpich failed:\n{done.stderr}")


def compile_harness(folder: Path) -> Path:
    harness = folder / "harness.o"
    compile_c("-c", Path(__file__).with_name("harness.c"), "-o", harness)
    return harness


class Executable:
    """Many programs in one, since MPI_Init costs far more than any of them."""

    def __init__(self, folder: Path, harness: Path, programs: list[Program]):
        self._folder, self._programs = folder, programs
        self._path = folder / "programs"
        source = folder / "programs.c"
        parts = [
            f'#define main {p.name}\n#include "{p.file}"\n#undef main\n'
            for p in programs
        ]
        names = ", ".join(p.name for p in programs)
        parts.append(f"int (*const programs[])(int, char **) = {{{names}}};\n")
        source.write_text("".join(parts))
        compile_c(source, harness, "-rdynamic", "-ldl", "-o", self._path)

    def run(self, run: Run, patient: bool = False) -> Outcome:
        return self._launch([run], PATIENT if patient else QUICK)[0]

    def run_all(self, runs: list[Run]) -> dict[Run, Outcome]:
        """Only for programs that leave nothing behind if they finish."""
        outcomes: dict[Run, Outcome] = {}
        while left := [run for run in runs if run not in outcomes]:
            job = left[0].processes, left[0].unbuffered
            batch = [run for run in left if (run.processes, run.unbuffered) == job]
            outcomes.update(zip(batch, self._launch(batch, QUICK)))
        return outcomes

    def _launch(self, runs: list[Run], limits: tuple[int, int]) -> list[Outcome]:
        """The outcomes, up to that of the first run that does not finish."""
        # A new file, which no rank of an earlier job can still have mapped.
        board = self._folder / "board"
        board.unlink(missing_ok=True)
        board.write_bytes(bytes(4096))
        numbers = [int(runs[0].unbuffered), *limits]
        for run in runs:
            numbers += [self._programs.index(run.program), run.argc]
        command = [*LAUNCHER, "-n", str(runs[0].processes), str(self._path), str(board)]
        output = launch(command + [str(n) for n in numbers], 120 + limits[1])
        finished, hung, started = struct.unpack_from("3i", board.read_bytes())
        if not started:
            raise RuntimeError(f"MPICH did not start:\n{output}")
        last = Outcome.HUNG if hung else Outcome.CRASHED
        return ([Outcome.FINISHED] * finished + [last])[: len(runs)]


def launch(command: list[str], seconds: int) -> str:
    """The job's error output. The ranks end themselves; the timeout is a backstop."""
    with subprocess.Popen(
        command,
        env=os.environ | {"UCX_TLS": "self,sm"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as job:
        try:
            return job.communicate(timeout=seconds)[1].decode(errors="replace")
        except subprocess.TimeoutExpired:
            os.killpg(job.pid, signal.SIGKILL)
            raise RuntimeError(f"mpiexec.mpich ran for over {seconds} s") from None
