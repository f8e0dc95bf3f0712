"""Composes a program from a language, a fault and a placement."""

from collections.abc import Callable
from random import Random

from . import c_buffers, c_datatypes, c_handles, fortran
from .c_layout import lay_out
from .c_writer import CWriter, Part
from .program import Program

Fault = Callable[[CWriter], list[Part]]
# Each fault's weight.
C_FAULTS: dict[Fault, int] = {
    c_datatypes.wrong_datatype: 8,
    c_datatypes.wrong_message: 8,
    c_datatypes.wrong_file: 2,
    c_datatypes.wrong_header: 2,
    c_datatypes.wrong_layout: 3,
    c_datatypes.wrong_operation: 3,
    c_buffers.aliased_reduction: 4,
    c_buffers.aliased_sendrecv: 4,
    c_buffers.bytes_as_count: 3,
    c_buffers.short_allocation: 2,
    c_buffers.total_as_count: 3,
    c_buffers.address_of_pointer: 2,
    c_buffers.reserved_vector: 2,
    c_buffers.wrong_prefix_sum: 3,
    c_handles.missing_commit: 3,
    c_handles.leak: 6,
    c_handles.number_for_constant: 2,
}
FORTRAN_SHARE = 0.12
CXX_SHARES: dict[Fault, float] = {c_buffers.reserved_vector: 1, c_handles.leak: 0.35}


def generate(seed: int, number: int, with_fortran: bool = True) -> Program:
    name = f"seed{seed}-{number}"
    random = Random(f"kind of {name}")
    if random.random() < FORTRAN_SHARE and with_fortran:
        f, write = fortran.FortranWriter(name), random.choice(fortran.FAULTS)
        write(f)
        label = write.__name__.replace("_", " ")
        return f.finish(name, f"Fortran: {label}", f.lay_out())
    (fault,) = random.choices(list(C_FAULTS), list(C_FAULTS.values()))
    w = CWriter(name, is_cxx=random.random() < CXX_SHARES.get(fault, 0.06))
    files = lay_out(w, fault(w))
    return w.finish(name, fault.__name__.replace("_", " "), files)
