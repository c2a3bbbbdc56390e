"""Search leads to the passage that defines a term, from a server and from a file."""

import json

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

FIRST = "#search-results li:first-child"
FIRST_RESULTS = """queries => queries.map(query => {
    MathJax.typesetPromise = undefined;  // typesetting the snippets would take most of the time
    const box = document.querySelector(".bd-search-container input");
    box.value = query;
    box.dispatchEvent(new Event("input"));
    return document.querySelector("#search-results a")?.textContent;
})"""


@pytest.mark.parametrize(
    ("query", "chapter", "words"),
    [
        ("complementary slackness", "04-kkt", "Complementary slackness:"),
        ("Slater's condition", "04-kkt", "Slater point"),
        ("Gram matrix", "05-svm-dual", "Gram matrix"),
        ("class weights", "12-practice", "class weight"),
    ],
)
def test_a_search_from_a_file_lands_on_the_definition(open_page, site, query, chapter, words):
    page = open_page("book/reference/api.html", root=f"{site.resolve().as_uri()}/")
    page.locator(".search-button__button:visible").first.click()
    page.keyboard.type(query)
    page.keyboard.press("Enter")
    expect(page.locator(f"{FIRST} small")).to_contain_text("Definition")
    expect(page.locator("#search-results")).not_to_contain_text("\\")
    expect(page.locator("#search-results mjx-merror")).to_have_count(0)
    page.locator(f"{FIRST} > a").click()
    page.wait_for_url(f"**/{chapter}.html#*")
    page.evaluate("MathJax.startup.promise")
    expect(page.locator(":target strong", has_text=words).first).to_be_in_viewport()


def test_every_term_of_the_glossary_comes_first(open_page, site):
    glossary = (site / "book/reference/glossary.html").read_text(encoding="utf-8")
    entries = BeautifulSoup(glossary, "html.parser").select(".glossary > dt:not(:has(.math))")
    terms = [entry.get_text().removesuffix("#") for entry in entries]
    assert len(terms) > 100
    typed = [term.replace("’", "'").replace("–", "-") for term in terms]
    assert open_page("search.html").evaluate(FIRST_RESULTS, typed) == terms


def test_no_term_leads_only_to_the_glossary(site):
    search = BeautifulSoup((site / "search.html").read_text(encoding="utf-8"), "html.parser")
    passages = json.loads(search.find(id="coursecode-passages").string)
    places = {entry["title"]: entry["url"] for entry in passages if entry["kind"] == "term"}
    assert "01-margin" in places["SVM"]
    assert [term for term, url in places.items() if "glossary" in url] == []


def test_other_spellings_names_and_unfinished_words_are_found(open_page):
    first = {
        "slaters condition": "Slater’s condition",
        "what is a support vector?": "support vector",
        "GRAM MATRICES": "Gram matrix",
        "minimizer": "minimiser",
        "complementary slac": "complementary slackness",
        "theorem 4.1": "Theorem 4.1 (KKT is sufficient)",
        "find_counterexample": "coursecode.mercer.find_counterexample",
    }
    assert open_page("search.html").evaluate(FIRST_RESULTS, list(first)) == list(first.values())


def test_a_query_stays_text_and_no_match_is_said(open_page):
    page = open_page("search.html?q=<b>zebra</b> (")
    expect(page.locator("#search-status")).to_contain_text("Nothing matches “<b>zebra</b> (”")
