"""The installed Firefox, driven over WebDriver BiDi. Playwright needs a build of its own."""

import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
# Remote control turns off updates and telemetry. These turn off the rest, and all name lookups.
PREFERENCES = {
    "network.proxy.type": 0,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
ENTER, HOME, RIGHT = "\ue007", "\ue011", "\ue014"  # WebDriver's codes for these keys


@contextmanager
def firefox(profile):
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port=0"]
    env = os.environ | {"HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
    log = profile / "firefox.log"
    with log.open("w") as out, subprocess.Popen(command, env=env, stderr=out) as process:
        try:
            wait_until(lambda: "ws://" in log.read_text(), "Firefox to listen", seconds=60)
            address = next(word for word in log.read_text().split() if word.startswith("ws://"))
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def wait_until(check, what, seconds=12):
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.05)
    return found


class Firefox:
    """One tab at a time. `errors` collects the exceptions that its scripts did not catch."""

    def __init__(self, socket):
        self.socket, self.ids, self.errors, self.tab = socket, count(), [], None
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(timeout=60)))["type"] == "event":
            if message["params"]["type"] == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def command(self, method, **params):
        return self.send(method, context=self.tab, **params)

    def open(self, url):
        self.tab = self.send("browsingContext.create", type="tab")["context"]
        self.command("browsingContext.setViewport", viewport={"width": 1280, "height": 720})
        self.command("browsingContext.navigate", url=url, wait="complete")

    def until(self, expression):
        """Wait until a JavaScript expression is truthy, and return its remote value."""

        def check():
            script = {"expression": f"({expression}) || null", "awaitPromise": False}
            answer = self.send("script.evaluate", target={"context": self.tab}, **script)
            assert answer["type"] == "success", answer
            return answer["result"]["type"] != "null" and answer["result"]

        return wait_until(check, expression)

    def find(self, selector):
        return {"sharedId": self.until(f"document.querySelector('{selector}')")["sharedId"]}

    def keys(self, text):
        actions = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self._perform("key", actions)

    def move(self, selector, right=0):
        """Put the mouse `right` pixels from the middle of an element."""
        origin = {"type": "element", "element": self.find(selector)}
        self._perform("pointer", [{"type": "pointerMove", "x": right, "y": 0, "origin": origin}])

    def button(self, *changes):
        self._perform("pointer", [{"type": f"pointer{each}", "button": 0} for each in changes])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.command("input.performActions", actions=[source])
