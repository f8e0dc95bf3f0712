"""Where MPI's procedures take their buffers, counts and datatypes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Data:
    """The positions of one buffer's arguments."""

    buffer: int
    count: int | None
    datatype: int
    displacements: int | None = None


def with_nonblocking(table: dict[str, list[Data]]) -> dict[str, list[Data]]:
    return table | {f"I{name.lower()}": data for name, data in table.items()}


FIRST = Data(0, 1, 2)
REDUCTION = [Data(0, 2, 3), Data(1, 2, 3)]
EXCHANGE = [FIRST, Data(3, 4, 5)]
GATHERV = [FIRST, Data(3, None, 6, 5)]
SENDS = ("Send", "Ssend", "Bsend", "Rsend")

POINT_TO_POINT = {
    **with_nonblocking({name: [FIRST] for name in (*SENDS, "Recv")}),
    **{f"{name}_init": [FIRST] for name in (*SENDS, "Recv")},
    "Sendrecv": [FIRST, Data(5, 6, 7)],
    "Sendrecv_replace": [FIRST],
}
ROOTED = {
    "Bcast": [FIRST],
    "Reduce": REDUCTION,
    "Gather": EXCHANGE,
    "Scatter": EXCHANGE,
    "Gatherv": GATHERV,
    "Scatterv": [Data(0, None, 3, 2), Data(4, 5, 6)],
}
COLLECTIVES: dict[str, list[Data]] = {
    **ROOTED,
    **dict.fromkeys(("Allreduce", "Scan", "Exscan"), REDUCTION),
    **dict.fromkeys(("Allgather", "Alltoall"), EXCHANGE),
    "Reduce_scatter": [Data(0, None, 3), Data(1, None, 3)],
    "Allgatherv": GATHERV,
    "Alltoallv": [Data(0, None, 3, 2), Data(4, None, 7, 6)],
    "Barrier": [],
}
ONE_SIDED = {name: [FIRST] for name in ("Put", "Get", "Accumulate")}
DATA = POINT_TO_POINT | with_nonblocking(COLLECTIVES) | ONE_SIDED

HAS_ROOT = set(with_nonblocking(ROOTED))
# Their last argument is the request.
NONBLOCKING = {name for name in DATA if name.startswith("I")}
