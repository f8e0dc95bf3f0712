"""Just enough of an editor to drive mpi-clangd, for tests and benchmarks."""

import json
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

CAPABILITIES = {
    "general": {"positionEncodings": ["utf-32"]},
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}
        },
    },
}


class Editor:
    """One server, and the text of the files that are open in it."""

    def __init__(
        self,
        command: Sequence[str],
        flags: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
    ) -> None:
        """The flags are for files that no compile database has."""
        self.server = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env
        )
        self.texts: dict[Path, str] = {}
        self.serial = 0
        self.request(
            "initialize",
            capabilities=CAPABILITIES,
            initializationOptions={"fallbackFlags": list(flags)},
        )
        self.notify("initialized")

    def send(self, **message: Any) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def wait_for(self, wanted: Callable[[Any], Any]) -> Any:
        assert self.server.stdout
        while header := self.server.stdout.readline():
            self.server.stdout.readline()
            message = json.loads(self.server.stdout.read(int(header.split(b":")[1])))
            if wanted(message):
                return message
        raise EOFError(f"the server ended with status {self.server.wait()}")

    def notify(self, method: str, **params: Any) -> None:
        self.send(method=method, params=params)

    def request(self, method: str, **params: Any) -> Any:
        self.serial += 1
        self.send(id=self.serial, method=method, params=params)
        return self.wait_for(lambda m: m.get("id") == self.serial)["result"]

    def show(self, file: Path, text: str) -> Any:
        """Opens or changes the file without saving it. Returns its diagnostics."""
        self.serial += 1
        document = {"uri": file.as_uri(), "version": self.serial}
        if file in self.texts:
            self.notify(
                "textDocument/didChange",
                textDocument=document,
                contentChanges=[{"text": text}],
                wantDiagnostics=True,
            )
        else:
            self.notify(
                "textDocument/didOpen",
                textDocument={**document, "languageId": "", "text": text},
            )
        self.texts[file] = text
        return self.wait_for(
            lambda m: m.get("method") == "textDocument/publishDiagnostics"
            and m["params"].get("version") == self.serial
        )["params"]["diagnostics"]

    def quick_fixes(self, file: Path, diagnostic: Any) -> Any:
        return self.request(
            "textDocument/codeAction",
            textDocument={"uri": file.as_uri()},
            range=diagnostic["range"],
            context={"diagnostics": [diagnostic], "only": ["quickfix"]},
        )

    def edited(self, file: Path, action: Any) -> str:
        """The file's text after a code action."""
        text = self.texts[file]
        lines = text.split("\n")

        def offset(at: Any) -> int:
            before = sum(len(line) + 1 for line in lines[: at["line"]])
            return before + int(at["character"])

        edits = [
            (offset(edit["range"]["start"]), offset(edit["range"]["end"]), edit)
            for edit in action["edit"]["changes"][file.as_uri()]
        ]
        for start, end, edit in sorted(edits, key=lambda e: e[:2], reverse=True):
            text = text[:start] + edit["newText"] + text[end:]
        return text

    def close(self) -> None:
        self.request("shutdown")
        self.notify("exit")
        self.server.communicate()
        if self.server.returncode:
            raise subprocess.CalledProcessError(
                self.server.returncode, self.server.args
            )
