"""What a reader does on a page: unfold, look up a reference, print, copy, change the theme."""

import doctest
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from matplotlib.colors import rgb_to_hsv, to_rgb
from PIL import Image
from playwright.sync_api import expect

from coursecode import plots

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
API_PAGES = sorted(path.stem for path in Path(__file__).parents[2].glob("book/reference/api-*.md"))


def test_a_reference_shows_its_target_on_hover_and_on_focus(open_page):
    page = open_page("book/05-svm-dual.html")
    card = page.get_by_role("tooltip").and_(page.locator("#coursecode-preview"))
    page.locator("article a[href='04-kkt.html#thm-kkt-sufficient']").first.hover()
    expect(card).to_contain_text("KKT is sufficient")
    expect(card.locator("mjx-container").first).to_be_visible()
    page.mouse.move(0, 0)
    expect(card).to_be_hidden()

    equation = page.locator("article a.internal[href^='#equation-']:visible").first
    equation.focus()
    expect(card.locator(".eqno")).to_have_text(equation.inner_text())
    expect(card.locator("mjx-container")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(card).to_be_hidden()

    unexplained = """links => links
        .filter(link => /#(thm|def|equation|term)-/.test(link.href))
        .filter(link => !link.matches(".coursecode-reference")).map(link => link.href)"""
    assert page.eval_on_selector_all("article a.internal", unexplained) == []


def test_on_a_phone_a_tap_shows_a_term_and_the_card_leads_to_it(open_page, site):
    page = open_page("book/04-kkt.html", root=f"{site.resolve().as_uri()}/", **PHONE)
    card, link = page.locator("#coursecode-preview"), page.locator("a[href$='#term-Lagrangian']")
    link.first.tap()
    expect(card.locator("dt")).to_have_text("Lagrangian")
    expect(card).to_be_in_viewport(ratio=1)
    page.touchscreen.tap(3, 400)
    expect(card).to_be_hidden()
    link.first.tap()
    card.get_by_text("Go there").tap()
    page.wait_for_url("**/glossary.html#term-Lagrangian")


def test_on_a_phone_the_drawer_closes_and_a_bar_unfolds_its_own_solution(open_page):
    page = open_page("book/05-svm-dual.html", **PHONE)
    page.locator(".secondary-toggle:visible").tap()
    page.locator("dialog[open] a", has_text="Exercises").tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("article h2", has_text="Exercises")).to_be_in_viewport()

    address, bar = page.url, page.get_by_text("Solution to Exercise 5.2")
    bar.tap()
    expect(page.locator("article details[open] > summary")).to_have_text([bar.inner_text()])
    expect(page.locator("article details[open] .tag_solution pre").first).to_be_visible()
    expect(bar).to_be_in_viewport()
    assert page.url == address
    bar.press("Enter")
    expect(page.locator("article details[open]")).to_have_count(0)


def test_paper_has_light_colours_every_proof_and_only_the_unfolded_solution(open_page):
    page = open_page("book/04-kkt.html", color_scheme="dark")
    page.locator(".solution > summary").first.click()
    # The page's own listener was added first, so this one sees what goes to the printer.
    page.evaluate("""addEventListener("beforeprint", () => {
        window.printedTheme = document.documentElement.dataset.theme;
    })""")
    page.pdf()
    assert page.evaluate("printedTheme") == "light"
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator(".optional-proof[open]")).to_have_count(0)

    page.emulate_media(media="print")
    expect(page.locator(".optional-proof > p").first).to_be_visible()
    expect(page.locator("article p").first).to_have_css("color", "rgb(31, 36, 48)")
    expect(page.locator(".coursecode-figure img").first).to_have_css("filter", "none")
    expect(page.locator(".lab-plot").first).to_be_visible()
    expect(page.locator(".solution:visible")).to_have_count(1)
    dead = "details:not([open]), details.hide > summary, button, input[type=range]"
    expect(page.locator(f"article :is({dead}):visible")).to_have_count(0)
    empty = "cells => cells.filter(e => !e.innerText.trim() && !e.querySelector('img')).length"
    assert page.eval_on_selector_all("article .cell:visible", empty) == 0


def test_the_dark_theme_gives_a_figure_the_page_s_ground_and_keeps_its_hues(open_page):
    page = open_page("book/01-margin.html", color_scheme="dark")
    picture = page.locator(".coursecode-figure img:visible").first
    colours = ["white", plots.INK, plots.BLUE, plots.ORANGE, plots.GREEN, plots.RED, plots.PURPLE]
    picture.evaluate(
        """(picture, colours) => {
            const canvas = document.createElement("canvas");
            canvas.width = 10 * colours.length;
            canvas.height = 40;
            const pen = canvas.getContext("2d");
            colours.forEach((colour, i) => {
                pen.fillStyle = colour;
                pen.fillRect(10 * i, 0, 10, 40);
            });
            const stripes = picture.cloneNode();
            stripes.src = canvas.toDataURL();
            picture.replaceWith(stripes);
        }""",
        colours,
    )
    shot = np.asarray(Image.open(BytesIO(picture.screenshot())).convert("RGB")) / 255
    ground, ink, *hues = shot[len(shot) // 2, shot.shape[1] * np.arange(1, 14, 2) // 14]
    page_ground = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/g)")
    assert 255 * ground == pytest.approx(np.array(page_ground, dtype=float), abs=1.5)
    assert ink.min() > 0.8
    for shown, colour in zip(hues, colours[2:], strict=True):
        (hue, _, value), (wanted, _, _) = rgb_to_hsv(shown), rgb_to_hsv(to_rgb(colour))
        assert abs((hue - wanted + 0.5) % 1 - 0.5) < 0.05, colour
        assert value > 0.65, colour


@pytest.mark.parametrize("name", API_PAGES)
def test_copy_takes_the_code_of_an_example_alone(open_page, name):
    permissions = ["clipboard-read", "clipboard-write"]
    page = open_page(f"book/reference/{name}.html", permissions=permissions)
    for block in page.locator("article .highlight:has(.gp)").all():
        shown = block.locator("pre").inner_text()
        code = "".join(example.source for example in doctest.DocTestParser().get_examples(shown))
        block.locator(".copybtn").dispatch_event("click")
        copied = page.evaluate("navigator.clipboard.readText()")
        assert [*filter(None, copied.splitlines())] == [*filter(None, code.splitlines())]
