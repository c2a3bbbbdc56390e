"""Run an exercise's checker on a student's answers and show what it finds."""

import inspect
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from enum import StrEnum
from html import escape
from io import StringIO

from coursecode.exercises.failing import Blank, Wrong, has_blank
from coursecode.exercises.registry import LoadError, find
from coursecode.exercises.rounding import ROUNDING_ADVICE, allowing_two_figures

__all__ = ["Status", "Verdict", "check", "checks_in", "judge", "judge_with"]

_CHECK = re.compile(r"""\b(?:check|hand_in)\(\s*["']([\w-]+)["']""")
_COMMENT = re.compile(r"#.*")


class Status(StrEnum):
    """The outcomes of a check. The last means that the checker went wrong, not the student."""

    PASSED = "passed"
    FAILED = "failed"
    NOT_ATTEMPTED = "not attempted"
    NOT_CHECKED = "not checked"


_LOOKS = {
    Status.PASSED: ("✓", "#009e73"),
    Status.FAILED: ("✗", "#d55e00"),
    Status.NOT_ATTEMPTED: ("○", "#888888"),
    Status.NOT_CHECKED: ("!", "#e69f00"),
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of one exercise, with the reason. It is true only if the exercise passed."""

    exercise: str
    status: Status
    message: str = ""
    # The exception behind a failure, if there was one. The site shows its traceback.
    cause: BaseException | None = field(default=None, compare=False)

    def __bool__(self) -> bool:
        return self.status is Status.PASSED

    def __repr__(self) -> str:
        mark, _ = _LOOKS[self.status]
        return f"{mark} {self.exercise}: {self.status}. {self.message}".rstrip()

    def _repr_html_(self) -> str:
        _, colour = _LOOKS[self.status]
        return (
            '<div class="coursecode-verdict tex2jax_ignore mathjax_ignore" style="white-space: '
            f'pre-wrap; padding: 0.3em 0.7em; border-left: 4px solid {colour}">'
            f"{escape(repr(self))}</div>"
        )


# Told of each verdict that `check` shows. This is how `coursecode check` collects them.
listeners: list[Callable[[Verdict], object]] = []


def checks_in(source: str) -> list[str]:
    """The ids of the exercises that some code checks or hands in."""
    return _CHECK.findall(_COMMENT.sub("", source))


def judge(exercise: str, *answers: object) -> Verdict:
    """The verdict that :func:`check` shows, as a value for use in a program."""
    try:
        function = find(exercise).function
    except LoadError as error:
        return _not_checked(exercise, str(error))
    return judge_with(function, exercise, *answers)


def judge_with(function: Callable[..., str | None], exercise: str, *answers: object) -> Verdict:
    """The verdict of this checker, whether or not it is registered."""
    signature = inspect.signature(function)
    try:
        signature.bind(*answers)
    except TypeError:
        call = ", ".join([f'"{exercise}"', *signature.parameters])
        return Verdict(exercise, Status.FAILED, f"Give the answers as check({call}).")
    try:
        if has_blank(answers):
            raise Blank
        return Verdict(exercise, Status.PASSED, function(*answers) or "")
    except Blank:
        return Verdict(exercise, Status.NOT_ATTEMPTED, "Replace each ... with your answer.")
    except Wrong as mistake:
        reason = _with_rounding_advice(str(mistake), function, answers)
        # A message may open with the name of an answer: "the margin" gets a capital, but not "w".
        reason = re.sub(r"^the\b", "The", reason)
        return Verdict(exercise, Status.FAILED, reason, mistake.__context__)
    except Exception as error:
        return _not_checked(exercise, f"{type(error).__name__}: {error}")


def _with_rounding_advice(
    reason: str, checker: Callable[..., object], answers: tuple[object, ...]
) -> str:
    """The reason for a failure, with advice on rounding if allowing two figures would change it.

    The checker's own reason always stays, since a real mistake can come close by chance.
    """
    if ROUNDING_ADVICE in reason or all(map(inspect.isfunction, answers)):
        return reason
    try:
        with allowing_two_figures(), redirect_stdout(StringIO()):  # It has printed once already.
            checker(*answers)
    except Wrong as mistake:
        return reason if str(mistake) == reason else f"{reason} {ROUNDING_ADVICE}"
    except Exception:  # A later answer is blank or cannot be checked. The failure stands.
        return reason
    return f"That is close, but not close enough. {ROUNDING_ADVICE} If you did not round: {reason}"


def _not_checked(exercise: str, fault: str) -> Verdict:
    message = f"The checker itself went wrong ({fault}). Your answer may be right."
    return Verdict(exercise, Status.NOT_CHECKED, message)


def check(exercise: str, *answers: object) -> None:
    """Show whether the answers to an exercise pass, fail (and why), or are not attempted.

    If the checker itself goes wrong, the exercise is "not checked", which is not a failure.

    Parameters
    ----------
    exercise
        The exercise's id, as in its starter cell. A mistyped id raises ``ValueError``, which
        suggests the nearest.
    *answers
        What the exercise asks for. Numbers may be floats, fractions or SymPy values, and vectors
        lists or arrays. Either may be text as on paper, such as ``"(1/24, sqrt(3))"``. If you
        round, keep at least three significant figures. An answer that still holds ``...`` is not
        attempted.

    Examples
    --------
    >>> from coursecode.exercises import check
    >>> check("margins-by-hand", -6, -1.2, [3, 4], -2)
    ✗ margins-by-hand: failed. Multiply each f(xᵢ) by its label before taking the least.
    """
    verdict = judge(exercise, *answers)
    for listener in listeners:
        listener(verdict)
    ipython = sys.modules.get("IPython")
    if ipython and ipython.get_ipython():
        from IPython.display import display

        display(verdict)
    else:
        print(verdict)
