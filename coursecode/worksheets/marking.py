"""Run students' notebooks, and give each exercise its verdict."""

import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from joblib import cpu_count

from coursecode.exercises.verdict import Status, Verdict, checks_in
from coursecode.worksheets.files import File, Skipped, Unmarked, files_in
from coursecode.worksheets.kernel import Examiner, run_cells
from coursecode.worksheets.submissions import Submission, read_submission, unanswered

__all__ = ["INTERRUPTED", "Marks", "Pace", "Report", "mark", "mark_all", "mark_together"]

INTERRUPTED = "Marking was interrupted before it."

# What JupyterLab, Windows, macOS and editors add to the name of a copy.
_COPY = r"-copy\d+|( -)? copy( \d+| \(\d+\))?|\.ipynb|\.json|\.txt"
# "hw (1)" beside "hw", or hw.zip beside hw/, may be another student's. So the code must match too.
_PERHAPS_COPY = r" ?\(\d\d?\)|\.zip"


@dataclass(frozen=True)
class Report:
    """A file's verdicts, with ``notes`` on faults that decided none of them.

    ``error`` says why the whole file could not be marked. ``copy_of`` names the file that counts
    in the total in place of this one.
    """

    name: str
    chapter: str | None = None
    verdicts: list[Verdict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    copy_of: str | None = None

    def count(self, status: Status) -> int:
        """How many exercises have this status."""
        return sum(verdict.status is status for verdict in self.verdicts)


@dataclass(frozen=True)
class Marks:
    """An account of every file: each has a report, or is skipped."""

    reports: list[Report]
    skipped: list[Skipped]
    interrupted: bool


@dataclass(frozen=True)
class Pace:
    """How long a cell may run, how many notebooks run at once, and what shows the progress.

    By default there is one notebook for each core.
    """

    timeout: float = 60
    jobs: int | None = None
    progress: Callable[[range], Iterable[int]] = iter


def mark_all(path: Path, pace: Pace) -> Marks:
    """Mark everything at or below ``path``. After Ctrl-C, the rest is reported as not marked."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        found: list[Submission | Report | Unmarked | Skipped] = [
            read_submission(entry) if isinstance(entry, File) else entry
            for entry in files_in(path, Path(scratch))
        ]
        waiting = {i: entry for i, entry in enumerate(found) if isinstance(entry, Submission)}
        results, interrupted = mark_together([(entry, None) for entry in waiting.values()], pace)
        for i, result in zip(waiting, results, strict=True):
            found[i] = result
    reports = [_as_report(entry) for entry in found if isinstance(entry, Report | Unmarked)]
    skipped = [entry for entry in found if isinstance(entry, Skipped)]
    code = {entry.file.name: tuple(entry.code.values()) for entry in waiting.values()}
    return Marks(_with_copies_named(reports, code), skipped, interrupted)


def mark_together(
    work: Sequence[tuple[Submission, Examiner | None]], pace: Pace
) -> tuple[list[Report | Unmarked | Skipped], bool]:
    """The result of each submission, and whether Ctrl-C cut the marking short.

    Each kernel is a process of its own, so a thread that waits for it is enough to use a core.
    """
    stop = Event()
    with ThreadPoolExecutor(pace.jobs or cpu_count()) as pool:
        runs = [pool.submit(mark, entry, pace.timeout, stop, examiner) for entry, examiner in work]
        try:
            for i in pace.progress(range(len(runs))):
                runs[i].result()
        except KeyboardInterrupt:
            interrupted = True
        else:
            interrupted = False
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    results = [
        Report(entry.file.name, entry.chapter, error=INTERRUPTED)
        if run.cancelled() or run.exception()
        else run.result()
        for run, (entry, _) in zip(runs, work, strict=True)
    ]
    return results, interrupted


def mark(
    submission: Submission, timeout: float, stop: Event, examiner: Examiner | None
) -> Report | Unmarked | Skipped:
    """Run a notebook from top to bottom. The last attempt at each exercise is what counts."""
    file, first_exercise = submission.file, submission.first_exercise
    try:
        cells = list(submission.code.values())
        outcomes = run_cells(cells, file.path.parent, timeout, stop, examiner)
    except Exception as error:  # Whatever a notebook does to its kernel costs only that notebook.
        return Report(file.name, submission.chapter, error=f"No kernel could run it: {error}")

    verdicts = {
        exercise: Verdict(exercise, Status.NOT_ATTEMPTED, "No cell checks or hands in its answer.")
        for exercise in submission.exercises
    }
    faults = {}
    for (number, source), outcome in zip(submission.code.items(), outcomes, strict=True):
        attempts = list(outcome.verdicts)
        if outcome.fault:
            fault = f"Cell {number} {outcome.fault}"
            reached = {verdict.exercise for verdict in attempts}
            missed = [e for e in checks_in(source) if e in verdicts and e not in reached]
            attempts += [Verdict(exercise, Status.FAILED, fault) for exercise in missed]
            if not missed:
                faults[number] = fault
        for verdict in attempts:
            if _attempted(verdict) or not _attempted(verdicts.get(verdict.exercise, verdict)):
                verdicts[verdict.exercise] = verdict

    if first_exercise is not None:
        if not any(map(_attempted, verdicts.values())):
            return unanswered(file)
        # In a chapter's text one fault, such as an outdated import, causes all those after it.
        faults = {n: f for n, f in faults.items() if n == min(faults) or n > first_exercise}
    notes = [*submission.notes, *faults.values()]
    return Report(file.name, submission.chapter, list(verdicts.values()), notes)


def _attempted(verdict: Verdict) -> bool:
    return verdict.status is not Status.NOT_ATTEMPTED


def _as_report(entry: Report | Unmarked) -> Report:
    return Report(entry.name, error=entry.reason) if isinstance(entry, Unmarked) else entry


def _with_copies_named(reports: list[Report], code: dict[str, tuple[str, ...]]) -> list[Report]:
    """Of the copies of one worksheet, the one with most passes counts, or else the original.

    The same code is not enough to make a copy, since two students can give the same answers.
    """
    best_first = sorted(
        reports, key=lambda report: (-report.count(Status.PASSED), len(report.name))
    )
    counted: dict[object, Report] = {}
    originals = {}
    for report in best_first:
        if report.error:
            continue
        by_name = _without(_COPY, report.name), report.chapter
        by_code = _without(f"{_COPY}|{_PERHAPS_COPY}", report.name), code[report.name]
        first = counted.get(by_name) or counted.get(by_code) or report
        counted[by_name] = counted[by_code] = first
        if first is not report:
            originals[id(report)] = first.name
    return [replace(report, copy_of=originals.get(id(report))) for report in reports]


def _without(marks: str, name: str) -> tuple[str, ...]:
    """A path's parts without these marks. A folder inside one of the same name is dropped."""
    parts = (re.sub(f"^(copy of )+|({marks})+$", "", part) for part in name.lower().split("/"))
    return tuple(part for part, _ in groupby(parts))
