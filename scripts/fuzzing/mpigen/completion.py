"""The ways to complete an array of requests."""

from .writer import Scope, Writer


def declare(w: Writer, count: int) -> str:
    name = w.name("requests")
    w.line(f"MPI_Request {name}[{count}];")
    return name


def complete(w: Writer, s: Scope, requests: str, count: str) -> None:
    if w.fault(s, "dropped wait"):
        return
    if count != "1" and w.fault(s, "short wait"):
        count = f"({count} - 1)"
    w.random.choice(WAYS)(w, requests, count)


def wait_all(w: Writer, requests: str, count: str) -> None:
    w.line(f"MPI_Waitall({count}, {requests}, MPI_STATUSES_IGNORE);")


def wait_each(w: Writer, requests: str, count: str) -> None:
    with w.loop(count) as i:
        w.line(f"MPI_Wait(&{requests}[{i}], MPI_STATUS_IGNORE);")


def wait_any(w: Writer, requests: str, count: str) -> None:
    index = w.integer("index")
    call = f"MPI_Waitany({count}, {requests}, &{index}, MPI_STATUS_IGNORE);"
    if w.chance(0.5):
        with w.loop(count):
            w.line(call)
    else:
        with w.block("do", f"while ({index} != MPI_UNDEFINED);"):
            w.line(call)


def complete_some(w: Writer, requests: str, count: str) -> None:
    done = w.integer("done")
    indices = w.allocate("int", "indices", f"{count} + 1")
    with w.block(f"while ({done} != MPI_UNDEFINED)"):
        w.line(
            f"MPI_{w.pick('Waitsome', 'Waitsome', 'Testsome')}({count}, {requests},"
            f" &{done}, {indices}, MPI_STATUSES_IGNORE);"
        )


def test_all(w: Writer, requests: str, count: str) -> None:
    flag = w.integer("flag")
    with w.block(f"while (!{flag})"):
        w.line(f"MPI_Testall({count}, {requests}, &{flag}, MPI_STATUSES_IGNORE);")


def test_each(w: Writer, requests: str, count: str) -> None:
    with w.loop(count) as i:
        flag = w.integer("flag")
        with w.block("do", f"while (!{flag});"):
            w.line(f"MPI_Test(&{requests}[{i}], &{flag}, MPI_STATUS_IGNORE);")


def test_then_wait(w: Writer, requests: str, count: str) -> None:
    flag = w.integer("flag")
    w.line(f"MPI_Testall({count}, {requests}, &{flag}, MPI_STATUSES_IGNORE);")
    with w.block(f"if (!{flag})"):
        wait_all(w, requests, count)


WAYS = (
    *[wait_all] * 3,
    *[wait_each] * 2,
    wait_any,
    complete_some,
    test_all,
    test_each,
    test_then_wait,
)
