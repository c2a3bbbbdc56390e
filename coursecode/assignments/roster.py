"""Read the list of students from a CSV file, as a spreadsheet or a learning platform saves it."""

import re
import unicodedata
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from pathlib import Path

import pandas as pd

from coursecode.assignments.errors import AssignmentError

__all__ = ["Student", "read_roster", "words_in"]

# The largest lectures have a few thousand students.
MAX_STUDENTS = 10_000
MAX_ROSTER_BYTES = 20 * 10**6
MAX_COLUMNS = 1000

# Headings, in lower case without spaces or punctuation. Of two columns, the earlier pattern wins.
_ID = (
    r"(student|matriculation|candidate|registration|roll|id)(id|number|no|nr|num)",
    r"sid|sisuserid|orgdefinedid|matrikelnummer",
    r"id|userid|identifier",
    r"username|netid|login|loginid|sisloginid",
    r"email|emailaddress",
)
_FULL_NAME = (r"(full|student)name", r"name|student")
_FIRST_NAME = (r"(first|given|fore)names?|first|vorname",)
_LAST_NAME = (r"(last|family|sur)name|last|nachname",)
_MOST_ROWS_ABOVE = 1000  # the headings: titles and notes take a few
_NOT_A_STUDENT = "Points Possible"  # the second row of a grade book from Canvas
_ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d[.,]\d+E\+\d+")


@dataclass(frozen=True)
class Student:
    """A row of the roster. The id is text, so ``007`` is not ``7``. The name may be empty."""

    id: str
    name: str


def read_roster(path: Path) -> list[Student]:
    """The students, in the roster's order. Rows above the headings and blank rows are ignored."""
    headings, rows = _table(path)
    id_column, name_columns = _column(headings, _ID), _name_columns(headings)
    students: dict[str, Student] = {}
    for number, row in rows.items():
        if not any(row) or row == headings:
            continue
        name = " ".join(row[i] for i in name_columns).strip()
        student = Student(name if id_column is None else row[id_column], name)
        if name == _NOT_A_STUDENT:
            continue
        where = f"Row {number} of {path.name}"
        if not words_in(student.id):
            raise AssignmentError(f"{where} has no id: {', '.join(filter(None, row))}.")
        if _ROUNDED_BY_A_SPREADSHEET.fullmatch(student.id):
            raise AssignmentError(
                f"{where} has the id {student.id}, which a spreadsheet has rounded. "
                "Format that column as text, and fill it in again."
            )
        if other := students.get(student.id.casefold()):
            raise AssignmentError(
                f"{where} repeats the id {other.id}. Each student needs one row, and their own id."
            )
        students[student.id.casefold()] = student
        if len(students) > MAX_STUDENTS:
            break
    if not 0 < len(students) <= MAX_STUDENTS:
        count = f"over {MAX_STUDENTS:,}" if students else "0"
        raise AssignmentError(
            f"{path.name} lists {count} students. It needs 1 to {MAX_STUDENTS:,}."
        )
    return list(students.values())


def words_in(text: str) -> list[str]:
    """The runs of letters and digits in some text, in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def _table(path: Path) -> tuple[list[str], dict[int, list[str]]]:
    """The row of headings, and the rows below it by their numbers.

    The headings are the first row that names an id and a name, or else the first that names one.
    """
    if path.stat().st_size > MAX_ROSTER_BYTES:
        raise AssignmentError(f"{path.name} is over the limit of {MAX_ROSTER_BYTES // 10**6} MB.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise AssignmentError(f'{path.name} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    tables = [_rows(text, separator, path) for separator in ",;\t|"]
    candidates = [
        (-kinds, number, rows)
        for rows in tables
        for number, row in islice(rows.items(), _MOST_ROWS_ABOVE + 1)
        if (kinds := (_column(row, _ID) is not None) + bool(_name_columns(row)))
    ]
    if not candidates:
        raise AssignmentError(
            f"{path.name} has no column headed id or name. Add a first row that says which column "
            "is which, such as: id,name. Check too that each quotation mark is closed."
        )
    _, start, rows = min(candidates, key=lambda candidate: candidate[:2])
    headings = rows[start]
    rows = {number: row for number, row in rows.items() if number > start}
    width = max(i for i, heading in enumerate(headings, 1) if heading)
    for number, row in rows.items():
        if any(row[width:]):
            raise AssignmentError(
                f"Row {number} of {path.name} has more columns than the headings. "
                'Give each column a heading, and put a name with a comma in quotes: "Lee, Ann".'
            )
    return headings, rows


def _rows(text: str, separator: str, path: Path) -> dict[int, list[str]]:
    """Every cell as tidy text. There are no rows if the file cannot have this separator."""
    width = 1 + max(line.count(separator) for line in text.split("\n"))
    if width > MAX_COLUMNS:
        raise AssignmentError(f"{path.name} is over the limit of {MAX_COLUMNS:,} columns.")
    try:
        table = pd.read_csv(
            StringIO(text),
            sep=separator,
            names=range(width),
            dtype=str,
            na_filter=False,  # "NA" and "Null" are names.
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError:
        return {}
    return {
        number: [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in row]
        for number, row in enumerate(table.to_numpy().tolist(), 1)
    }


def _column(headings: list[str], patterns: tuple[str, ...]) -> int | None:
    plain = ["".join(words_in(heading)) for heading in headings]
    matches = (i for p in patterns for i, heading in enumerate(plain) if re.fullmatch(p, heading))
    return next(matches, None)


def _name_columns(headings: list[str]) -> list[int]:
    """The one or two columns of a name. Beside a surname, "name" means the first name."""
    first, last, full = (_column(headings, p) for p in (_FIRST_NAME, _LAST_NAME, _FULL_NAME))
    if first is None and last is not None and _column(headings, ("name",)) == full:
        first = full
    parts = [first, last] if full is None or None not in (first, last) else [full]
    return [i for i in parts if i is not None]
