"""Pictures as HTML, and small tables that read well in a notebook and as plain text."""

import base64
from abc import ABC, abstractmethod
from collections.abc import Sequence
from html import escape

__all__ = ["Tabular", "image_html"]


def image_html(kind: str, content: bytes | str, alt: str, width: int | None = None) -> str:
    """A picture of a MIME ``kind`` as HTML, which even an untrusted notebook shows."""
    data = base64.b64encode(content.encode() if isinstance(content, str) else content).decode()
    size = f' width="{width}"' if width else ""
    return f'<img src="data:{kind};base64,{data}" alt="{escape(alt)}"{size}>'


class Tabular(ABC):
    """A result that shows itself as a title above rows of text.

    Subclasses round what they show, so that the text is the same on every CPU.
    """

    @abstractmethod
    def title(self) -> str:
        """The verdict, in one line."""

    @abstractmethod
    def rows(self) -> Sequence[Sequence[str]]:
        """The evidence: rows of equal length, each starting with its name."""

    def __repr__(self) -> str:
        rows = self.rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  " + "  ".join(map(str.ljust, row, widths)) for row in rows)
        return "\n".join([self.title(), *map(str.rstrip, lines)])

    def _repr_html_(self) -> str:
        left = 'style="text-align: left"'
        body = "".join(
            f'<tr><th scope="row" {left}>{escape(name)}</th>'
            + "".join(f"<td {left}>{escape(cell)}</td>" for cell in cells)
            + "</tr>"
            for name, *cells in self.rows()
        )
        # The two "ignore" classes stop MathJax from reading a user's text as a formula.
        return (
            '<div class="coursecode-table tex2jax_ignore mathjax_ignore">'
            f"<p><strong>{escape(self.title())}</strong></p><table>{body}</table></div>"
        )
