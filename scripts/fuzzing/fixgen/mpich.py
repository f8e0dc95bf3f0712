"""Compiles versions of programs and runs them under MPICH, on loopback only."""

import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from fuzzing.mpigen.mpich import LAUNCHER, compile_c, launch

from .program import COMPILERS, LOST, RIGHT, Configuration, Program

PROCESSES = 2
# The seconds that make a hang.
QUICK, PATIENT = 5, 20
FLAGS = "-O0 -w -pipe -fPIC -DMPICH_SKIP_MPICXX".split()


@dataclass
class Build:
    """One version of a program in one configuration."""

    program: Program
    sources: Path
    configuration: Configuration
    # The compiler's first error.
    error: str = ""
    folder: Path = Path()
    lines: list[str] = field(default_factory=list)

    @property
    def can_run(self) -> bool:
        return not self.error and self.configuration.has_mpi

    @property
    def has_ended(self) -> bool:
        return self.lines.count("end") == PROCESSES

    @property
    def is_right(self) -> bool:
        return self.has_ended and self.lines.count(RIGHT) == PROCESSES

    @property
    def loses_effect(self) -> bool:
        return LOST in self.lines


class Mpich:
    def __init__(self, scratch: Path) -> None:
        self._harness = scratch / "harness"
        libraries = "-Wl,--no-as-needed", "-lmpichfort", "-ldl"
        source = Path(__file__).with_name("harness.c")
        compile_c(source, "-rdynamic", *libraries, "-o", self._harness)
        # The harness has MPI loaded, so a program is not linked with it.
        self._commands = {}
        for wrapper in COMPILERS.values():
            shown = shlex.split(subprocess.check_output([wrapper, "-show"], text=True))
            kept = [w for w in shown if w.startswith(("-I", "-fallow-argument"))]
            self._commands[wrapper] = [shown[0], *kept, *FLAGS]
        self._precompile_header(self._commands[COMPILERS[".c"]], scratch / "include")
        self._launcher = ["env", "GFORTRAN_UNBUFFERED_PRECONNECTED=y"]
        # Loading the plugins of hwloc is a third of the cost of a job.
        self._launcher += [f"HWLOC_PLUGINS_PATH={scratch / 'include'}", *LAUNCHER]

    @staticmethod
    def _precompile_header(command: list[str], folder: Path) -> None:
        """Makes a command use a precompiled mpi.h, which is most of its work."""
        folder.mkdir()
        header = folder / "mpi.h"
        header.write_text("#include_next <mpi.h>\n")
        subprocess.run([*command, "-x", "c-header", header], check=True)
        command.insert(1, f"-I{folder}")

    def build(self, program: Program, sources: Path, how: Configuration) -> Build:
        build = Build(program, sources, how)
        build.folder = Path(tempfile.mkdtemp(dir=sources.parent, prefix="build"))
        command = self._commands[program.compiler] + [*how.flags, *program.sources]
        command += ["-shared", "-Wl,-Bsymbolic-functions"]
        if not how.has_mpi:
            command.append("-Wl,--no-undefined")
        elif program.compiler == COMPILERS[".c"]:
            command.append("-nostdlib")
        command += ["-o", str(build.folder / "program.so")]
        done = subprocess.run(command, cwd=sources, capture_output=True, text=True)
        if done.returncode != 0:
            found = re.search(r".*([Ee]rror|undefined).*", done.stderr)
            build.error = found[0] if found else f"status {done.returncode}"
        return build

    def run(self, builds: list[Build], seconds: int = QUICK) -> None:
        """Runs them in few jobs.

        A program can leave stray messages or a damaged heap to those behind it. So
        one that goes wrong is believed only if it was the first of its job.
        """
        left = [build for build in builds if build.can_run]
        while left:
            for build in left:
                for file in "output", "data":
                    (build.folder / file).unlink(missing_ok=True)
            command = [*self._launcher, "-n", str(PROCESSES), str(self._harness)]
            command += [str(seconds), *(str(build.folder) for build in left)]
            said = launch(command, 300)
            if not (left[0].folder / "output").exists():
                raise RuntimeError(f"MPICH did not start:\n{said}")
            first = left[0]
            while left and (output := left[0].folder / "output").exists():
                left[0].lines = output.read_text(errors="replace").split()
                if not left[0].is_right and left[0] is not first:
                    break
                left.pop(0)

    def run_alone(self, build: Build) -> None:
        self.run([build], PATIENT)
