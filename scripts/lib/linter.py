"""Runs mpi-tidy and reads its findings, for the measuring scripts."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any


class LintError(Exception):
    """The tool crashed, ran out of time or could not analyse a file."""


@dataclass(frozen=True)
class Remark:
    file: str
    line: int
    message: str


@dataclass(frozen=True)
class Finding(Remark):
    check: str
    notes: tuple[Remark, ...] = ()

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message} [{self.check}]"


def read_remark(record: dict[str, Any]) -> tuple[str, int, str]:
    place = record["location"] or {"file": "", "begin": {"line": 0}}
    return place["file"], place["begin"]["line"], record["message"]


def lint(tool: Path, folder: Path, words: list[str], seconds: int) -> list[Finding]:
    command = [str(tool), "--no-cache", "--quiet", "-j", "1", "--output-format=json"]
    try:
        done = subprocess.run(
            command + words,
            cwd=folder,
            capture_output=True,
            errors="replace",
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise LintError(f"the tool ran for over {seconds} s") from None
    if done.returncode not in (0, 1) or not done.stdout:
        said = (done.stderr or done.stdout).strip()[:2000]
        raise LintError(f"the tool ended with status {done.returncode}: {said}")
    return [
        Finding(
            *read_remark(record),
            record["check"],
            tuple(Remark(*read_remark(note)) for note in record["notes"]),
        )
        for record in json.loads(done.stdout)["findings"]
    ]
