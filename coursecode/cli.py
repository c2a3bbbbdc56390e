"""The ``coursecode`` command: start a working copy of the course, set homework, and mark."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from coursecode.assignments.errors import AssignmentError

# Each command imports what it needs, so that --help and a mistyped option are answered at once.
if TYPE_CHECKING:
    from coursecode.worksheets.marking import Pace

__all__ = ["main"]

_LINE_LIMIT = 500
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group()
@click.version_option(package_name="coursecode")
def main() -> None:
    """Work through Margins, Duality and Kernels on your own machine."""
    # nbformat would load this to check web addresses, which it never does. It takes over a second.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--update", is_flag=True, help="Also replace chapters that have a newer version.")
def start(folder: Path, update: bool) -> None:
    """Write the chapters and their worksheets into FOLDER.

    Files that are there already are kept. With --update, outdated chapters are replaced, and any
    that you changed is first saved under another name. A worksheet is never replaced.
    """
    from coursecode.worksheets.course import START, sources, start_course

    try:
        changes = start_course(folder, sources(), update)
    except OSError as error:
        name = error.filename or folder
        raise click.ClickException(f"Cannot write {name}: {error.strerror}.") from None
    lines = [
        f"Files written: {len(changes.written)}. Already there, and kept: {len(changes.kept)}."
        + update * f" Updated: {len(changes.updated)}.",
        *(f"Your version of {old} is now {new}." for old, new in changes.set_aside.items()),
    ]
    if changes.outdated:
        lines.append(
            f"Files with a newer version: {len(changes.outdated)}. To get them, add --update."
        )
    _echo([*lines, f'To begin: jupyter lab "{folder / START}"'])


@main.command()
@click.argument("roster", type=_FILE)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--problem",
    "choices",
    multiple=True,
    metavar="NAME[=POINTS]",
    help="A kind of problem, or the id of one of your exercises. Repeat it for each question.",
)
@click.option("--exercises", type=_FILE, help="A notebook of your own exercises.")
@click.option("--checkers", type=_FILE, help="The Python file with their checkers.")
def assign(
    roster: Path,
    folder: Path,
    choices: tuple[str, ...],
    exercises: Path | None,
    checkers: Path | None,
) -> None:
    """Write a sheet for each student in FOLDER/students, and their key in FOLDER/key.

    ROSTER is a CSV file with the columns id and name. By default a sheet has one problem of each
    kind, for 1 point each. Running this again adds sheets for new students, and changes no other.
    """
    from coursecode.assignments.issuing import issue

    with _explained():
        issued = issue(roster, folder, choices, exercises, checkers)
    questions = ", ".join(f"{q.id}={q.points:g}" for q in issued.key.questions)
    named = any(sheet.name for sheet in issued.key.sheets)
    kept = len(issued.key.sheets) - len(issued.new)
    lines = [
        f"New sheets: {len(issued.new)}. Issued before, and unchanged: {kept}.",
        *(f"Not on this roster, but kept in the key: {s.id} {s.name}" for s in issued.unlisted),
        *(f"No name for this id: {sheet.id}" for sheet in issued.new if named and not sheet.name),
        f"Questions and points: {questions}.",
        f"Give each student their own file from {folder / 'students'}.",
        f"Keep {folder / 'key'} private, and keep a copy: it is needed for marking.",
    ]
    _echo(lines)


@main.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print every verdict as JSON.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="How long one cell may run.",
)
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many notebooks run at once.  [default: one for each core]",
)
@click.option(
    "--key",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Mark a homework, with the key that `coursecode assign` wrote.",
)
@click.option(
    "--csv",
    "csv_path",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="With --key, write a row for each student to this file.",
)
def check(
    path: Path,
    as_json: bool,
    timeout: float,
    jobs: int | None,
    key: Path | None,
    csv_path: Path | None,
) -> None:
    """Check the notebook at PATH, or all those in that folder or zip archive.

    This runs the notebooks' code with your permissions. It does not change them. Every file is
    marked, or listed with the reason. The exit status is 1 if an exercise failed or if anything
    could not be marked. Ctrl-C prints the results so far.

    With --key it marks a homework, and reports on each student. Wrong answers then leave the exit
    status at 0, and anything else that needs your attention makes it 1.
    """
    from tqdm import tqdm

    from coursecode.worksheets import report
    from coursecode.worksheets.marking import Pace, mark_all

    progress = partial(tqdm, desc="Checking", unit="notebook", leave=False, disable=None)
    pace = Pace(timeout, jobs, progress)
    if key:
        sys.exit(_check_homework(path, key, pace, as_json, csv_path))
    if csv_path:
        raise click.UsageError("--csv needs --key, which holds the list of students.")
    marks = mark_all(path, pace)
    if not marks.reports:
        _echo(report.summary(marks), err=True)
        raise click.UsageError(f"Found no worksheet in {path}. `coursecode start` writes them.")
    if as_json:
        click.echo(report.as_json(marks))
    else:
        _echo(report.summary(marks))
    sys.exit(report.exit_status(marks))


def _check_homework(
    path: Path, key: Path, pace: "Pace", as_json: bool, csv_path: Path | None
) -> int:
    from coursecode.assignments import table
    from coursecode.assignments.collecting import mark_homework

    with _explained():
        results = mark_homework(path, key, pace)
        if as_json:
            click.echo(table.as_json(results))
        else:
            _echo(table.summary(results))
        if csv_path:
            earlier = table.write_csv(results, csv_path)
            moved = f" The earlier file is now {earlier}." if earlier else ""
            _echo([f"The marks are in {csv_path}.{moved}"], err=as_json)
    return table.exit_status(results)


@contextmanager
def _explained() -> Iterator[None]:
    """Report a fault in an instructor's files in one line, without a traceback."""
    try:
        yield
    except AssignmentError as error:
        raise click.ClickException(_printable(str(error))) from None
    except OSError as error:
        name = error.filename2 or error.filename
        raise click.ClickException(f"Cannot use {name}: {error.strerror}.") from None


def _echo(lines: Iterable[str], err: bool = False) -> None:
    for line in lines:
        click.echo(_printable(line), err=err)


def _printable(line: str) -> str:
    """A student's text as one short line that cannot steer the terminal or upset its encoding."""
    short = line if len(line) <= _LINE_LIMIT else line[:_LINE_LIMIT] + "..."
    text = "".join(character if character.isprintable() else " " for character in short)
    return text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)
