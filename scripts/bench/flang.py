"""Times `flang -fsyntax-only` on a project, in the order of its modules."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

from bench.cost import Cost, measure
from lib.checkout import Unit

FLANG = "flang-22"
DEFINES = re.compile(r"^\s*module\s+(\w+)\s*(?:!.*)?$", re.IGNORECASE | re.MULTILINE)
USES = re.compile(r"^\s*use\b[\s:]*(\w+)", re.IGNORECASE | re.MULTILINE)


def build_order(units: list[Unit]) -> list[Unit]:
    owners = {name.lower(): u for u in units for name in DEFINES.findall(u.text())}
    needs = {
        unit: {owners.get(name.lower(), unit) for name in USES.findall(unit.text())}
        for unit in units
    }
    graph = {unit: needed - {unit} for unit, needed in needs.items()}
    return list(TopologicalSorter(graph).static_order())


def parse_all(units: list[Unit], bindings: Path, scratch: Path) -> dict[Unit, Cost]:
    """Flang reads no library's modules, so it gets mpi-tidy's `bindings`."""
    ours = [Unit(file, scratch, ()) for file in sorted(bindings.glob("*.f90"))]
    costs = {}
    for unit in build_order(ours + units):
        # It refuses most of gfortran's other flags.
        flags = [f for f in unit.flags if f.startswith(("-D", "-I", "-cpp"))]
        command = [FLANG, "-fsyntax-only", "-w", f"-I{bindings}", *flags]
        command += ["-module-dir", str(scratch), str(unit.file)]
        costs[unit] = measure(command, unit.folder, (0, 1))
    return {unit: costs[unit] for unit in units}
