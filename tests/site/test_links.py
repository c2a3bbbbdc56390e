"""Every link inside the built site leads to a file, and to an anchor in it."""

from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

ADDRESS_OF = {"a": "href", "link": "href", "img": "src", "script": "src"}


class Links(HTMLParser):
    """The anchors of a page, and the addresses in it."""

    def __init__(self, path):
        super().__init__()
        self.anchors, self.addresses = set(), set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        for name, value in attributes:
            if name == "id":
                self.anchors.add(value)
            elif name == ADDRESS_OF.get(tag):
                self.addresses.add(value or "")


def test_no_internal_link_is_dead(site):
    paths = [*site.glob("*.html"), *site.glob("book/**/*.html")]
    pages = {path.resolve(): Links(path) for path in paths}
    anchors = {path: page.anchors for path, page in pages.items()}
    dead = []
    for path, page in pages.items():
        for url in map(urlsplit, sorted(page.addresses)):
            if url.scheme or url.netloc:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            anchor = unquote(url.fragment)
            if not target.exists() or (anchor and anchor not in anchors.get(target, ())):
                dead.append(f"{path.name}: {url.geturl()}")
    assert sum(len(page.addresses) for page in pages.values()) > len(pages) > 1
    assert dead == []
