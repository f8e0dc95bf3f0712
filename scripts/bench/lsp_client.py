"""Just enough of an editor to drive a server, for tests and benchmarks."""

import json
import re
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

CAPABILITIES: dict[str, Any] = {
    "textDocument": {
        "publishDiagnostics": {
            "relatedInformation": True,
            "codeDescriptionSupport": True,
        },
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}
        },
    },
}


def offset_of(at: Any, text: str) -> int:
    """The index in the text of a position, which counts UTF-16 code units."""
    starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
    start: int = starts[at["line"]]
    units = text[start:].encode("utf-16-le")[: 2 * at["character"]]
    return start + len(units.decode("utf-16-le"))


def is_waiting(diagnostics: Any) -> bool:
    return any("still being checked" in each["message"] for each in diagnostics)


class Editor:
    """One server, and the text of the files that are open in it."""

    def __init__(
        self,
        command: Sequence[str],
        flags: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        capabilities: Mapping[str, Any] = CAPABILITIES,
    ) -> None:
        """The flags are for files that no compile database has."""
        self.server = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env
        )
        self.texts: dict[Path, str] = {}
        self.serial = 0
        # The parameters of every publishDiagnostics so far.
        self.published: list[Any] = []
        self.request(
            "initialize",
            capabilities=capabilities,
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
            if message.get("method") == "textDocument/publishDiagnostics":
                self.published.append(message["params"])
            if wanted(message):
                return message
        raise EOFError(f"the server ended with status {self.server.wait()}")

    def notify(self, method: str, **params: Any) -> None:
        self.send(method=method, params=params)

    def request(self, method: str, **params: Any) -> Any:
        self.serial += 1
        self.send(id=self.serial, method=method, params=params)
        return self.wait_for(lambda m: m.get("id") == self.serial)["result"]

    def edit(self, file: Path, text: str) -> int:
        """Opens or changes the file without saving it. Returns its version."""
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
        return self.serial

    def diagnostics(self, version: int) -> Any:
        """The next that are published for the file which has that version."""
        return self.wait_for(
            lambda m: m.get("method") == "textDocument/publishDiagnostics"
            and m["params"].get("version") == version
        )["params"]["diagnostics"]

    def show(self, file: Path, text: str) -> Any:
        """Edits the file, and returns its diagnostics once they are complete."""
        version = self.edit(file, text)
        while is_waiting(found := self.diagnostics(version)):
            pass
        return found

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

        def offset(at: Any) -> int:
            return offset_of(at, text)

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
