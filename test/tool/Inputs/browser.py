"""Drives a headless Chromium through the pipes of its DevTools protocol."""

import base64
import json
import os
import subprocess
import tempfile
from pathlib import Path

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
--disable-background-networking --disable-component-update --remote-debugging-pipe"""


class Browser:
    def __init__(self, width=1100, height=900):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = [*FLAGS.split(), "--host-resolver-rules=MAP * ~NOTFOUND"]
        # Chromium refuses to start its sandbox as root.
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        # It reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec timeout 120 chromium "$@" 3<&0 4>&1 >&2', "sh", *flags]
            + [f"--user-data-dir={self.profile.name}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.received, self.events, self.sent, self.session = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Network", "Log":
            self.call(f"{domain}.enable")
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        # Chromium ends when its pipe is closed.
        self.process.communicate()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.received:
            more = self.process.stdout.read1()
            assert more, "Chromium has ended"
            self.received += more
        text, self.received = self.received.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method, **params):
        self.sent += 1
        message = {"id": self.sent, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self.receive()).get("id") != self.sent:
            pass
        assert "result" in answer, answer
        return answer["result"]

    def seen(self, method):
        return [each["params"] for each in self.events if each.get("method") == method]

    def open(self, file):
        self.events.clear()
        self.call("Page.navigate", url=Path(file).resolve().as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def value(self, script):
        answer = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        """The text of each element that matches."""
        found = f"document.querySelectorAll({selector!r})"
        return self.value(f"[...{found}].map((each) => each.textContent)")

    def click(self, selector):
        box = self.value(
            f"{{ const node = document.querySelector({selector!r});"
            "node.scrollIntoView({block: 'center'});"
            "node.getBoundingClientRect().toJSON() }"
        )
        at = {"x": box["x"] + 8, "y": box["y"] + box["height"] / 2, "clickCount": 1}
        for half in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=half, button="left", **at)
        self.value("new Promise((done) => setTimeout(done))")

    def type(self, selector, text):
        self.click(selector)
        self.call("Input.insertText", text=text)

    def choose(self, selector, label):
        """Picks the option of a list whose text begins with the label."""
        self.value(
            f"{{ const list = document.querySelector({selector!r});"
            f"[...list].find((each) => each.text.startsWith({label!r})).selected = 1;"
            "list.dispatchEvent(new Event('input', {bubbles: true})) }"
        )

    def screenshot(self, file):
        picture = self.call("Page.captureScreenshot")["data"]
        Path(file).write_bytes(base64.b64decode(picture))
