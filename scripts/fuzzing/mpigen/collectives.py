"""Phases of collective calls."""

from dataclasses import dataclass, replace

from . import completion, data
from .writer import WORLD, Scope, Writer

# The arguments before the communicator. SEND and RECEIVE have a block for each rank.
ARGUMENTS = {
    "Barrier": "",
    "Bcast": "receive data root",
    "Reduce": "send receive data op root",
    "Allreduce": "send receive data op",
    "Scan": "send receive data op",
    "Exscan": "send receive data op",
    "Reduce_scatter_block": "SEND receive data op",
    "Gather": "send data RECEIVE data root",
    "Scatter": "SEND data receive data root",
    "Allgather": "send data RECEIVE data",
    "Alltoall": "SEND data RECEIVE data",
}


@dataclass(frozen=True)
class Call:
    name: str
    arguments: dict[str, str]
    comm: str
    request: str = ""

    def __str__(self) -> str:
        words = [self.arguments[word] for word in ARGUMENTS[self.name].split()]
        words.append(self.comm)
        if self.request:
            return f"MPI_I{self.name.lower()}({', '.join(words)}, &{self.request});"
        return f"MPI_{self.name}({', '.join(words)});"

    def changed(self, **arguments: str) -> "Call":
        return replace(self, arguments=self.arguments | arguments)


def buffers(w: Writer, s: Scope, name: str, item: data.Data) -> dict[str, str]:
    arguments = {"data": str(item)}
    for word in ARGUMENTS[name].split():
        if word.lower() in ("send", "receive"):
            blocks = s.size if word.isupper() else ""
            arguments[word] = item.buffer(w, word.lower(), blocks).address
    return arguments


def prepare(w: Writer, s: Scope, name: str, request: str = "") -> tuple[Call, Call]:
    """The call that most ranks make, and the last rank's, which may be wrong."""
    words, item, root = ARGUMENTS[name].split(), data.basic(w), w.root(s)
    arguments = buffers(w, s, name, item)
    arguments |= {"root": root, "op": w.pick("MPI_SUM", "MPI_MAX", "MPI_PROD")}
    call = Call(name, arguments, s.comm, request)
    if "root" in words and w.fault(s, "wrong root"):
        return call, call.changed(root=f"({root} + 1) % {s.size}")
    if "op" in words and w.fault(s, "wrong op"):
        return call, call.changed(op="MPI_MIN")
    if words and w.fault(s, "wrong collective count"):
        return call, call.changed(**buffers(w, s, name, item.longer()))
    if words and w.fault(s, "wrong collective datatype"):
        return call, call.changed(**buffers(w, s, name, item.retyped()))
    if name in ("Barrier", "Bcast", "Allreduce") and not s.is_world:
        if w.fault(s, "wrong communicator"):
            return call, replace(call, comm=WORLD)
    if name == "Bcast" and w.chance(0.3):
        return call, call.changed(**buffers(w, s, name, data.derived(w, s, item)))
    if name in ("Allreduce", "Scan", "Allgather") and w.chance(0.3):
        call = call.changed(send="MPI_IN_PLACE")
    elif name == "Reduce" and w.chance(0.3):
        receive = f"{s.rank} == {root} ? {arguments['receive']} : NULL"
        call = call.changed(receive=receive)
    return call, call


def emit(w: Writer, s: Scope, most: list[Call], last: list[Call]) -> None:
    if most == last and w.chance(0.75):
        w.line(*map(str, most))
        return
    with w.block(f"if ({s.rank} != {s.size} - 1)"):
        w.line(*map(str, most))
    if last:
        with w.block("else"):
            w.line(*map(str, last))


def prepare_some(w: Writer, s: Scope, requests: list[str]) -> list[list[Call]]:
    names = w.random.sample(list(ARGUMENTS), len(requests))
    pairs = [prepare(w, s, name, request) for name, request in zip(names, requests)]
    most, last = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    if len(last) > 1 and w.fault(s, "swapped collectives"):
        last.reverse()
    return [most, last]


def blocking(w: Writer, s: Scope) -> None:
    most, last = prepare_some(w, s, [""] * w.random.randint(1, 2))
    if w.fault(s, "dropped collective"):
        last.pop()
    emit(w, s, most, last)


def nonblocking(w: Writer, s: Scope) -> None:
    count = w.random.randint(1, 2)
    requests = completion.declare(w, count)
    most, last = prepare_some(w, s, [f"{requests}[{i}]" for i in range(count)])
    emit(w, s, most, last)
    if w.chance(0.3):
        w.line(f"MPI_Barrier({s.comm});")
    completion.complete(w, s, requests, str(count))


def prefix_sum(w: Writer, s: Scope, counts: str, places: str, total: str) -> None:
    with w.loop(s.size) as i:
        steps = [f"{places}[{i}] = {total};", f"{total} += {counts}[{i}];"]
        w.line(*(reversed(steps) if w.fault(s, "wrong displacements") else steps))


def varying(w: Writer, s: Scope) -> None:
    """A v-form whose counts are gathered from the ranks."""
    name, ctype = w.pick("Gatherv", "Scatterv", "Allgatherv"), w.pick(*data.BASIC)
    datatype, root = data.BASIC[ctype], w.root(s)
    count = w.integer("count", s.rank + w.pick("", " + 1", " % 2 + 1"))
    own = w.allocate(ctype, "own", f"{count} + 1")
    counts, places = (w.allocate("int", stem, s.size) for stem in ("counts", "places"))
    total, whole = w.integer("total"), w.name("whole")
    w.line(f"{ctype} *{whole} = NULL;")
    w.defer(f"free({whole});")
    gather = f"&{count}, 1, MPI_INT, {counts}, 1, MPI_INT"
    if name == "Allgatherv":
        w.line(f"MPI_Allgather({gather}, {s.comm});")
    else:
        w.line(f"MPI_Gather({gather}, {root}, {s.comm});")
    with w.block("" if name == "Allgatherv" else f"if ({s.rank} == {root})"):
        prefix_sum(w, s, counts, places, total)
        w.line(f"{whole} = calloc({total}, sizeof({ctype}));")
    if w.fault(s, "wrong collective count"):
        count += " + 1"
    part = f"{own}, {count}, {datatype}"
    parts = f"{whole}, {counts}, {places}, {datatype}"
    arguments = {
        "Gatherv": f"{part}, {parts}, {root}",
        "Scatterv": f"{parts}, {part}, {root}",
        "Allgatherv": f"{part}, {parts}",
    }
    w.line(f"MPI_{name}({arguments[name]}, {s.comm});")


def all_to_all_varying(w: Writer, s: Scope) -> None:
    sent, received = (w.allocate("int", "counts", s.size) for _ in range(2))
    with w.loop(s.size) as i:
        w.line(f"{sent}[{i}] = ({s.rank} + 2 * {i}) % 3 + 1;")
    w.line(f"MPI_Alltoall({sent}, 1, MPI_INT, {received}, 1, MPI_INT, {s.comm});")
    sides = []
    for counts in (sent, received):
        places, total = w.allocate("int", "places", s.size), w.integer("total")
        prefix_sum(w, s, counts, places, total)
        items = w.allocate("double", "items", total)
        sides.append(f"{items}, {counts}, {places}, MPI_DOUBLE")
    w.line(f"MPI_Alltoallv({sides[0]},", f"    {sides[1]}, {s.comm});")


PHASES = (*[blocking] * 4, *[nonblocking] * 2, *[varying] * 2, all_to_all_varying)
