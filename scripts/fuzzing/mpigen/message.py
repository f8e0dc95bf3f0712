"""The two ends of a point-to-point message, and the ways to get them wrong."""

from . import data
from .writer import WORLD, Scope, Writer


class Message:
    """Declares the buffers. Its tag is unique, so that phases cannot interfere."""

    def __init__(self, w: Writer, s: Scope, senders: str = "", edges: bool = False):
        """`senders` asks for a receive block each; `edges` allows MPI_PROC_NULL."""
        self.w, self.s = w, s
        self.tag = w.serial()
        self.any_tag = False
        self._edges = edges
        sent = received = data.basic(w)
        if w.fault(s, "wrong count"):
            sent = sent.longer()
        elif w.fault(s, "wrong datatype"):
            received = received.retyped()
        elif w.chance(0.2):
            received = received.longer()
        self.sent = data.derived(w, s, sent) if w.chance(0.15) else sent
        self.received = data.derived(w, s, received) if w.chance(0.1) else received
        self.outbox = self.sent.buffer(w, "out")
        self.inbox = self.received.buffer(w, "in", senders)

    def _envelope(self, peer: str, tag: str) -> str:
        w, s = self.w, self.s
        if not self.any_tag and w.fault(s, "wrong tag"):
            tag = str(self.tag + 1000)
        if not self._edges and peer != "MPI_ANY_SOURCE" and w.fault(s, "wrong peer"):
            peer = f"({peer} + 1) % {s.size}"
        return f"{peer}, {tag}"

    def _comm(self) -> str:
        wrong = not self.s.is_world and self.w.fault(self.s, "wrong communicator")
        return WORLD if wrong else self.s.comm

    def _outgoing(self, peer: str) -> str:
        envelope = self._envelope(peer, str(self.tag))
        return f"{self.outbox.address}, {self.sent}, {envelope}"

    def _incoming(self, peer: str, block: str = "") -> str:
        address = self.inbox.address
        if block:
            address += f" + {block} * {self.received.length}"
        tag = "MPI_ANY_TAG" if self.any_tag else str(self.tag)
        return f"{address}, {self.received}, {self._envelope(peer, tag)}"

    def send(self, peer: str, mode: str = "") -> None:
        mode = mode or self.w.pick("Send", "Send", "Ssend")
        if not self.w.fault(self.s, "dropped send"):
            self.w.line(f"MPI_{mode}({self._outgoing(peer)}, {self._comm()});")

    def receive(self, peer: str, status: str = "MPI_STATUS_IGNORE") -> None:
        # Without the receive, a status would be read uninitialised: a second fault.
        if status != "MPI_STATUS_IGNORE" or not self.w.fault(self.s, "dropped receive"):
            self.w.line(f"MPI_Recv({self._incoming(peer)}, {self._comm()}, {status});")

    def start_send(self, peer: str, request: str, mode: str = "") -> None:
        mode = mode or self.w.pick("Isend", "Isend", "Issend")
        if not mode.endswith("_init") and self.w.fault(self.s, "dropped send"):
            self.w.line(f"{request} = MPI_REQUEST_NULL;")
        else:
            arguments = f"{self._outgoing(peer)}, {self._comm()}, &{request}"
            self.w.line(f"MPI_{mode}({arguments});")

    def start_receive(
        self, peer: str, request: str, mode: str = "Irecv", block: str = ""
    ) -> None:
        arguments = f"{self._incoming(peer, block)}, {self._comm()}, &{request}"
        self.w.line(f"MPI_{mode}({arguments});")

    def exchange(self, target: str, source: str) -> None:
        self.w.line(
            f"MPI_Sendrecv({self._outgoing(target)},",
            f"    {self._incoming(source)}, {self.s.comm}, MPI_STATUS_IGNORE);",
        )

    def while_in_flight(self) -> None:
        """Work between the start of both ends and their completion."""
        w, s = self.w, self.s
        if w.fault(s, "buffer written in flight"):
            w.line(f"{w.pick(self.outbox.first, self.inbox.first)} = 1;")
        elif w.fault(s, "buffer read in flight"):
            w.line(f'printf("%g\\n", (double){self.inbox.first});')
        elif w.chance(0.3):
            w.line(f'printf("%g\\n", (double){self.outbox.first});')

    def use(self) -> None:
        """Touches both buffers, which is legal only after completion."""
        if self.w.chance(0.6):
            self.w.line(f"{self.outbox.first} += {self.inbox.first};")
