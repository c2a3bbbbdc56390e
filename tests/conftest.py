"""Chromium and a local web server, for every test that looks at a page."""

import os
import re
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from coursecode.site.pdf import PdfError
from coursecode.site.pdf.printing import find_chromium

# In milliseconds, and for every test: a busy machine can keep a page waiting a long time.
expect.set_options(timeout=120_000)

# Chromium would build the address bar's two pop-ups for each window, which takes it a second.
UNSEEN = "WebUIOmniboxPopup,WebUIOmniboxAimPopup"
# A test's Python ends before optimising its WebAssembly has paid. Node.js and Firefox do optimise.
QUICK_START = "--js-flags=--liftoff-only"
# A page that asks another host gets no answer. Playwright's routes would switch the cache off.
NO_OTHER_HOST = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


COMMAND_LINES = {}  # finding one out starts a browser, so each worker does that once


def arguments_for(playwright, path):
    """Only the last list of disabled features counts, so ours must repeat Playwright's own."""
    if path not in COMMAND_LINES:
        with playwright.chromium.launch(executable_path=path) as plain:
            info = plain.new_browser_cdp_session().send("SystemInfo.getInfo")
        COMMAND_LINES[path] = info["commandLine"]
    disabled = re.findall(r"--disable-features=(\S+)", COMMAND_LINES[path])
    return [f"--disable-features={','.join([*disabled, UNSEEN])}", QUICK_START, NO_OTHER_HOST]


# Not session-wide: Playwright holds the thread's event loop, which notebook clients also want.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        try:
            path = find_chromium(playwright)
        except PdfError as error:
            unavailable(str(error))
        arguments = arguments_for(playwright, path)
        with playwright.chromium.launch(executable_path=path, args=arguments) as chromium:
            yield chromium


@pytest.fixture(scope="session")
def leave_prose_untypeset():
    """A function that has a browser context typeset only a page's exercises and labs.

    The other formulas take most of a page's time to load and to lay out. tests/site looks at them.
    """
    script = """Object.defineProperty(window, "MathJax", {
        configurable: true,
        set(settings) {
            const startup = { ...settings.startup, elements: ["[data-exercise], [data-lab]"] };
            delete window.MathJax;
            window.MathJax = { ...settings, startup };
        },
    });"""
    return lambda context: context.add_init_script(script)


@pytest.fixture(scope="module")
def new_touring_tab(browser, address, leave_prose_untypeset):
    """A function that gives a tab which keeps its cache and its Python from chapter to chapter."""
    with ExitStack() as stack:

        def open_(**options):
            context = stack.enter_context(browser.new_context(**options))
            leave_prose_untypeset(context)
            context.add_init_script(path=Path(__file__).with_name("kept_python.js"))
            keeper = context.new_page()
            keeper.goto(f"{address}_static/")  # any page of the same host would do
            keeper.evaluate("keepPython()")
            return context.new_page()

        yield open_


@pytest.fixture(scope="session")
def site():
    """The folder of the built site."""
    folder = Path(__file__).parents[1] / "_build" / "html"
    if not (folder / "index.html").exists():
        unavailable("no built site: run `make book` first")
    return folder


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def serve():
    """A function that serves a folder on localhost and returns its address."""
    with ExitStack() as stack:

        def start(folder):
            server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder))
            stack.enter_context(server)
            threading.Thread(target=server.serve_forever, daemon=True).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}/"

        yield start
