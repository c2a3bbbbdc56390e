"""Every page of the built site, as Chromium shows it.

Laying out a chapter is slow. So each page is loaded once with scripts and once without, and its
tests run in the order desktop, phone, paper.
"""

import gzip
import re
from contextlib import ExitStack
from functools import cache
from itertools import product
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from coursecode.site.preview import pages

PAGES = pages(Path(__file__).parents[2])
CHAPTERS = [name for name in PAGES if Path(name).name[0].isdigit()]

# Preloading makes axe ask for the theme's imported style sheets at the wrong address.
AXE_OPTIONS = {"resultTypes": ["violations"], "preload": False}
# The rules that look at colour or layout. The others read only markup, so once is enough for them.
AXE_LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]

THIN = ("formulas", "code")
DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 360, "height": 740}
PAPER = {"width": 700, "height": 1000}

SETTLE = """async () => {
    const pictures = [...document.images].filter(picture => picture.src);
    pictures.forEach(picture => { picture.loading = "eager"; });
    await Promise.all(pictures.map(picture => picture.decode()));
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
}"""
THINNING = Path(__file__).with_name("thinning.js").read_text(encoding="utf-8")
VIOLATIONS = Path(__file__).with_name("violations.js").read_text(encoding="utf-8")
UNFOLD = """() => {
    document.querySelectorAll("article details").forEach(box => { box.open = true; });
}"""
REDRAW = """async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}"""
FRAME_CHOSEN = """figure => {
    const name = [...figure.querySelectorAll("input, select")].map(e => e.value).join("-");
    return new URL(`${name}.webp`, figure.querySelector("img").src).href;
}"""
PAUSE_UNTIL = "time => new Promise(resume => setTimeout(resume, time - Date.now()))"
# A contrast measured half-way through a fade would be wrong.
NO_FADES = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("*, *::before, *::after { transition: none !important; }");
    document.adoptedStyleSheets = [sheet];
}"""
# The theme marks scrolling boxes a moment after a resize.
MARKING_MILLISECONDS = 500

PLANTED = """
<style>#faint p, pre .faint { color: #ccc; } #black { background: black; }</style>
<div><p>sound</p></div>
<div id="faint"><p>faint</p><p>faint too</p></div>
<div id="black"><p>on black</p></div>
<div class="highlight">
<pre><span class="faint">(</span><span class="faint">unread</span></pre>
</div>
<img src="data:,">
"""


class Visit:
    """A page with its hints and solutions unfolded, and what happened as it loaded."""

    def __init__(self, page, name):
        self.page, self.name, self.errors, self.requests = page, name, [], []
        self.look, self.thinned = None, ()
        self.listeners = {
            "pageerror": lambda error: self.errors.append(str(error)),
            "console": self.note_error,
            "request": lambda request: self.requests.append(request.url),
        }

    def note_error(self, line):
        if line.type == "error":
            self.errors.append(f"{line} {line.location}")

    def load(self, address):
        self.page.set_viewport_size(DESKTOP)
        self.page.emulate_media(media="screen", color_scheme="light")
        self.page.goto(f"{address}{self.name}.html")
        self.page.evaluate(SETTLE)
        self.loaded = set(self.requests)
        self.page.evaluate(UNFOLD)
        self.page.evaluate(THINNING)

    def thin(self, parts):
        """Stand-ins for these parts, as thinning.js describes, and the real thing for the rest."""
        if parts != self.thinned:
            self.page.evaluate("parts => thinOnly(parts)", list(parts))
            self.thinned = parts

    def show(self, screen, media="screen", theme="light", thinned=()):
        if (screen, media, theme) != self.look:
            # Each change of theme restyles every element, so it comes while there are fewer.
            self.page.emulate_media(media=media, color_scheme=theme)
            expect(self.page.locator("html")).to_have_attribute("data-theme", theme)
            # A stand-in takes its size from the real thing, so a new screen needs new ones.
            self.thin(thinned if media == "print" else ())
            self.page.set_viewport_size(screen)
            self.page.evaluate(REDRAW)
            self.look, self.shown_at = (screen, media, theme), self.page.evaluate("Date.now()")
        self.thin(thinned)
        return self.page


@pytest.fixture(scope="module")
def tab(browser):
    """One tab goes from page to page, so it fetches and compiles the site's scripts only once."""
    with browser.new_page() as page:
        page.set_default_timeout(120_000)
        page.add_init_script(NO_FADES)
        yield page


@pytest.fixture(scope="module", params=PAGES)
def visit(request, tab, address):
    seen = Visit(tab, request.param)
    with ExitStack() as stack:
        stack.callback(tab.goto, "about:blank")
        for event, listener in seen.listeners.items():
            tab.on(event, listener)
            stack.callback(tab.remove_listener, event, listener)
        seen.load(address)
        yield seen


@pytest.fixture
def page(visit):
    return visit.show(DESKTOP)


@pytest.fixture
def phone(visit):
    return visit.show(PHONE, theme="dark")


def on_disk(site, url):
    return site / unquote(urlsplit(url).path).lstrip("/")


# A drawn formula holds no text, but its neighbour does.
TEXT = "(e.textContent || e.parentElement.textContent)"


def texts(page, selector, condition="true"):
    script = f"all => all.filter(e => {condition}).map(e => {TEXT}.slice(0, 120))"
    return page.eval_on_selector_all(selector, script)


def test_formulas_are_rendered(visit, page):
    assert texts(page, "article .math", "!e.querySelector('mjx-container')") == []
    # An unknown macro is not an error to MathJax, only red text.
    faulty = "e.querySelector('mjx-merror, [mathcolor=red]')"
    assert texts(page, "mjx-container", faulty) == []
    if visit.name in CHAPTERS:
        assert page.locator("mjx-container").count() > 0


def test_no_markup_is_left_in_the_prose(page):
    raw = r"[...e.childNodes].some(n => n.nodeType == 3 && /\$|:::|\{prf:/.test(n.data))"
    assert texts(page, "article :is(p, li, figcaption)", raw) == []


def test_theorems_and_exercises_carry_the_chapter_number(visit, page):
    numbers = texts(page, ":is(.proof, .exercise) > .admonition-title .caption-number")
    if visit.name in CHAPTERS:
        chapter = CHAPTERS.index(visit.name) + 1
        assert {number.split()[-1].split(".")[0] for number in numbers} == {str(chapter)}


@cache
def compressed_size(file):
    return len(gzip.compress(file.read_bytes(), 6))


def test_page_is_light_until_a_slider_moves(visit, site):
    files = [on_disk(site, url) for url in visit.loaded]
    assert sum(map(compressed_size, files)) < 2_000_000
    frames = [file for file in files if file.suffix == ".webp"]
    assert len(frames) == len({frame.parent for frame in frames})


def test_every_slider_changes_its_picture_from_the_keyboard(visit, site):
    page = visit.show(DESKTOP, thinned=THIN)
    figures = page.locator(".coursecode-figure:has(.coursecode-controls)").all()
    assert len(figures) >= (2 if visit.name in CHAPTERS else 0)
    for figure in figures:
        picture, controls = figure.locator("img").first, figure.locator("input, select").all()
        opening = on_disk(site, picture.evaluate("e => e.src"))
        lengths = [control.evaluate("e => e.length ?? +e.max + 1") for control in controls]
        names = {"-".join(map(str, position)) for position in product(*map(range, lengths))}
        assert {file.stem for file in opening.parent.iterdir()} == names

        for index, control in enumerate(controls):
            pictures, is_slider = set(), control.get_attribute("max")
            for key in ("End", "Home", "ArrowRight" if is_slider else "ArrowDown"):
                control.press(key)
                url = figure.evaluate(FRAME_CHOSEN)
                expect(picture).to_have_js_property("src", url)
                pictures.add(on_disk(site, url).read_bytes())
                if is_slider:
                    value = control.locator("+ .coursecode-value")
                    expect(value).to_have_text(control.get_attribute("aria-valuetext"))
            assert len(pictures) > 1, f"control {index} of {opening} changes nothing"


def serious_faults(visit, screen, theme, **options):
    page = visit.show(screen, theme=theme, thinned=THIN)
    page.evaluate(PAUSE_UNTIL, visit.shown_at + MARKING_MILLISECONDS)
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    return [
        (fault["id"], node["html"][:150], node["failureSummary"])
        for fault in page.evaluate(VIOLATIONS, AXE_OPTIONS | options)
        for node in fault["nodes"]
        if fault["impact"] in ("serious", "critical")
    ]


def test_axe_finds_no_serious_fault(visit):
    assert serious_faults(visit, DESKTOP, "light") == []


def test_punctuation_stays_on_the_line_of_its_formula(phone):
    stranded = """(() => {
        if (!/^[.,;:?)]/.test(e.nextSibling?.data ?? "")) return false;
        const mark = new Range();
        mark.setStart(e.nextSibling, 0);
        mark.setEnd(e.nextSibling, 1);
        return mark.getBoundingClientRect().left < e.getBoundingClientRect().right - 1;
    })()"""
    assert texts(phone, "article span.math:not(:has(.coursecode-wide))", stranded) == []


def test_a_heading_is_smaller_than_the_one_above_it(phone):
    size = "parseFloat(getComputedStyle({}).fontSize)".format
    above = "e.parentElement.parentElement.querySelector('h1, h2, h3')"
    assert texts(phone, "article section > :is(h2, h3)", f"{size('e')} >= {size(above)}") == []


def test_nothing_spills_sideways_on_a_phone(phone):
    assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    # Whatever is wider than the screen must sit in a box that scrolls, not one that cuts it off.
    cut_off = """(() => {
        if (e.getBoundingClientRect().right <= innerWidth + 1) return false;
        for (let box = e.parentElement; box.tagName != "ARTICLE"; box = box.parentElement)
            if (getComputedStyle(box).overflowX == "auto") return false;
        return true;
    })()"""
    assert texts(phone, "article :is(mjx-math, table, img, pre, code, input)", cut_off) == []


def test_no_result_is_off_the_screen_and_no_short_code_is_broken(phone):
    assert texts(phone, ".cell_output :is(pre, .output)", "e.scrollWidth > e.clientWidth + 1") == []
    assert (
        texts(phone, "article p span.pre:not(.coursecode-long)", "e.getClientRects().length > 1")
        == []
    )


def test_panels_stack_on_a_phone_and_show_one_frame(phone):
    for figure in phone.locator(".coursecode-figure[data-seam]").all():
        halves = figure.locator("img").all()
        upper, lower = (half.bounding_box() for half in halves)
        assert lower["y"] >= upper["y"] + upper["height"]
        assert len({half.evaluate("e => e.src") for half in halves}) == 1


def test_axe_finds_no_serious_fault_on_a_dark_phone(visit):
    assert serious_faults(visit, PHONE, "dark", runOnly=AXE_LOOKS) == []


def test_menu_opens_on_a_phone(visit):
    phone = visit.show(PHONE, theme="dark", thinned=THIN)
    link = phone.locator(
        f".bd-docs-nav a[href$='{Path(PAGES[-1]).name}.html'], .bd-docs-nav a.current"
    ).first
    expect(link).not_to_be_in_viewport()
    phone.locator(".primary-toggle:visible").click()
    link.scroll_into_view_if_needed()
    expect(link).to_be_in_viewport()
    phone.keyboard.press("Escape")
    expect(link).not_to_be_in_viewport()


def test_printing_clips_no_code(visit):
    page = visit.show(PAPER, media="print", thinned=("formulas",))
    assert texts(page, "article pre", "e.scrollWidth > e.clientWidth + 1") == []


def test_no_script_error_and_no_request_to_another_host(visit, address):
    assert [url for url in visit.requests if not url.startswith(address)] == []
    assert visit.errors == []


def test_the_short_cuts_hide_no_fault_from_axe(tab, address):
    """Each fault follows something that looks like it and is sound."""
    seen = Visit(tab, "book/reference/api")
    seen.load(address)
    tab.locator("article.bd-article").evaluate("(e, html) => { e.innerHTML = html; }", PLANTED)
    faults = serious_faults(seen, DESKTOP, "light")
    assert sorted((rule, re.sub("<.*?>", "", html)) for rule, html, _ in faults) == [
        ("color-contrast", "faint"),
        ("color-contrast", "faint too"),
        ("color-contrast", "on black"),
        ("color-contrast", "unread"),
        ("image-alt", ""),
    ]


@pytest.fixture(scope="module")
def tab_without_scripts(browser):
    with browser.new_page(java_script_enabled=False) as page:
        page.set_default_timeout(120_000)
        yield page


@pytest.mark.parametrize("name", CHAPTERS)
def test_without_javascript_figures_are_stills_and_solution_code_is_folded(
    tab_without_scripts, address, name
):
    page = tab_without_scripts
    page.goto(f"{address}{name}.html")
    pictures = page.locator(".coursecode-figure:has(.coursecode-controls) img").all()
    assert pictures
    for picture in pictures:
        expect(picture).to_be_visible()
        expect(picture).to_have_js_property("complete", True)
        assert picture.evaluate("e => e.naturalWidth") > 0
    assert page.locator(".coursecode-controls:visible").count() == 0
    assert page.locator(".tag_solution pre").count() > 0
    assert page.locator(".tag_solution pre:visible").count() == 0
