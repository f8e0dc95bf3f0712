"""Runs Clang's own MPI checks, which mpi-tidy is measured against."""

import re
import subprocess
from pathlib import Path

from lib.linter import Finding, LintError

CLANG_TIDY = "clang-tidy-22"
AST_CHECKS = "mpi-*"
MPI_CHECKER = "clang-analyzer-optin.mpi.MPI-Checker"
WARNING = re.compile(r"^(.+?):(\d+):\d+: warning: (.*) \[([\w.-]+)\]$", re.MULTILINE)


def peer_command(checks: str) -> list[str]:
    return [CLANG_TIDY, "--quiet", f"--config={{Checks: '-*,{checks}'}}"]


def lint_with_peer(checks: str, folder: Path, words: list[str]) -> list[Finding]:
    command = peer_command(checks) + words
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
    if done.returncode != 0:
        raise LintError(f"{CLANG_TIDY} failed:\n{done.stdout}{done.stderr}")
    return [
        Finding(file, int(line), message, check)
        for file, line, message, check in WARNING.findall(done.stdout)
    ]
