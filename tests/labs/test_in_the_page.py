"""Every lab of the built site, handled in Chromium with the real Python behind it."""

import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from coursecode.site.preview import pages

ROOT = Path(__file__).parents[2]
LAPTOP = {"width": 1280, "height": 900}
PHONE = {"width": 360, "height": 740}
PATIENCE = 120_000  # milliseconds

# A swipe leaves the page coasting, and a new width slides the sidebars.
BRING_TO_REST = """async element => {
    await Promise.allSettled(document.getAnimations().map(animation => animation.finished));
    for (let still = 0, last; still < 10; ) {
        element.scrollIntoView({ block: "center", behavior: "instant" });
        await new Promise(requestAnimationFrame);
        const now = JSON.stringify([scrollY, element.getBoundingClientRect()]);
        [still, last] = [now === last ? still + 1 : 0, now];
    }
}"""


def has_a_lab(name):
    [source] = [path for path in ROOT.glob(f"{name}.*") if path.suffix in (".md", ".ipynb")]
    return re.search(r"<Lab: |^:::\{lab\}", source.read_text(encoding="utf-8"), re.MULTILINE)


@pytest.fixture(scope="module")
def address(site, serve):
    return serve(site)


@contextmanager
def visiting(tab, address):
    """Opens pages that must throw no error and ask nothing of another host."""
    context, errors = tab.context, []
    context.set_default_timeout(PATIENCE)
    listeners = {
        "weberror": lambda error: errors.append(str(error.error)),
        "request": lambda r: r.url.startswith((address, "blob:")) or errors.append(r.url),
    }
    for event, listener in listeners.items():
        context.on(event, listener)

    def open_page(name, page=tab):
        page.set_viewport_size(LAPTOP)
        page.goto(name if name.startswith(address) else f"{address}{name}.html")
        page.evaluate("async () => { await window.MathJax?.startup?.promise; }")
        page.locator(".lab-live").first.wait_for()
        return page

    yield open_page
    for event, listener in listeners.items():
        context.remove_listener(event, listener)
    assert errors == []


@pytest.fixture
def visit(browser, address, leave_prose_untypeset):
    """A first visit, with nothing loaded."""
    with browser.new_context(has_touch=True) as context:
        leave_prose_untypeset(context)
        with visiting(context.new_page(), address) as open_page:
            yield open_page


@pytest.fixture(scope="module")
def touring_tab(new_touring_tab):
    return new_touring_tab(has_touch=True)


@pytest.fixture
def turn_to(touring_tab, address):
    """A visit in the module's one tab, with the last page's Python."""
    with visiting(touring_tab, address) as open_page:
        yield open_page


def settled(lab):
    """What the lab shows once Python has answered every event."""
    expect(lab).not_to_have_attribute("aria-busy", "true", timeout=PATIENCE)
    expect(lab.locator(".lab-notice")).not_to_contain_text("could not")
    return "".join(lab.locator(".lab-marks").evaluate_all("all => all.map(e => e.innerHTML)"))


def centre(element, scroll=True):
    if scroll:
        element.evaluate(BRING_TO_REST)
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, by):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + by[0], start[1] + by[1], steps=4)
    page.mouse.up()


def swipe(page, start, by):
    finger = page.context.new_cdp_session(page)
    for step in range(7):
        at = {"x": start[0] + by[0] * step / 6, "y": start[1] + by[1] * step / 6}
        kind = "touchMove" if step else "touchStart"
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [at]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def reset(lab, opening):
    lab.get_by_role("button", name="Reset").click()
    assert settled(lab) == opening


@pytest.mark.parametrize("name", list(filter(has_a_lab, pages(ROOT))))
def test_every_lab_takes_mouse_keyboard_and_touch(turn_to, name):
    page = turn_to(name)
    for lab in page.locator("[data-lab]").all():
        page.set_viewport_size(LAPTOP)
        opening, handle = settled(lab), lab.locator("[data-handle]").first
        sideways, upwards = map(float, handle.get_attribute("data-step").split())
        movable = sideways or upwards

        def has_responded(lab=lab, handle=handle, opening=opening, was=None):
            return settled(lab) != opening or handle.get_attribute("aria-label") != was

        place = handle.get_attribute("aria-label")
        drag(page, centre(handle), (-25, 20) if movable else (0, 0))
        assert has_responded(was=place)
        reset(lab, opening)
        handle.press("Shift+ArrowLeft" if sideways else "Shift+ArrowDown" if upwards else "Enter")
        assert has_responded(was=place)
        reset(lab, opening)

        page.set_viewport_size(PHONE)
        start, scrolled = centre(handle), page.evaluate("scrollY")
        swipe(page, start, (-20, 40) if movable else (0, 0))
        assert has_responded(was=place)
        assert page.evaluate("scrollY") == scrolled
        assert lab.evaluate("e => e.scrollWidth <= e.clientWidth")
        assert lab.bounding_box()["width"] <= PHONE["width"]
        assert lab.locator(".lab-plot").first.bounding_box()["width"] > 280


