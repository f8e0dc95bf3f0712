"""Fails unless the language server finds a fault that is only in unsaved text."""

import json
import signal
import subprocess
import sys
from pathlib import Path

signal.alarm(120)
file = Path("modules.f90").resolve()
faulty = file.read_text().replace("MPI_DOUBLE_PRECISION", "MPI_INTEGER")
document = {"uri": file.as_uri(), "languageId": "fortran", "version": 1, "text": faulty}
requests: list[dict[str, object]] = [
    {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
    {"method": "textDocument/didOpen", "params": {"textDocument": document}},
]

pipe = subprocess.PIPE
with subprocess.Popen(["mpi-tidy", "--lsp"], stdin=pipe, stdout=pipe) as server:
    assert server.stdin and server.stdout
    for request in requests:
        body = json.dumps({"jsonrpc": "2.0", **request}).encode()
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()
    answer = b""
    while b"publishDiagnostics" not in answer:
        length = int(server.stdout.readline().split(b":")[1])
        server.stdout.readline()
        answer = server.stdout.read(length)
    server.terminate()
sys.exit(None if b"mpi-type-mismatch" in answer else answer.decode())
