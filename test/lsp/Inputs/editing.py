"""What the tests of `mpi-tidy --lsp` do in an editor."""

import json
import os
from pathlib import Path

from bench.lsp_client import Editor, is_waiting, offset_of


def path(name):
    return Path(os.path.abspath(name))


def read(name):
    return path(name).read_bytes().decode()


def write_database(*names):
    entries = [
        {"directory": os.getcwd(), "file": name, "arguments": ["cc", "-c", name]}
        for name in names
    ]
    Path("compile_commands.json").write_text(json.dumps(entries))


def checks(diagnostics):
    """The check of each finding, and the text of each notice."""
    return [each.get("code", each["message"]) for each in diagnostics]


def says(diagnostics, *words):
    """Asserts that there is one notice with the words, and no finding."""
    assert not any("code" in each for each in diagnostics), diagnostics
    found = [each for each in diagnostics if all(w in each["message"] for w in words)]
    assert len(found) == 1, diagnostics
    return found[0]


class Session(Editor):
    def __init__(self, *options, **more):
        super().__init__(["mpi-tidy", "--lsp", *options], **more)

    def open(self, name):
        return self.show(path(name), read(name))

    def type(self, name, old, new):
        assert old in self.texts[path(name)]
        return self.show(path(name), self.texts[path(name)].replace(old, new))

    def tell(self, method, name):
        self.notify(f"textDocument/{method}", textDocument={"uri": path(name).as_uri()})

    def shut(self, name):
        del self.texts[path(name)]
        self.tell("didClose", name)

    def until(self, name, wanted):
        """Waits until the file's last diagnostics are of these checks."""

        def last():
            uri = path(name).as_uri()
            own = [each for each in self.published if each["uri"] == uri]
            return own[-1]["diagnostics"] if own else None

        def is_there(_):
            return last() is not None and checks(last()) == wanted

        if not is_there(None):
            self.wait_for(is_there)
        return last()

    def until_waiting(self):
        return self.wait_for(
            lambda m: is_waiting(m.get("params", {}).get("diagnostics", []))
        )["params"]

    def actions(self, name, diagnostic):
        return self.quick_fixes(path(name), diagnostic)

    def take(self, name, action):
        return self.show(path(name), self.edited(path(name), action))

    def text(self, name):
        return self.texts[path(name)]

    def marked(self, name, range):
        text = self.text(name)
        return text[offset_of(range["start"], text):offset_of(range["end"], text)]

    def hover(self, name, position):
        return self.request(
            "textDocument/hover",
            textDocument={"uri": path(name).as_uri()},
            position=position,
        )
