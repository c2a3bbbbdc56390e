"""A reader of the built site, served from a sub-path as GitHub Pages would."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

# Generous, as a busy machine takes many seconds to start Python.
PATIENCE = 90_000

FINISHED = re.compile(r"^(?!waiting$|changed$).+")


@pytest.fixture(scope="module")
def address(site, serve, tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    (root / "a course").mkdir()
    (root / "a course" / "svm").symlink_to(site)
    return f"{serve(root)}a%20course/svm/"


class Exercise:
    """One exercise, found and handled as a reader would."""

    def __init__(self, page, name):
        self.root = page.locator(f"[data-exercise='{name}']")
        self.boxes = self.root.get_by_role("textbox")
        self.status = self.root.get_by_role("status")
        self.output = self.root.get_by_role("log")

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def type(self, *texts):
        for number, text in enumerate(texts):
            self.boxes.nth(number).fill(text)

    def verdict(self):
        expect(self.status).to_have_attribute("data-status", FINISHED, timeout=PATIENCE)
        return self.status.inner_text()

    def answer(self, *texts):
        self.type(*texts)
        self.press("Check")
        return self.verdict()


class Reader:
    """One browser profile. It keeps every request that its tabs make, and every script error."""

    def __init__(self, context, address):
        self.context, self.address, self.requests, self.errors = context, address, [], []
        context.set_default_timeout(PATIENCE)
        context.on("request", lambda request: self.requests.append(request.url))
        context.on("weberror", lambda error: self.errors.append(str(error.error)))

    def open(self, chapter="02-lagrangian", tab=None):
        page = tab or self.context.new_page()
        page.goto(f"{self.address}book/{chapter}.html")
        page.evaluate("MathJax.startup.promise")
        page.exercise = lambda name: Exercise(page, name)
        return page

    def faults(self):
        """The script errors, and the requests to other hosts."""
        own = ("blob:", self.address)
        return self.errors + [url for url in self.requests if not url.startswith(own)]


@pytest.fixture
def new_reader(browser, address, leave_prose_untypeset):
    """A function that gives a new reader. None may meet a script error or ask another host.

    A test that looks at more of a page than its exercises and labs asks for the ``whole_page``.
    """
    readers = []
    with ExitStack() as stack:

        def make(address=address, whole_page=False, **options):
            context = stack.enter_context(browser.new_context(reduced_motion="reduce", **options))
            if not whole_page:
                leave_prose_untypeset(context)
            readers.append(Reader(context, address))
            return readers[-1]

        yield make
    for reader in readers:
        assert reader.faults() == []


@pytest.fixture
def reader(new_reader):
    return new_reader()


@pytest.fixture(scope="module")
def touring_reader(new_touring_tab, address):
    tab = new_touring_tab(reduced_motion="reduce")
    return Reader(tab.context, address), tab


@pytest.fixture
def turn_to(touring_reader):
    """A function that opens a chapter in the module's one tab, with the last chapter's Python."""
    reader, tab = touring_reader
    reader.errors.clear()
    reader.requests.clear()
    yield lambda chapter: reader.open(chapter, tab)
    assert reader.faults() == []
