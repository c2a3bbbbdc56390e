"""The passages that ``static/search.js`` searches: paragraphs, statements, terms and code."""

from collections.abc import Iterator, Mapping
from itertools import product, starmap, takewhile
from typing import Literal, TypedDict
from urllib.parse import quote

from bs4 import Tag

from coursecode.site.markup import HEADINGS, classes, passages_in
from coursecode.site.pages import Page, definition_in, names_in, text_of

__all__ = ["Passage", "passages"]

Kind = Literal["term", "statement", "name", "heading", "text", "code", "solution"]


class Passage(TypedDict):
    """One place that a search can lead to. A query that is one of its ``names`` ranks it high."""

    url: str
    page: str
    title: str
    kind: Kind
    names: list[str]
    text: str


def _url(page: Page, tag: Tag) -> str:
    anchor = next((box["id"] for box in [tag, *tag.parents] if box.has_attr("id")), "")
    return f"{quote(page.name)}#{quote(str(anchor))}"


def _heading_above(tag: Tag) -> str:
    """The entry of the API, or else the section, that holds an element."""
    for parent in tag.parents:
        if "py" in classes(parent) and parent.dt and parent.dt.has_attr("id"):
            return str(parent.dt["id"])
        if heading := parent.name == "section" and parent.find(HEADINGS, recursive=False):
            return text_of(heading)
    return ""


def _synonyms(meaning: Tag) -> list[str]:
    """The terms of the glossary that share one meaning, such as "SVM" and its name in full."""
    above = meaning.find_previous_siblings(["dt", "dd"])
    return [text_of(entry) for entry in takewhile(lambda tag: tag.name == "dt", above)]


def _term(entry: Tag, glossary: Page, site: Mapping[str, Page]) -> Passage:
    """A term of the glossary leads to the passage that defines it, or else one of its synonyms.

    That is sought in the section that the glossary links to, and then in the rest of its page.
    """
    term, meaning = text_of(entry), entry.find_next_siblings("dd", limit=1)[0]
    page, target, text = glossary, entry, text_of(meaning)
    for link in meaning.select("a.internal[href]"):
        name, anchor = glossary.destination(link)
        section = site[name].anchors.get(anchor) if name in site else None
        if section is None:
            continue
        places = product([section, site[name].article], [term, *_synonyms(meaning)])
        if definition := next(filter(None, starmap(definition_in, places)), None):
            page, target, text = site[name], definition, text.removesuffix(f" {text_of(link)}.")
            break
    return Passage(
        url=_url(page, target), page=page.title, title=term, kind="term", names=[term], text=text
    )


def _passage(tag: Tag, page: Page) -> Passage:
    kind: Kind = "text"
    title, text = _heading_above(tag), text_of(tag)
    names = names_in(tag)
    if tag.find_parent(class_="solution"):
        kind, names = "solution", []
    elif tag.name == "pre":
        kind, text = "code", tag.get_text()
    elif tag.name == "tr":
        text = " · ".join(map(text_of, tag.select("th, td")))
    elif tag.name in HEADINGS:
        kind, names = "heading", [text.lstrip("0123456789. ")]
        text = " ".join(map(text_of, tag.find_next_siblings("p", limit=1)))
    elif "py" in classes(tag):
        summary = tag.find_next("p")
        kind, names = "name", [title, title.rpartition(".")[2]]
        text = text_of(summary) if summary else ""
    elif bar := tag.find(class_="admonition-title", recursive=False):
        kind, title = "statement", text_of(bar)
        names.append(title.partition(" (")[0])  # such as "Theorem 4.2"
        text = " ".join(map(text_of, tag.select(":scope > section > :not(details)")))
    return Passage(
        url=_url(page, tag), page=page.title, title=title, kind=kind, names=names, text=text
    )


def passages(site: Mapping[str, Page]) -> Iterator[Passage]:
    """Every passage of the site, in the order of its pages."""
    for page in site.values():
        for tag in passages_in(page.article):
            if not tag.find_parent("dl", class_="glossary"):
                yield _passage(tag, page)
            elif tag.name == "dt":
                yield _term(tag, page, site)
