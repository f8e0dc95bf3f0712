"""Measures what a command costs, with the processes that it waits for."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    # Of the largest process.
    peak_megabytes: float
    output: str


def measure(command: list[str], folder: Path, statuses: tuple[int, ...]) -> Cost:
    """Any other exit status ends the script, since a failed run's cost is no figure."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        begin = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - begin
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        said = output.read()
    if child.returncode not in statuses:
        sys.exit(f"{command[0]} ended with status {child.returncode}:\n{said[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024, said)


def measure_tool(
    tool: Path, folder: Path, words: list[str], jobs: int = 1, cache: Path | None = None
) -> Cost:
    caching = f"--cache-dir={cache}" if cache else "--no-cache"
    command = [str(tool), caching, "--quiet", "-j", str(jobs), *words]
    return measure(command, folder, (0, 1))
