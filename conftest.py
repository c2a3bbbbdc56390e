"""Settings for every test, the chapters included."""

import gc
import os
from itertools import groupby
from pathlib import Path

from joblib import cpu_count
from nbformat.v4 import new_code_cell
from nbval.plugin import IPyNbCell

from coursecode.plots.output import as_stored

# Workers take whole files, and with more than four the run would still wait for the longest file.
MOST_WORKERS = 4
# Idle threads of OpenBLAS and OpenMP would spin on the core that another worker needs. Their number
# is left alone, as the engine uses as many threads as BLAS has, and those paths need testing.
SLEEPING_THREADS = {"OPENBLAS_THREAD_TIMEOUT": "4", "OMP_WAIT_POLICY": "PASSIVE"}

# Each figure must draw another frame, and then its opening frame exactly as its own cell drew it.
MOVE_EVERY_SLIDER = """
def _move_every_slider():
    from ipywidgets.widgets.widget import _instances

    widgets = [*_instances.values()]
    figures = [w for w in widgets if "coursecode-live" in getattr(w, "_dom_classes", ())]
    for number, figure in enumerate(figures, 1):
        picture, control, *_ = figure.children
        opening, start = picture.value, control.value
        control.value = 0 if start else 1
        control.value = start
        assert picture.value == opening, f"live figure {number} has changed since its cell ran"


_move_every_slider()
"""


def pytest_xdist_auto_num_workers(config):
    """One file, or tests from one file, run in pytest's own process."""
    paths = {Path(argument.partition("::")[0]) for argument in config.args}
    if len(paths) == 1 and paths.pop().is_file():
        return 0
    workers = min(cpu_count(), MOST_WORKERS)
    return workers if workers > 1 else 0


def pytest_configure():
    """Workers and kernels start after this, and inherit the environment."""
    for name, value in SLEEPING_THREADS.items():
        os.environ.setdefault(name, value)


def pytest_collection_finish():
    """The libraries and tests are here to stay, so the garbage collector can stop visiting them."""
    gc.freeze()
    gc.set_threshold(20_000)  # SymPy makes objects so fast that 700 would have it always at work


def pytest_collectstart(collector):
    """nbval compares a lab's text and leaves out its picture, as it does for other figures."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("image/svg+xml",)


def pytest_itemcollected(item):
    """nbval compares a cell's outputs in the form in which a chapter stores them."""
    if isinstance(item, IPyNbCell):
        compare = item.compare_outputs
        item.compare_outputs = lambda new, stored: compare(as_stored(new), stored)


def pytest_collection_modifyitems(items):
    """After nbval has run a chapter, move its sliders in the same kernel."""
    extended = []
    for parent, group in groupby(items, key=lambda item: item.parent):
        extended += group
        last = extended[-1]
        if isinstance(last, IPyNbCell):
            check = IPyNbCell.from_parent(
                parent,
                name="Live figures after Run All",
                cell_num=last.cell_num + 1,
                cell=new_code_cell(MOVE_EVERY_SLIDER),
                options={"check": False, "check_exception": False, "skip": False},
            )
            extended.append(check)
    items[:] = extended
