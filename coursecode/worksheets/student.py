"""Derive the student's copy of a page, and the page that a student opens first.

The copy keeps a chapter's code, outputs and tags. Its text is plain Markdown, and each solution's
code is text inside that solution's box, so running the notebook neither runs nor shows it.
"""

import posixpath
from collections.abc import Mapping
from copy import deepcopy
from itertools import groupby
from typing import Any
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from coursecode.display import image_html
from coursecode.worksheets.book import AS_CODE, Book, Page, Passage, copy_name
from coursecode.worksheets.chapters import tagged
from coursecode.worksheets.myst import Block
from coursecode.worksheets.plain import Address, Writer, folded

__all__ = ["address_from", "cells_of", "notebook_text", "start_page"]

_HOW_TO_RUN = """\
**Run this notebook first:** choose *Run All Cells* (or *Run all*) from the menu. The figures then \
respond to you, and each cell finds the names that the cells above it define. Hints and solutions \
stay shut until you click them."""

_PRACTICE = """\
from coursecode.practice import draw_problem

# Answer in a new cell with {name}.check(...). For the working, use {name}.solution().
{name} = draw_problem("{kind}", 1)  # change the number for another problem
{name}"""

_START = """\
# Start here

This folder is your own copy of *Margins, Duality and Kernels*. Change anything that you like.

1. **Open {first}**, or any chapter below.
2. **Choose *Run ▸ Run All Cells*** (in VS Code, *Run All*), so that the figures respond to you. \
The first run can take a minute, while the solver is compiled. Do it each time you open a chapter.
3. **Read, and try the exercises** in the chapter's worksheet. Replace each `...` with your answer \
and press Shift+Enter. The cell tells you whether you are right, and if not, why.

To see how far you have come, save, and run `coursecode check .` in a terminal in this folder. \
On Binder, your changes are lost when you leave, so download what you want to keep.

| Read | Practise |
|---|---|
{rows}"""


def address_from(folder: str) -> Address:
    """Links from a notebook in this folder of the student's copy, such as ``worksheets``."""

    def address(page: Page, cell: str) -> str:
        path = posixpath.relpath(f"/book/{copy_name(page.name)}", f"/{folder}")
        return quote(path) + f"#cell-id={cell}" * bool(cell)

    return address


def notebook_text(cells: list[NotebookNode], **metadata: Any) -> str:
    """The file of a Python notebook. The same cells always give the same text."""
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata |= {"kernelspec": kernel, "language_info": {"name": "python"}}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}
    return nbformat.v4.writes(nbformat.from_dict(notebook)) + "\n"


def start_page(book: Book, worksheets: Mapping[str, str]) -> str:
    """What to do first, and the contents. ``worksheets`` gives their paths, by page."""
    links, rows = {}, []
    for name, page in book.pages.items():
        title = f"{page.number}. " * bool(page.number) + page.title
        links[name] = f"[{title}]({address_from('')(page, '')})"
        worksheet = f"[worksheet]({quote(worksheets[name])})" if name in worksheets else ""
        rows.append(f"| {links[name]} | {worksheet} |")
    text = _START.format(first=links[next(iter(worksheets or links))], rows="\n".join(rows))
    return notebook_text([new_markdown_cell(text, id="start")])


def cells_of(writer: Writer) -> list[NotebookNode]:
    """The cells of the student's copy of the writer's page."""
    cells = []
    passages = writer.page.passages
    for is_solution, group in groupby(passages, lambda p: tagged(p.source, "solution")):
        run = list(group)
        cells += [_solution(writer, run)] if is_solution else [_cell(writer, p) for p in run]
    cells = [cell for cell in cells if cell.source]
    if code := next((cell for cell in cells if cell.cell_type == "code"), None):
        code.metadata.pop("jupyter", None)  # It holds the imports, so it must be seen to be run.
        cells.insert(0, new_markdown_cell(_HOW_TO_RUN, id="how-to-run"))
    return cells


def _cell(writer: Writer, passage: Passage) -> NotebookNode:
    if passage.blocks and passage.blocks[0].kind in AS_CODE:
        return new_code_cell(_code_for(passage.blocks[0]), id=passage.id)
    cell = deepcopy(passage.source)
    cell.id = passage.id
    if cell.cell_type == "markdown":
        cell.source = writer.markdown(passage.blocks)
    if tagged(cell, "hide-cell"):
        cell.metadata.jupyter = {"source_hidden": True}
    if cell.cell_type == "code":
        cell.execution_count = None  # A number would say that it has been run in this kernel.
    for output in cell.get("outputs", []):
        # JupyterLab shows SVG only in a notebook that it trusts, and a new copy is not one.
        if svg := output.get("data", {}).pop("image/svg+xml", None):
            output.data["text/html"] = image_html("image/svg+xml", svg, output.data["text/plain"])
    return cell


def _code_for(block: Block) -> str:
    """The code that shows a lab or a practice problem in a notebook."""
    if block.kind == "practice":
        return _PRACTICE.format(kind=block.title, name=block.title.replace("-", "_"))
    module, _, lab = block.title.partition(":")
    imports = f"from coursecode.labs.notebook import show_lab\nfrom {module} import {lab}"
    return f"{imports}\n\nshow_lab({lab})"


def _solution(writer: Writer, passages: list[Passage]) -> NotebookNode:
    """One shut box with a solution's text, its code, and what that code prints."""
    title, parts = "Solution", []
    for passage in passages:
        for block in passage.blocks:
            is_box = block.kind == "solution"
            title = writer.title(block) if is_box else title
            parts.append(writer.markdown(block.children if is_box else [block]))
        if passage.source.cell_type == "code":
            code = passage.source.source.removeprefix("# Solution\n")
            parts.append(f"```python\n{code}\n```")
            if printed := "".join(output.get("text", "") for output in passage.source.outputs):
                parts.append(f"```text\n{printed.rstrip()}\n```")
    text = folded(title, "\n\n".join(filter(None, parts)))
    return new_markdown_cell(text, id=passages[0].id, metadata={"tags": ["solution"]})
