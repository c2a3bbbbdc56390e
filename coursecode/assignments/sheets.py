"""Write a student's sheet, and the worked solutions that go with it in the key.

A sheet's metadata holds, under ``coursecode``, its ``format`` and its code, as ``sheet``. The code
is in its first cell too, since some editors drop metadata.
"""

import re
import unicodedata
from secrets import token_hex

from nbformat.v4 import new_code_cell, new_markdown_cell

from coursecode.assignments.key import Key, Question, Sheet
from coursecode.assignments.questions import IMPORT
from coursecode.practice import PracticeProblem
from coursecode.worksheets.student import notebook_text

__all__ = ["CODE", "file_stem", "new_code", "sheet_text", "solutions_text"]

CODE = re.compile(r"sheet-[0-9a-f]{12}")

_FORMAT = 1
_LONGEST_STEM = 150  # Bytes. File systems allow 255, and learning platforms add to a name.

_INSTRUCTIONS = """\
Your numbers differ from other students', and your answers are marked against your own numbers.

1. Replace each `...` with your answer and run the cell. Its last line records the answer. It does
   not say whether the answer is right.
2. Write an answer in Python, such as `[1/3, -2]`, or in quotation marks as on paper, such as
   `"2/sqrt(5)"`. If you round, keep at least three significant figures.
3. Add cells for your working if you like. The notebook is marked by running it from top to bottom,
   with no other files. A question earns its points if every part of it is right.
4. When you have finished, choose *Kernel ▸ Restart Kernel and Run All Cells*, and see that every
   answer is still recorded. Then save, and hand in this one file. Please keep this first cell."""


def new_code() -> str:
    """A code for a sheet, which nobody can work out from the student's id."""
    return f"sheet-{token_hex(6)}"


def file_stem(*parts: str) -> str:
    """The letters and digits of the parts, in any script, as a file name for any system."""
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in " ".join(parts))
    stem = "-".join("".join(kept).split())
    return stem.encode()[:_LONGEST_STEM].decode(errors="ignore") or "sheet"


def sheet_text(key: Key, sheet: Sheet) -> str:
    """The notebook that a student is given. It holds no seed, answer or checker."""
    cells = [new_markdown_cell(f"# {key.title}\n\n{_owner(sheet)}\n\n{_INSTRUCTIONS}")]
    for number, question in enumerate(key.questions, 1):
        parts = question.cells
        if question.kind:
            problem = question.problem(sheet.seeds[question.id])
            statement = f"## Exercise {number}: {problem.title}\n\n{problem.statement}"
            parts = [["markdown", statement], ["code", _starter(question, problem)]]
        (_, statement), *others = parts
        heading, _, text = statement.partition("\n")
        points = f"{question.points:g} point" + "s" * (question.points != 1)
        cells.append(new_markdown_cell(f"{heading} ({points})\n{text}"))
        cells += [(new_code_cell if kind == "code" else new_markdown_cell)(s) for kind, s in others]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return notebook_text(cells, coursecode={"format": _FORMAT, "sheet": sheet.code})


def solutions_text(key: Key, sheet: Sheet) -> str:
    """Markdown: each of a student's generated problems, with its answers and worked solution."""
    blocks = [f"# {key.title}: solutions", _owner(sheet)]
    for number, question in enumerate(key.questions, 1):
        if question.kind:
            problem = question.problem(sheet.seeds[question.id])
            answers = "\n".join(f"{field.name} = {field.answer}" for field in problem.fields)
            blocks += [
                f"## Exercise {number}: {problem.title}",
                problem.statement,
                f"```\n{answers}\n```",
            ]
            blocks.append(problem.solution_markdown())
    return "\n\n".join(blocks) + "\n"


def _starter(question: Question, problem: PracticeProblem) -> str:
    lines = []
    for field in problem.fields:
        is_not_python = bool(field.choices or field.variables) or ";" in field.answer
        quoted = " (in quotation marks)" * is_not_python
        lines.append(f"{field.name} = ...  # {field.hint}{quoted}")
    arguments = ", ".join([f'"{question.id}"', *(field.name for field in problem.fields)])
    return "\n".join([IMPORT, "", *lines, f"hand_in({arguments})"])


def _owner(sheet: Sheet) -> str:
    """Whose sheet it is. In a code span, nothing in a name is read as Markdown, HTML or TeX."""
    who = sheet.id if sheet.name in ("", sheet.id) else f"{sheet.name} ({sheet.id})"
    who = who.replace("`", "'")
    return f"For `{who}`. Its code is {sheet.code}."