def test_the_front_page_from_first_touch_to_both_tasks(visit):
    page = visit("book/intro")
    lab, disc = page.locator("[data-lab]"), page.locator("[data-handle]").nth(2)

    page.set_viewport_size(PHONE)
    x, y = centre(lab.locator(".lab-plot"))
    scrolled = page.evaluate("scrollY")
    swipe(page, (x - 110, y - 80), (0, -120))
    page.wait_for_function("before => scrollY > before", arg=scrolled)
    assert page.workers == []  # scrolling past loads nothing

    page.set_viewport_size(LAPTOP)
    held = []
    page.context.route("**/worker.js", lambda route: held.append(route), times=1)
    x, y = centre(disc)
    drag(page, (x, y), (-50, 75))
    assert centre(disc, scroll=False) == pytest.approx((x - 50, y + 75), abs=1)
    expect(lab).to_contain_text("Loading Python")
    held[0].continue_()
    expect(lab.get_by_role("status")).to_contain_text("Task 1 done", timeout=PATIENCE)

    start, (x, y) = centre(disc), centre(page.locator("[data-handle]").nth(12), scroll=False)
    drag(page, start, (x - start[0] - 10, y - start[1] + 25))
    expect(lab.get_by_role("status")).to_contain_text("No straight line separates")
    lab.get_by_role("button", name="curved").click()
    expect(lab.get_by_role("status")).to_contain_text("Task 2 done")


def test_typing_a_function(turn_to):
    lab = turn_to("book/07-mercer").locator("[data-lab=gram-matrix]")
    field = lab.get_by_role("textbox")
    field.clear()
    field.press_sequentially("max(x, z)")
    expect(lab.get_by_role("status")).to_contain_text("Not a kernel", timeout=PATIENCE)
    settled(lab)
    expect(field).to_have_value("max(x, z)")
    lab.get_by_role("button", name="Reset").click()
    expect(field).to_have_value("exp(-|x - z|^3)")


def test_the_playground_from_a_spreadsheet_to_a_link(visit):
    page = visit("book/playground")
    lab, points = page.locator("[data-lab]"), page.locator("[data-handle]")
    table = "Our shop\r\nage;<b>income</b>;bought\r\n25;18.000,5;no\r\n47;42.000;yes \r\n31;900;no"
    lab.get_by_label("Your own table").fill(table.replace("900", "lots"))
    lab.get_by_role("button", name="Load the table").click()
    expect(lab).to_contain_text("Row 5, column “<b>income</b>”, has “lots”", timeout=PATIENCE)
    file = {"name": "shop.csv", "mimeType": "text/csv", "buffer": table.encode("utf-8-sig")}
    lab.get_by_label("load a CSV file").set_input_files(file)
    expect(points).to_have_count(3)

    for tool, count in [("add ■", 4), ("add ●", 5)]:
        lab.get_by_role("button", name=tool).click()
        lab.locator("[data-place]").click(position={"x": 50 * count, "y": 120})
        expect(points).to_have_count(count)
    lab.get_by_role("button", name="relabel").click()
    points.nth(3).click()
    expect(points.nth(3)).to_have_attribute("aria-label", re.compile(r"class \+1"))
    points.nth(4).press("Delete")
    lab.get_by_label("Kernel").select_option("typed")
    lab.get_by_label("k(x, z) =").fill("(1 + x·z)^2")
    lab.get_by_role("slider", name="C").press("End")
    expect(lab).to_contain_text("0 of 4")
    lab.get_by_role("button", name="Share as a link").click()
    settled(lab)

    link = lab.get_by_label("Link", exact=True).input_value()
    again = visit(link, page.context.new_page()).locator("[data-lab]")
    expect(again.locator("[data-handle]")).to_have_count(4, timeout=PATIENCE)
    assert again.locator("dl").inner_text() == lab.locator("dl").inner_text()
    expect(again.get_by_label("k(x, z) =")).to_have_value("(1 + x·z)^2")
    expect(again.get_by_role("slider", name="C")).to_have_attribute("aria-valuetext", "∞")
    expect(again.locator(".lab-plot")).to_contain_text("<b>income</b>")


@pytest.mark.parametrize("scripts", [True, False])
def test_from_a_file_it_is_a_still_picture_that_says_so(browser, site, scripts):
    page = browser.new_page(java_script_enabled=scripts)
    page.goto((site / "book/intro.html").as_uri())
    lab = page.locator("[data-lab]")
    expect(lab.locator(".lab-plot")).to_be_visible()
    expect(lab.get_by_text(re.compile("web server")).filter(visible=True)).to_have_count(1)
    expect(lab.locator("button:visible")).to_have_count(0)
    page.emulate_media(media="print")
    expect(lab.locator(".lab-plot")).to_be_visible()
    expect(lab.get_by_text(re.compile("web server")).filter(visible=True)).to_have_count(0)
    page.close()
