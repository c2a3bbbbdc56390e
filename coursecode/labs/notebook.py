"""A lab in a notebook. Unlike the rest of the package ``labs``, this needs IPython."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython.display import display

from coursecode.display import image_html
from coursecode.labs.host import opening_html, redraw
from coursecode.labs.markup import Markup, tag
from coursecode.labs.scene import Lab, Scene
from coursecode.labs.state import State
from coursecode.plots.output import show_live, site_folder

__all__ = ["show_lab"]

STATIC = Path(__file__).parents[1] / "site" / "static" / "labs"


class LabWidget(anywidget.AnyWidget):
    """Passes each event to the lab, and the new scene back to the script that the site uses too."""

    _esm = (STATIC / "lab.js").read_text(encoding="utf-8")
    _css = "".join((STATIC / name).read_text(encoding="utf-8") for name in ("marks.css", "lab.css"))
    opening = traitlets.Unicode().tag(sync=True)

    def __init__(self, lab: Lab, scene: Scene) -> None:
        super().__init__(opening=str(opening_html(lab, scene)))
        self.lab = lab
        self.on_msg(self._answer)

    def _answer(self, _: object, request: dict[str, Any], buffers: object) -> None:
        try:
            answer = redraw(self.lab, request["state"], request["event"])
        except Exception as error:
            self.send({"id": request["id"], "error": f"{type(error).__name__}: {error}"})
            raise
        self.send({"id": request["id"], **answer})


def _picture(scene: Scene) -> str:
    """The plots side by side as one SVG file, for a notebook that is read without being run."""
    width, height = 380, max(plot.size[1] for plot in scene.plots) + 50
    panels = [
        plot.svg(*plot.handles, x=width * i, width=width - 20, height=height)
        for i, plot in enumerate(scene.plots)
    ]
    style = tag("style", "", Markup((STATIC / "marks.css").read_text(encoding="utf-8")))
    ground = tag("rect", width="100%", height="100%", fill="white")
    size = {"width": width * len(panels), "height": height}
    return str(
        tag("svg", "lab", style, ground, *panels, xmlns="http://www.w3.org/2000/svg", **size)
    )


def show_lab(lab: Lab, **opening: Any) -> None:
    """Show a lab, in a notebook or on the site.

    Parameters
    ----------
    lab
        A function from a :class:`~coursecode.labs.State` to a :class:`~coursecode.labs.Scene`.
        On the site it must be one that the package defines.
    **opening
        Values for the lab's controls and handles, by key, in place of its own opening ones.
    """
    scene = lab(State(opening))
    if site_folder():
        display({"text/html": str(opening_html(lab, scene))}, raw=True)
        return
    widget, svg = LabWidget(lab, scene), _picture(scene)
    _, for_colab = widget._repr_mimebundle_() or ({}, {})
    stored = {"image/svg+xml": svg, "text/plain": str(scene)}
    show_live(widget, image_html("image/svg+xml", svg, scene.alt), stored, for_colab)
