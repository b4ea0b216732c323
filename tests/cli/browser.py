"""Headless Chromium, driven by the DevTools protocol over a pair of pipes."""

import base64
import json
import os
import select
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

# Only a browser that has hung is silent for this many seconds.
PATIENCE = 180
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
SWITCHES = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",  # Containers seldom allow one, and the pages are our own.
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-first-run",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
]

# A WebGL canvas can be read only in the frame in which it was drawn.
READ_PIXELS = """new Promise(done => {
  dispatchEvent(new Event('resize'));
  requestAnimationFrame(() => {
    const layers = CANVASES.map(id => document.getElementById(id)), {width, height} = layers.at(-1);
    const pen = new OffscreenCanvas(width, height).getContext('2d', {willReadFrequently: true});
    pen.fillStyle = 'white';
    pen.fillRect(0, 0, width, height);
    for (const layer of layers) pen.drawImage(layer, 0, 0);
    const reader = new FileReader();
    reader.onload = () => done([width, reader.result.split(',')[1]]);
    reader.readAsDataURL(new Blob([pen.getImageData(0, 0, width, height).data]));
  });
})"""
MARKUP = "<!--<script><img src=x onerror='a()'>&lt;\""


class Browser:
    """One tab. `faults` holds the errors of the open page, and `requests` all that it loaded."""

    def __init__(self, profile, width=960, height=600, switches=()):
        if not CHROMIUM:
            pytest.skip("needs Chromium, which `scripts/setup.sh optional` installs")
        # Chromium reads from descriptor 3, and writes to 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", CHROMIUM, *SWITCHES]
            + [*switches, f"--user-data-dir={profile}", "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            env={"PATH": os.environ["PATH"], "HOME": str(profile)},
        )
        self.unread, self.count, self.tab = b"", 0, {}
        self.faults, self.requests, self.loads = [], [], 0
        target = self.call("Target.createTarget", url="about:blank")
        self.tab = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.resize(width, height)

    def resize(self, width, height):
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
        self.process.stdin.close()
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "Chromium hangs"
            more = self.process.stdout.read(1 << 16)
            assert more, "Chromium has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        event, details = message.get("method"), message.get("params")
        if event == "Runtime.exceptionThrown":
            self.faults.append(details["exceptionDetails"])
        elif event == "Log.entryAdded":
            entry = details["entry"]
            if entry["level"] == "error" or "INVALID_" in entry["text"]:
                self.faults.append(entry["text"])
        elif event == "Network.requestWillBeSent":
            self.requests.append(details["request"]["url"])
        self.loads += event == "Page.loadEventFired"
        return message

    def call(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params, **self.tab}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.count:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def value(self, script):
        reply = self.call(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def settle(self):
        """Lets the page draw, and gives the time that it shows."""
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert not self.faults, self.faults
        return float(self.value("document.body.dataset.drawn"))

    def open(self, path, address=""):
        for url in ("about:blank", f"{Path(path).resolve().as_uri()}#{address}"):
            self.faults, self.requests, loads = [], [], self.loads
            self.call("Page.navigate", url=url)
            while self.loads == loads:
                self.receive()
        return self.settle()

    def mouse(self, kind, x, y, **more):
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **more)

    def click(self, selector, share=0.5):
        """`share` is how far across the element."""
        box = self.value(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")
        x, y = box["x"] + share * box["width"], box["y"] + box["height"] / 2
        for kind in ("Pressed", "Released"):
            self.mouse(kind, x, y, button="left", clickCount=1)
        return self.settle()

    def press(self, key):
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key)
        return self.settle()

    def enter(self, selector, value):
        """Sets a field, a menu or a slider."""
        self.value(f"""{{
          const field = document.querySelector('{selector}');
          field.value = {json.dumps(value)};
          for (const name of ['input', 'change']) field.dispatchEvent(new Event(name));
        }}""")
        return self.settle()

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll('{selector}')].map(e => e.textContent)")

    def pixels(self, *canvases):
        """Rows of red, green and blue, from the top down, of canvases laid over white."""
        width, data = self.value(READ_PIXELS.replace("CANVASES", json.dumps(canvases)))
        flat = np.frombuffer(base64.b64decode(data), np.uint8)
        return flat.reshape(-1, width, 4)[..., :3].astype(int)

    def screenshot(self):
        """As a PNG file."""
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
