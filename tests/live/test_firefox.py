"""A short pass in the machine's own Firefox, driven by WebDriver BiDi as Playwright cannot."""

import json
import os
import shutil
import subprocess
from contextlib import closing

import pytest
from websocket import create_connection

CONTROL, ENTER, TAB, RIGHT = "\ue009", "\ue007", "\ue004", "\ue014"

UNTIL = """async function until(find) {
    for (let tries = 0; tries < 900; tries++) {
        if (find()) return find();
        await new Promise(resume => setTimeout(resume, 100));
    }
    throw new Error(`never found: ${find}`);
}"""


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def send(self, method, **parameters):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")
        self.run("MathJax.startup.promise")

    def run(self, expression):
        script, target = f"{UNTIL}; {expression}", {"context": self.tab}
        reply = self.send("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"].get("value")

    def find(self, selector, then):
        element = f"document.querySelector({json.dumps(selector)})"
        return self.run(f"until(() => {element}?.offsetParent && {element}).then(e => e.{then})")

    def press(self, *chords):
        actions = [
            {"type": kind, "value": key}
            for chord in chords
            for kind, keys in [("keyDown", chord), ("keyUp", chord[::-1])]
            for key in keys
        ]
        keyboard = {"type": "key", "id": "keyboard", "actions": actions}
        self.send("input.performActions", context=self.tab, actions=[keyboard])

    def verdict(self, exercise):
        ended = "[data-status]:not([data-status=''], [data-status=waiting])"
        return self.find(f"[data-exercise={exercise}] [role=status]{ended}", "textContent")


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Firefox is not installed")
    # The site is at 127.0.0.1, so Firefox needs to look up no name.
    (tmp_path / "user.js").write_text('user_pref("network.dns.disabled", true);')
    command = [program, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    home = os.environ | {"HOME": str(tmp_path)}
    with subprocess.Popen(command, env=home, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            with closing(create_connection(f"{url}/session", 120, suppress_origin=True)) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_a_reader_answers_in_boxes_and_in_code_and_moves_a_lab(firefox, address):
    firefox.open(f"{address}book/03-duality.html")
    firefox.find("[data-exercise=first-dual-function] input", "focus()")
    firefox.press(*f"3alpha - 3alpha^2/8{TAB}4{TAB}6", ENTER)
    assert "Passed" in firefox.verdict("first-dual-function")
    assert firefox.find(
        "[data-exercise=first-dual-function] .coursecode-understood mjx-mfrac", "tagName"
    )

    firefox.find("[data-exercise=dual-of-a-linear-program] .cm-content", "focus()")
    firefox.press(CONTROL + "a", *"import sympy; print(sympy.sqrt(8), 1/0)", CONTROL + ENTER)
    assert "ZeroDivisionError" in firefox.verdict("dual-of-a-linear-program")

    drawn = "[...document.querySelectorAll('[data-lab] path')].map(e => e.getAttribute('d')).join()"
    firefox.find("[data-lab]", "querySelector('[data-handle]').focus()")
    firefox.run(f"window.opening = {drawn}")
    firefox.press(RIGHT, RIGHT)
    assert firefox.run(f"until(() => {drawn} !== window.opening)")

    firefox.open(f"{address}book/03-duality.html")
    assert "Passed" in firefox.verdict("first-dual-function")
