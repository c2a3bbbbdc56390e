"""A student's whole job on the practice page, with as few starts of Python as it takes."""

import re

from playwright.sync_api import expect

from coursecode.practice import KINDS, draw_problem

PATIENCE = 90_000


def answer(form, texts):
    for name, text in texts.items():
        box = form.locator(f"[data-key={name}]")
        box.select_option(text) if name == "is_kernel" else box.fill(text)
    form.get_by_role("button", name="Check").click()
    status = form.get_by_role("status")
    expect(status).to_have_attribute("data-status", re.compile("passed|failed"), timeout=PATIENCE)
    return status.inner_text()


def test_a_student_slips_mends_it_tries_another_and_comes_back_to_it(new_reader):
    reader = new_reader(whole_page=True, viewport={"width": 360, "height": 740})
    page = reader.open("practice")
    form = page.locator("[data-practice=kkt]")
    verdict = answer(form, {"w": "(-4, 0)", "p_star": "10"})
    assert "breaks a constraint" in verdict
    assert "p*: right" in verdict
    form.get_by_text("Worked solution").click()
    expect(form.get_by_text("Both are active.")).to_be_visible()
    assert "Passed" in answer(form, {"w": "-1, 0", "alpha": "(6, 28/2)"})

    # The page draws the problem that any other machine draws from the same seed.
    for kind in KINDS:
        form = page.locator(f"[data-practice={kind}]")
        form.get_by_role("button", name="Another").click()
        expect(form.locator(".practice-question")).to_be_focused(timeout=PATIENCE)
        seed = int(re.fullmatch(rf"#practice-{kind}-v\d+-(\d+)", page.evaluate("location.hash"))[1])
        expect(form.get_by_role("link")).to_have_text(f"Problem {seed}")
        expect(form.locator("details")).not_to_have_attribute("open", "")
        right = {field.name: field.answer for field in draw_problem(kind, seed).fields}
        assert "Passed" in answer(form, right), (kind, seed)
    assert page.locator("mjx-merror").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert not [url for url in reader.requests if "sympy" in url]

    page.reload()
    expect(form.get_by_role("link")).to_have_text(f"Problem {seed}", timeout=PATIENCE)
    expect(form.locator("[data-key=v]")).to_have_value(right["v"])
    page.goto(f"{reader.address}book/practice.html#practice-kkt-v1-2")
    form = page.locator("[data-practice=kkt]")
    expect(form.get_by_role("link")).to_have_text("Problem 2", timeout=PATIENCE)
    assert "Passed" in answer(form, {"w": "(2, -3)", "alpha": "(0, 12)", "p_star": "36"})


def test_opened_as_a_file_it_has_a_problem_and_a_solution_of_each_kind(browser, site):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((site / "book/practice.html").resolve().as_uri())
        forms = page.locator("[data-practice]")
        assert [form.get_attribute("data-practice") for form in forms.all()] == list(KINDS)
        expect(forms.first).to_contain_text("make serve")
        forms.first.get_by_text("Worked solution").click()
        expect(forms.first.get_by_text("Geometric margin.")).to_be_visible()
