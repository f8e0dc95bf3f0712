"""Unstructured lists of calls for each rank, which only a real run can judge.

A schedule begins as one global order of events and is then disturbed. Matching
is deterministic and every request is waited for, so a schedule that finishes
once without buffering is correct.
"""

from dataclasses import dataclass

from .writer import WORLD, Writer

SENDS = ("Send", "Send", "Ssend", "Isend", "Isend", "Issend")
RECEIVES = ("Recv", "Recv", "Recv", "Irecv", "Irecv", "Probe")
COLLECTIVES = ("Barrier", "Bcast", "Reduce", "Allreduce", "Ibarrier")


@dataclass
class Step:
    name: str
    comm: str
    # The root, in a collective.
    peer: int
    tag: int = 0


def matched(w: Writer, processes: int, comms: list[str]) -> list[list[Step]]:
    ranks: list[list[Step]] = [[] for _ in range(processes)]
    for _ in range(w.random.randint(2, 4 + processes)):
        comm, tag = w.pick(*comms), w.random.randint(0, 1)
        source, target = w.random.sample(range(processes), 2)
        if w.chance(0.2):
            name = w.pick(*COLLECTIVES)
            for steps in ranks:
                steps.append(Step(name, comm, source))
        else:
            ranks[source].append(Step(w.pick(*SENDS), comm, target, tag))
            ranks[target].append(Step(w.pick(*RECEIVES), comm, source, tag))
    return ranks


def disturb(w: Writer, ranks: list[list[Step]]) -> None:
    steps = w.random.choice([steps for steps in ranks if steps])
    at = w.random.randrange(len(steps))
    if w.chance(0.8):
        steps.insert(w.random.randrange(len(steps)), steps.pop(at))
    elif w.chance(0.4):
        steps[at].tag ^= 1
    elif w.chance(0.5):
        steps[at].peer = w.random.randrange(len(ranks))
    else:
        del steps[at]


def envelope(w: Writer, ranks: list[list[Step]], rank: int, step: Step) -> str:
    """A receive's source, tag and communicator, with wildcards that cannot race."""
    senders = {
        sender
        for sender, steps in enumerate(ranks)
        for other in steps
        if other.name in SENDS
        and (other.peer, other.tag, other.comm) == (rank, step.tag, step.comm)
    }
    if senders == {step.peer} and w.chance(0.2):
        return f"MPI_ANY_SOURCE, {step.tag}, {step.comm}"
    return f"{step.peer}, {'MPI_ANY_TAG' if w.chance(0.15) else step.tag}, {step.comm}"


def write_rank(w: Writer, ranks: list[list[Step]], rank: int) -> None:
    pending: list[str] = []
    for step in ranks[rank]:
        name, comm = step.name, step.comm
        item = "" if name in ("Barrier", "Ibarrier") else f"&{w.integer('x')}"
        if name in SENDS:
            arguments = f"{item}, 1, MPI_INT, {step.peer}, {step.tag}, {comm}"
        elif name in RECEIVES:
            source = envelope(w, ranks, rank, step)
            if name == "Probe":
                w.line(f"MPI_Probe({source}, MPI_STATUS_IGNORE);")
                name = "Recv"
            status = ", MPI_STATUS_IGNORE" if name == "Recv" else ""
            arguments = f"{item}, 1, MPI_INT, {source}{status}"
        else:
            arguments = {
                "Bcast": f"{item}, 1, MPI_INT, {step.peer}, {comm}",
                "Reduce": f"&rank, {item}, 1, MPI_INT, MPI_SUM, {step.peer}, {comm}",
                "Allreduce": f"&rank, {item}, 1, MPI_INT, MPI_SUM, {comm}",
            }.get(name, comm)
        if name.startswith("I"):
            pending.append(w.handle("MPI_Request", "request"))
            arguments += f", &{pending[-1]}"
        w.line(f"MPI_{name}({arguments});")
        w.random.shuffle(pending)
        while pending and (step is ranks[rank][-1] or w.chance(0.35)):
            w.line(f"MPI_Wait(&{pending.pop()}, MPI_STATUS_IGNORE);")


def write(w: Writer, processes: int) -> None:
    comms = [WORLD]
    if w.chance(0.3):
        comms.append(w.handle("MPI_Comm", "copy"))
        w.line(f"MPI_Comm_dup({WORLD}, &{comms[1]});")
        w.defer(f"MPI_Comm_free(&{comms[1]});")
    ranks = matched(w, processes, comms)
    for _ in range(w.random.randint(1, 3)):
        disturb(w, ranks)
    for rank in range(processes):
        with w.block(f"{'else ' if rank else ''}if (rank == {rank})"):
            write_rank(w, ranks, rank)
