"""The course in real JupyterLab, on localhost, as Binder and a student's machine serve it."""

import json
import os
import re
import secrets
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from coursecode.worksheets.chapters import exercises_in, read_notebook
from coursecode.worksheets.course import START, course_files, sources, write_new

CHAPTER = "05-svm-dual.ipynb"
EXERCISES = exercises_in(read_notebook(sources() / "book" / CHAPTER))
STARTERS = sum(bool(exercise.starter) for exercise in EXERCISES)
PATIENCE = 180_000  # milliseconds: the first fit may have to compile the solver

# Every cell is put in the page at once, and the server fetches no news.
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false"},
}

OPEN_ALONE = """async path => {
    for (const other of [...jupyterapp.shell.widgets("main")]) other.dispose();
    const notebook = await jupyterapp.commands.execute("docmanager:open", { path });
    await notebook.revealed;
    await notebook.sessionContext.ready;
}"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The address and token of a server on a new working copy, with none of the user's settings."""
    course, home = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("jupyter")
    for name, content in course_files(sources()):
        write_new(course / name, content)
    for name, values in SETTINGS.items():
        path = home / f"lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        write_new(path, json.dumps(values).encode())
    # The copy must need no extension, even if this one is installed.
    disabled = {"disabledExtensions": {"jupyterlab-myst": True}}
    write_new(home / "labconfig/page_config.json", json.dumps(disabled).encode())
    token = secrets.token_hex()
    folders = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--port=0"]
    command += ["--ip=127.0.0.1", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    environment = os.environ | folders | {"JUPYTER_TOKEN": token}
    with subprocess.Popen(command, cwd=course, env=environment) as server:
        try:
            # The server writes this page once it has described itself in the JSON file.
            while not list(home.glob("jpserver-*.html")):
                assert server.poll() is None, "JupyterLab did not start"
                time.sleep(0.2)
            [about] = home.glob("jpserver-*.json")
            yield json.loads(about.read_text())["url"], token
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def tab(browser):
    with browser.new_page(viewport={"width": 1200, "height": 1400}) as page:
        page.set_default_timeout(PATIENCE)
        yield page


@pytest.fixture
def open_notebook(lab, tab):
    """A function that shows one notebook. JupyterLab is slow to load, so it stays if it may."""
    url, token = lab

    def visit(path, by_address=False):
        if by_address or not tab.url.startswith(url):
            tab.goto(f"{url}lab/tree/{path}?reset&token={token}")
        else:
            tab.evaluate(OPEN_ALONE, path)
        tab.get_by_text(re.compile(r"\| Idle$")).wait_for()
        return tab

    return visit


def run_all(page):
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")  # waits for the last
    expect(page.locator("[data-mime-type='application/vnd.jupyter.error']")).to_have_count(0)


def move(slider):
    slider.get_by_role("slider").press("ArrowRight")


def test_the_start_page_leads_to_a_chapter_and_a_reference_to_its_theorem(open_notebook):
    page = open_notebook(START, by_address=True)
    page.get_by_role("link", name="5. The SVM dual").click()
    expect(page.locator(".jp-OutputArea img:visible").first).to_be_visible()  # before any run
    page.get_by_role("link", name="Theorem 5.1").last.click()
    expect(page.locator("blockquote", has_text="Theorem 5.1 (")).to_be_in_viewport()
    link = page.get_by_role("link", name=re.compile(r"^Theorem 4")).first
    name = link.inner_text()
    link.click()
    expect(page.locator("blockquote:visible", has_text=f"{name} (")).to_be_in_viewport()


def test_a_chapter_has_theorems_collapsed_solutions_and_live_sliders(open_notebook):
    page = open_notebook(f"book/{CHAPTER}")
    run_all(page)
    notebook = page.locator(".jp-Notebook")
    expect(notebook.locator("blockquote", has_text="Theorem 5.1 (The SVM dual)")).to_be_visible()
    expect(notebook.locator("blockquote mjx-container").first).to_be_visible()
    expect(notebook.locator("details mjx-container").first).to_be_attached()
    expect(notebook.locator("mjx-merror, [data-mjx-error]")).to_have_count(0)
    assert not re.search(r":::|thm-|\$|: passed", notebook.inner_text())

    solutions = notebook.locator("details", has=page.locator("summary", has_text="Solution"))
    expect(solutions).to_have_count(len(EXERCISES))
    expect(notebook.locator("details[open]")).to_have_count(0)
    editors = notebook.locator(".jp-CodeCell .jp-InputArea-editor:visible")
    expect(editors.filter(has_text='check("')).to_have_count(STARTERS)  # and no solution

    figure = notebook.locator(".widget-vbox", has=page.get_by_role("slider")).first
    before = figure.locator("img").get_attribute("src")
    move(figure.locator(".widget-slider").first)
    expect(figure.locator("img")).not_to_have_attribute("src", before)
    expect(notebook.locator(".coursecode-spare:visible")).to_have_count(0)

    figures = notebook.locator(".coursecode-spare").count()
    page.evaluate("jupyterapp.commands.execute('docmanager:save')")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    open_notebook(f"book/{CHAPTER}", by_address=True)
    expect(notebook.locator(".coursecode-spare img:visible")).to_have_count(figures)
    assert figures >= 2  # a lab, and a figure with sliders
    assert "widget" not in notebook.inner_text()


def test_the_playground_is_redrawn_by_the_kernel(open_notebook):
    page = open_notebook("book/playground.ipynb")
    run_all(page)
    playground = page.locator("[data-lab=playground]")
    primal = playground.locator("dl > div", has_text="primal objective").locator("dd")
    points, before = playground.locator("[data-handle]"), primal.inner_text()
    points.first.scroll_into_view_if_needed()
    points.first.drag_to(points.nth(1), force=True)
    expect(primal).not_to_have_text(before)
    page.keyboard.press("Delete")  # the point has the focus, and JupyterLab leaves the key alone
    expect(points).to_have_count(39)

    before = primal.inner_text()
    move(playground.locator("label", has_text=re.compile(r"^C")))
    expect(primal).not_to_have_text(before)
    assert float(primal.inner_text()) > float(before)  # a higher C raises the optimum
    playground.get_by_label("Your own table").fill("25;18000;no\n47;42000;yes")
    playground.get_by_role("button", name="Load the table").click()
    expect(playground).to_contain_text("2 of 2")


def test_a_worksheet_hides_its_hints_and_runs_its_checks(open_notebook):
    page = open_notebook(f"worksheets/{CHAPTER.replace('.', '-worksheet.')}")
    run_all(page)
    hints = page.locator("details:not([open])", has_text="Hint")
    expect(hints).to_have_count(len(EXERCISES))
    hints.first.locator("summary").click()
    expect(hints).to_have_count(len(EXERCISES) - 1)
    expect(page.locator(".coursecode-verdict", has_text="not attempted")).to_have_count(STARTERS)
    assert ":::" not in page.locator(".jp-Notebook").inner_text()
