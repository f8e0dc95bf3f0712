"""Draws a checkout's injections, parsing only the files that the draw reaches."""

import random
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lib.checkout import MPI_CALL, Unit, read_units

from . import data_faults, lifetime_faults, rank_faults
from .procedures import COLLECTIVES, DATA
from .sites import Edit, Site, Source, code_only
from .syntax import parse


@dataclass(frozen=True)
class Fault:
    procedures: Collection[str]
    edits: Callable[[Site], Iterator[Edit]]
    # The checks, less `mpi-`, whose warning would be about this fault.
    checks: str

    def fits(self, check: str) -> bool:
        return check.removeprefix("mpi-") in self.checks.split()


def faults(ranks: rank_faults.Ranks) -> dict[str, Fault]:
    with_buffer = [name for name, data in DATA.items() if data]
    with_two = [name for name, data in DATA.items() if len(data) == 2]
    varying = [name for name in with_two if any(d.displacements for d in DATA[name])]
    too_much = "buffer-size message-mismatch collective-mismatch"
    guard = partial(rank_faults.collective_under_rank_test, ranks=ranks)
    return {
        "datatype": Fault(
            with_buffer,
            data_faults.another_datatype,
            f"type-mismatch reduction-op {too_much}",
        ),
        "count": Fault(with_buffer, data_faults.count_past_buffer, too_much),
        "alias": Fault(with_two, data_faults.aliased_buffers, "buffer-alias"),
        "ampersand": Fault(
            with_buffer,
            data_faults.stray_ampersand,
            "buffer-deref type-mismatch buffer-size",
        ),
        "prefix-sum": Fault(varying, data_faults.broken_prefix_sum, "displacements"),
        "commit": Fault(
            ["Type_commit"], lifetime_faults.dropped_commit, "handle-lifetime"
        ),
        "wait": Fault(
            ["Wait", "Waitall"],
            lifetime_faults.dropped_wait,
            "request buffer-in-flight",
        ),
        "rank-test": Fault(COLLECTIVES, guard, "collective-mismatch deadlock"),
    }


KINDS = list(faults(set()))


@dataclass(frozen=True)
class Injection:
    kind: str
    unit: Unit
    edit: Edit
    # The line of the call, which a prefix sum's edit lies above.
    line: int


class Project:
    def __init__(self, checkout: Path, seed: int) -> None:
        self.checkout, self.name, self.seed = checkout, checkout.name, seed
        units = [unit for unit in read_units(checkout) if unit.calls_mpi()]
        self.code = {unit: code_only(unit.text()) for unit in units}
        self.faults = faults(rank_faults.rank_variables(self.code.values()))
        self.surveys: dict[Unit, dict[tuple[str, int], list[Edit]]] = {}

    def survey(self, unit: Unit) -> dict[tuple[str, int], list[Edit]]:
        """The edits that are faults, by kind and by the offset of the call."""
        with parse(unit) as tree:
            if not tree:
                print(f"left out, as it does not compile: {unit.file}", file=sys.stderr)
                return {}
            return {
                (kind, site.begin): list(fault.edits(site))
                for site in Source(unit.text(), tree).sites
                for kind, fault in self.faults.items()
                if site.procedure in fault.procedures
            }

    def draw(self, kind: str) -> Iterator[Injection | None]:
        """Every call in seeded order; None where the rules allow no injection."""
        calls = [
            (unit, found.start())
            for unit, code in self.code.items()
            for found in MPI_CALL.finditer(code)
            if found[2] in self.faults[kind].procedures
        ]
        dice = random.Random(f"{self.seed} {kind}")
        dice.shuffle(calls)
        drawn: set[tuple[Unit, Edit]] = set()
        for unit, offset in calls:
            if unit not in self.surveys:
                self.surveys[unit] = self.survey(unit)
            if (kind, offset) not in self.surveys[unit]:
                continue
            edits = self.surveys[unit][kind, offset]
            edit = dice.choice(edits) if edits else None
            if not edit or (unit, edit) in drawn:
                yield None
                continue
            drawn.add((unit, edit))
            line = self.code[unit].count("\n", 0, offset) + 1
            yield Injection(kind, unit, edit, line)
