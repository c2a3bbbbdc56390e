"""A homework's marks: a spreadsheet, lines for a person, and JSON for a program."""

import csv
import json
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import count
from pathlib import Path
from typing import Any

from coursecode.assignments.collecting import Results, Row
from coursecode.exercises.verdict import Status
from coursecode.worksheets.course import replace_file, write_new
from coursecode.worksheets.marking import INTERRUPTED, Report
from coursecode.worksheets.report import STOPPED_BY_CTRL_C, exercises_as_data

__all__ = ["as_json", "exit_status", "summary", "write_csv"]

_STARTS_A_FORMULA = ("=", "+", "-", "@")
_LONGEST_CELL = 2000  # A note can quote a student's error message, of any length.
_DIGITS = 6  # so that 0.1 + 0.2 points are 0.3


def write_csv(results: Results, path: Path) -> Path | None:
    """Write the marks. A different file of that name is first set aside, and its name returned."""
    ids = [question.id for question in results.key.questions]
    text = StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["id", "name", "status", "total", "out_of", *ids, "file", "notes"])
    for row in results.rows:
        *first, points, file, notes = _record(results, row).values()
        writer.writerow(map(_as_cell, [*first, *points.values(), file, " | ".join(notes)]))
    content = text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark to read UTF-8.
    if write_new(path, content) or (earlier := path.read_bytes()) == content:
        return None
    names = (path.with_stem(f"{path.stem}-old-{n}") for n in count(1))
    set_aside = next(name for name in names if write_new(name, earlier))
    replace_file(path, content)
    return set_aside


def as_json(results: Results) -> str:
    """Each student's row and verdicts, and every file that is nobody's."""
    students = [
        _record(results, row) | {"exercises": exercises_as_data(row.counted) if row.counted else []}
        for row in results.rows
    ]
    unmatched, skipped = (
        [{"file": entry.name, "reason": entry.reason} for entry in entries]
        for entries in (results.unmatched, results.skipped)
    )
    return json.dumps({"students": students, "unmatched": unmatched, "skipped": skipped}, indent=2)


def summary(results: Results) -> Iterator[str]:
    """A line for each student, with their notes below it, then the other files and a count."""
    for row in results.rows:
        outcome = [_status(row)] * (_status(row) != "marked")
        if row.counted:
            outcome.insert(0, f"{results.score(row.counted):g} of {_out_of(results):g}")
        yield f"{row.sheet.id} {row.sheet.name}".strip() + f": {', '.join(outcome)}"
        yield from (f"  {note}" for note in _notes(results, row))
    yield from (f"Matched to no student: {e.name}. {e.reason}" for e in results.unmatched)
    yield from (f"Skipped {entry.name}: {entry.reason}." for entry in results.skipped)
    counts = ", ".join(f"{n} {status}" for status, n in Counter(map(_status, results.rows)).items())
    yield f"Students: {counts}. Files matched to no student: {len(results.unmatched)}."


def exit_status(results: Results) -> int:
    """0 if each student has one sheet, all of it was marked, and there is no other file."""
    if results.interrupted:
        return STOPPED_BY_CTRL_C
    is_settled = (_status(row) == "marked" and not row.notes for row in results.rows)
    return int(bool(results.unmatched) or not all(is_settled))


def _status(row: Row) -> str:
    if any(report.error == INTERRUPTED for report in row.reports):
        return "interrupted"
    if not row.counted:
        return "unreadable" if row.reports else "missing"
    if row.counted.count(Status.NOT_CHECKED):
        return "not checked"
    return "duplicate" if sum(not report.error for report in row.reports) > 1 else "marked"


def _record(results: Results, row: Row) -> dict[str, Any]:
    """A row's columns. Points that nobody has decided are None, which is not the same as 0."""
    report = row.counted
    statuses = {verdict.exercise: verdict.status for verdict in report.verdicts} if report else {}
    points = {
        question.id: None
        if statuses.get(question.id) in (None, Status.NOT_CHECKED)
        else question.points * (statuses[question.id] is Status.PASSED)
        for question in results.key.questions
    }
    return {
        "id": row.sheet.id,
        "name": row.sheet.name,
        "status": _status(row),
        "total": round(results.score(report), _DIGITS) if report else None,
        "out_of": _out_of(results),
        "points": points,
        "file": report.name if report else None,
        "notes": list(_notes(results, row)),
    }


def _out_of(results: Results) -> float:
    return round(sum(question.points for question in results.key.marked_questions), _DIGITS)


def _notes(results: Results, row: Row) -> Iterator[str]:
    yield from row.notes
    for report in row.reports:
        if report is row.counted:
            yield from _faults(report)
        elif report.error:
            yield f"Not marked: {report.name}. {report.error}"
        else:
            yield f"Not counted: {report.name}, which scores {results.score(report):g}."


def _faults(report: Report) -> Iterator[str]:
    """What went wrong other than a wrong answer, since a person may want to look at it."""
    yield from report.notes
    for verdict in report.verdicts:
        if verdict.status is Status.NOT_CHECKED or verdict.message.startswith(("Cell ", "No cell")):
            yield f"{verdict.exercise}: {verdict.message}"


def _as_cell(value: object) -> object:
    """Text as one line, which a spreadsheet will not take for a formula."""
    if not isinstance(value, str):
        return value
    text = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in value).strip()
    return "'" * text.startswith(_STARTS_A_FORMULA) + text[:_LONGEST_CELL]
