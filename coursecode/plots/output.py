"""How a picture reaches the reader: as a small PNG in a notebook, as WebP files on the site."""

import base64
import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from html import escape
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from numpy.typing import NDArray
from PIL import Image

from coursecode.display import image_html
from coursecode.plots.canvas import DPI, Canvas, Panels, Projection

__all__ = [
    "FRAMES",
    "as_stored",
    "png",
    "show_in_notebook",
    "show_live",
    "show_on_site",
    "site_folder",
    "still",
]

#: The site build sets this environment variable to a folder beside the page that it is making.
FRAMES = "COURSECODE_FRAMES"

WIDGET = "application/vnd.jupyter.widget-view+json"
# The key, in an output's metadata, of the formats that a committed chapter leaves out.
_LIVE_ONLY = "coursecode_live_only"

# JupyterLab puts an error's text in place of a saved widget whose kernel has gone, and ignores
# the picture saved with it. This style hides such an output and shows the spare picture after it.
_DEAD = ".jp-OutputArea-child:not(:has(.jp-OutputArea-output *))"  # it holds text alone
_SPARE = (
    f"<style>{_DEAD}:has(+ * .coursecode-spare) {{ display: none }}"
    f" {_DEAD} + * .coursecode-spare {{ display: block !important }}</style>"
    '<div class="coursecode-spare" style="display: none">PICTURE'
    "<p><em>Run the notebook to make this figure respond.</em></p></div>"
)


def site_folder() -> Path | None:
    """Where this page's pictures go, or None outside a site build."""
    return Path(os.environ[FRAMES]) if FRAMES in os.environ else None


def png(image: Image.Image) -> bytes:
    """Encode with a palette of 256 colours, which takes about a third of the space."""
    buffer = io.BytesIO()
    image.quantize(method=Image.Quantize.FASTOCTREE).save(buffer, "PNG")
    return buffer.getvalue()


def caption_html(caption: str) -> str:
    """Escape a caption, keeping ``$formulas$`` and code in backticks."""

    def mark_up(match: re.Match[str]) -> str:
        code, formula = match.groups()
        return f"<code>{code}</code>" if code else rf'<span class="math">\({formula}\)</span>'

    return re.sub(r"`([^`]+)`|\$([^$]+)\$", mark_up, escape(caption))


def screen_width(image: Image.Image) -> int:
    """The width to show a picture at, in CSS pixels."""
    return round(image.width * 100 / DPI)


def seam(blank: NDArray[np.bool_]) -> float | None:
    """Where a wide picture can be cut in two, for a phone to show one half above the other.

    That is the middle of the widest run of blank columns near its centre, as a share of its width.
    """
    columns = np.flatnonzero(blank)
    runs = np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1)
    central = [run for run in runs if len(run) > 2 and 0.38 < run.mean() / len(blank) < 0.62]
    return float(max(central, key=len).mean() / len(blank)) if central else None


def show_live(
    widget: Any, picture: str, stored: Mapping[str, str], metadata: Mapping[str, Any]
) -> None:
    """Display a widget, and the HTML ``picture`` for when it has no kernel.

    A committed chapter keeps only the ``stored`` formats, with their ``metadata``.
    """
    # Written out, since ipywidgets 7 has no method that returns it.
    view = {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}
    live: dict[str, Any] = {WIDGET: view}
    if "image/png" not in stored:
        live["text/html"] = picture
    display({**stored, **live}, raw=True, metadata={**metadata, _LIVE_ONLY: [*live]})
    spare = {"text/html": _SPARE.replace("PICTURE", picture)}
    display(spare, raw=True, metadata={_LIVE_ONLY: [*spare]})


def as_stored(outputs: list[Any]) -> list[Any]:
    """A cell's outputs without what :func:`show_live` adds for a running notebook."""
    outputs = deepcopy(outputs)
    for output in outputs:
        for kind in output.get("metadata", {}).pop(_LIVE_ONLY, []):
            del output["data"][kind]
        output.get("data", {}).pop(WIDGET, None)
    return [output for output in outputs if output.get("data") != {}]


def show_in_notebook(image: Image.Image, alt: str, caption: str, widget: Any = None) -> None:
    """Display a picture and its caption. A front end with a kernel prefers the widget, if any."""
    if not InteractiveShell.initialized():  # A script has nowhere to show it.
        print(f"<Figure: {alt}>")
        return
    content, width = png(image), screen_width(image)
    data = {"image/png": base64.b64encode(content).decode(), "text/plain": f"<Figure: {alt}>"}
    metadata = {"image/png": {"alt": alt, "width": width}}
    if widget:
        show_live(widget, image_html("image/png", content, alt, width), data, metadata)
    else:
        display(data, raw=True, metadata=metadata)
    if caption:
        display({"text/html": f"<p>{caption_html(caption)}</p>", "text/plain": caption}, raw=True)


def show_on_site(
    folder: Path,
    opening: tuple[str, Image.Image],
    alt: str,
    caption: str,
    others: Iterable[tuple[str, Image.Image]] = (),
    controls: str = "",
    *,
    columns: int,
) -> None:
    """Write named frames as files, and display HTML that loads only the opening one.

    A phone stacks the panels of a picture that has two ``columns`` of them.
    """
    folder.mkdir(parents=True, exist_ok=True)
    figure = folder / str(len(list(folder.iterdir())) + 1)
    figure.mkdir()
    blank = np.ones(opening[1].width, dtype=bool)
    for name, image in chain([opening], others):
        image.save(figure / f"{name}.webp", quality=82, method=1)
        blank &= np.asarray(image.convert("L")).min(axis=0) > 250
    name, image = opening
    width = screen_width(image)
    source = quote(f"{folder.name}/{figure.name}/{name}.webp")
    # Anything wider is a row of small pictures, which reads well as it is.
    cut = seam(blank) if columns == 2 and 1.5 < image.width / image.height < 2.6 else None
    stacking = f' data-seam="{cut:.4f}"' if cut else ""
    colours = " coursecode-true-colour" if image.has_transparency_data else ""
    html = (
        f'<figure class="coursecode-figure"{stacking}>'
        f'<img src="{source}" alt="{escape(alt)}" width="{width}"'
        f' height="{round(width * image.height / image.width)}" loading="lazy"'
        f' class="dark-light{colours}">'
        f"{controls}<figcaption>{caption_html(caption)}</figcaption></figure>"
    )
    display({"text/html": html}, raw=True)


@contextmanager
def still(
    *,
    alt: str,
    caption: str = "",
    panels: Panels = 1,
    figsize: tuple[float, float] | None = None,
    projection: Projection = None,
) -> Iterator[Any]:
    """Give axes in the book's style, and show what is drawn on them.

    Parameters
    ----------
    alt
        What the picture shows, for a reader who cannot see it.
    caption
        What to notice. It may hold ``$formulas$`` and code in backticks.
    panels
        The number of axes side by side, or ``(rows, columns)``. Several come as a flat list.
    figsize
        Width and height in inches.
    projection
        ``"3d"`` or ``"polar"``, for all the panels or as a list with one entry for each.

    Examples
    --------
    >>> from coursecode.plots import still
    >>> with still(alt="A parabola") as ax:
    ...     _ = ax.plot([-2, -1, 0, 1, 2], [4, 1, 0, 1, 4])
    <Figure: A parabola>
    """
    canvas = Canvas(panels, figsize, projection)
    with canvas.frame() as axes:
        yield axes
    if folder := site_folder():
        show_on_site(folder, ("still", canvas.image()), alt, caption, columns=canvas.columns)
    else:
        show_in_notebook(canvas.image(), alt, caption)
