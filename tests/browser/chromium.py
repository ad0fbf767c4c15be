"""Drives headless Chromium through its DevTools protocol, over two pipes, so that no driver and no port is needed."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

FLAGS = [
    "--headless",
    "--no-sandbox",  # it does not start as root without this, and opens only the test's own files
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--hide-scrollbars",
    "--remote-debugging-pipe",
]


class Chromium:
    """One tab. `complaints` gathers all that reaches its console, and `requests` all that it loads."""

    def __init__(self, profile: Path) -> None:
        # It reads commands from descriptor 3 and answers on 4.
        command = [
            "sh",
            "-c",
            'exec chromium "$@" 3<&0 4>&1 </dev/null >&2',
            "sh",
            *FLAGS,
            f"--user-data-dir={profile}",
        ]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.unread = b""
        self.calls = 0
        self.session: dict[str, str] = {}
        self.is_loaded = False
        self.complaints: list[str] = []
        self.requests: list[str] = []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ["Page", "Runtime", "Log", "Network"]:
            self.call(f"{domain}.enable")

    def close(self) -> None:
        self.session = {}
        self.send("Browser.close")
        self.process.communicate()

    def send(self, method: str, **parameters: object) -> None:
        assert self.process.stdin
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            piece = os.read(self.process.stdout.fileno(), 1 << 20)
            if not piece:
                raise RuntimeError("Chromium has ended")
            self.unread += piece
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        event = message.get("method")
        if event in ["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"]:
            self.complaints.append(json.dumps(message["params"]))
        if event == "Network.requestWillBeSent":
            self.requests.append(message["params"]["request"]["url"])
        self.is_loaded = self.is_loaded or event == "Page.loadEventFired"
        return message

    def call(self, method: str, **parameters: object) -> Any:
        self.send(method, **parameters)
        while (message := self.receive()).get("id") != self.calls:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def open(self, page: Path, width: int = 1280, height: int = 800) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.is_loaded, self.requests = False, []
        self.call("Page.navigate", url=page.as_uri())
        while not self.is_loaded:
            self.receive()

    def evaluate(self, script: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{script}: {answer['result']}")
        return answer["result"].get("value")

    def each(self, selector: str, member: str = "textContent") -> list[Any]:
        return list(self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => e.{member})"))

    def click(self, selector: str) -> None:
        element = f"document.querySelector({json.dumps(selector)})"
        box = self.evaluate(
            f"{element}.scrollIntoView({{block: 'center'}}), {element}.getBoundingClientRect().toJSON()"
        )
        middle = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ["mousePressed", "mouseReleased"]:
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **middle)

    def focus(self, selector: str) -> None:
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")

    def press(self, selector: str, *keys: str) -> None:
        codes = {"End": 35, "Home": 36, "ArrowRight": 39}
        self.focus(selector)
        for key in keys:
            for kind in ["rawKeyDown", "keyUp"]:
                self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=codes[key])

    def type(self, selector: str, text: str) -> None:
        self.focus(selector)
        self.call("Input.insertText", text=text)
