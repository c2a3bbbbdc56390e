"""Answering in the page: loading, typing, the student's own code, and what goes wrong."""

import json
import re

from playwright.sync_api import expect

LEAST_NORM = "def multipliers(A, c):\n    return -np.linalg.solve(A @ A.T, c)"


def fetched(reader, name):
    return sum(url.endswith(name) for url in reader.requests)


def test_python_loads_at_the_first_touch_and_sympy_only_when_it_is_imported(new_reader):
    reader = new_reader(whole_page=True)
    page = reader.open()
    plane, least_norm = page.exercise("nearest-on-a-plane"), page.exercise("least-norm")
    least_norm.boxes.scroll_into_view_if_needed()
    assert not [url for url in reader.requests if "/python-" in url or "worker" in url]

    held = []
    reader.context.route("**/numpy.zip", lambda route: held.append(route))
    plane.boxes.first.click()
    page.keyboard.type("(2, 4, 4)\n-4\n")
    expect(plane.status).to_contain_text("Loading Python")
    expect(plane.status.get_by_role("progressbar")).to_be_visible()
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    assert plane.verdict().startswith("✓ Passed")

    price = page.exercise("price-of-a-constraint")
    assert price.answer("p(v) = 3(4+v)^2/4", "-6").startswith("✓ Passed")
    expect(price.root.locator(".coursecode-understood mjx-mfrac")).to_be_visible()
    price.type("3(4+q)^2")
    expect(price.root.locator(".coursecode-understood").first).to_contain_text("q")
    assert "cannot be read" in price.answer()
    assert fetched(reader, "sympy.zip") == 0

    with_sympy = f"import sympy\nprint(sympy.sqrt(8))\n{LEAST_NORM}"
    assert least_norm.answer(with_sympy).startswith("✓ Passed")
    expect(least_norm.output).to_have_text("2*sqrt(2)")
    assert (fetched(reader, "sympy.zip"), fetched(reader, "numpy.zip")) == (1, 1)


def test_code_is_typed_at_the_keyboard_and_shows_its_output_and_traceback(reader):
    page = reader.open()
    exercise = page.exercise("least-norm")
    exercise.boxes.click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("def multipliers(A, c):\nprint('<b>rows</b>', len(A))\nreturn 1/0")
    for key in ["ArrowLeft", "ArrowRight", "Shift+Enter"]:  # Elsewhere, arrows turn the page.
        page.keyboard.press(key)
    assert "ZeroDivisionError" in exercise.verdict()
    expect(exercise.output).to_contain_text("<b>rows</b> 2")
    expect(exercise.output).to_contain_text("line 3, in multipliers")
    assert "coursecode" not in exercise.output.inner_text()

    exercise.press("Start again")
    expect(exercise.boxes).to_contain_text("return ...")
    exercise.root.get_by_text("Earlier answers").click()
    exercise.press("Use this")
    expect(exercise.boxes).to_contain_text("return 1/0")
    exercise.boxes.press("Escape")
    page.keyboard.press("Tab")
    expect(exercise.root.get_by_role("button", name="Check")).to_be_focused()


def test_an_endless_loop_is_stopped_and_costs_no_answer_and_no_other_check(reader):
    page = reader.open()
    plane, looping = page.exercise("nearest-on-a-plane"), page.exercise("least-norm")
    assert plane.answer("(2, 4, 4)", "4").startswith("✗ Failed")
    looping.type("while True:\n    print('again')")
    looping.press("Check")
    plane.type("(2, 4, 4)", "-4")
    plane.press("Check")
    expect(plane.status).to_contain_text("Waiting for the code of another exercise")
    looping.press("Stop")
    assert looping.verdict().strip() == "Stopped. Your answer is kept."
    assert plane.verdict().startswith("✓ Passed")
    expect(looping.boxes).to_contain_text("while True")

    looping.press("Check")
    assert looping.answer(LEAST_NORM).startswith("✓ Passed"), "a new answer ends the old one's loop"


def test_a_lab_moves_while_an_exercise_loops_and_after_it_is_stopped(reader):
    page = reader.open("03-duality")
    looping, lab = page.exercise("dual-of-a-linear-program"), page.locator("[data-lab]").first
    looping.type("while True: pass")
    looping.press("Check")
    expect(looping.status).to_contain_text("Checking", timeout=90_000)
    redrawn = "lab => new Promise(done => lab.addEventListener('lab-drawn', () => done(true)))"
    for then in ["Stop", "Start again"]:
        drawn = lab.evaluate_handle(f"lab => [({redrawn})(lab)]")
        lab.locator("[data-handle]").first.press("ArrowRight")
        assert drawn.evaluate("([promise]) => promise")
        looping.press(then)


def test_code_that_damages_python_spoils_no_later_verdict(reader):
    exercise = reader.open().exercise("least-norm")
    assert exercise.answer(f"np.linalg.solve = None\n{LEAST_NORM}").startswith(("✗", "!"))
    assert exercise.answer(LEAST_NORM).startswith("✓ Passed")
    assert "RecursionError" in exercise.answer("def multipliers(A, c): return multipliers(A, c)")
    assert "Your answer is kept" in exercise.answer("import os\nos.abort()")
    assert exercise.answer(LEAST_NORM).startswith("✓ Passed")


def test_a_failed_download_is_explained_and_can_be_tried_again(reader):
    reader.context.route("**/pyodide.asm.wasm", lambda route: route.fulfill(status=404))
    plane = reader.open().exercise("nearest-on-a-plane")
    assert "Python did not load" in plane.answer("(2, 4, 4)", "-4")
    reader.context.unroute("**/pyodide.asm.wasm")
    assert plane.answer().startswith("✓ Passed")


def test_a_choice_is_tapped_on_a_phone_and_boxes_give_way_to_python(new_reader):
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    page = new_reader(whole_page=True, **phone).open()
    cusp = page.exercise("a-cusp")
    assert cusp.answer("(2, 1)").startswith("○ Not attempted")
    cusp.type("(2, 1)", "(0, 0)")
    cusp.root.get_by_role("button", name="False").tap()
    assert cusp.answer().startswith("✓ Passed")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    cusp.press("Use Python")
    expect(cusp.boxes).to_contain_text('check("a-cusp"')
    expect(cusp.status).to_contain_text("Changed since its last check")
    cusp.press("Use the boxes")
    expect(cusp.boxes.nth(2)).to_have_value("False")
    expect(cusp.status).to_contain_text("Passed")


def test_opened_as_a_file_the_page_shows_starters_and_says_how_to_answer(new_reader, site):
    page = new_reader(f"{site.as_uri()}/").open()
    plane = page.exercise("nearest-on-a-plane")
    expect(plane.status).to_contain_text("make serve")
    expect(plane.root.locator(".tag_starter")).to_contain_text('check("nearest-on-a-plane"')
    assert plane.boxes.count() == 0
    with page.expect_download() as download:
        page.get_by_role("link", name=re.compile("Download this chapter")).click()
    assert download.value.suggested_filename == "02-lagrangian-worksheet.ipynb"
    text = download.value.path().read_text(encoding="utf-8")
    assert json.loads(text) == json.loads(
        (site / "book/02-lagrangian-worksheet.ipynb").read_bytes()
    )
    assert "../book/" not in text, "downloaded alone, it has no chapter beside it"
