"""Record an answer on a homework sheet, which the instructor marks later."""

import re

from coursecode.exercises.failing import has_blank, quoted
from coursecode.exercises.on_paper import read_answer
from coursecode.formulas import FormulaError
from coursecode.formulas.assignments import with_commas

__all__ = ["hand_in"]

# The last answers to each problem. `coursecode check --key` collects them from here.
latest: dict[str, tuple[object, ...]] = {}


def hand_in(problem: str, *answers: object) -> None:
    """Record the answers to a problem on a homework sheet, and show what was recorded.

    The answers take the same forms as for :func:`check`. This does not say whether they are right,
    but it warns of a typed formula that cannot be read. It sends nothing anywhere: save the
    notebook and give it to your instructor.

    Examples
    --------
    >>> from coursecode.exercises import hand_in
    >>> hand_in("problem-1", [1, -2], "1/3")
    problem-1: recorded [1, -2] and '1/3'. Remember to save the notebook.
    """
    latest[problem] = answers
    if has_blank(answers):
        print(f"{problem}: not finished. Replace each ... with your answer.")
    else:
        recorded = " and ".join(map(quoted, answers))
        print(f"{problem}: recorded {recorded}. Remember to save the notebook.")
        for answer in answers:
            for entry in answer if isinstance(answer, list | tuple) else [answer]:
                _warn_if_unreadable(entry)


def _warn_if_unreadable(answer: object) -> None:
    """A slip in typing, such as a missing bracket, would otherwise show only in the marks."""
    if isinstance(answer, str) and re.search(r"\d", answer):  # Without a digit it may be words.
        try:
            read_answer(with_commas(answer), variables=None)
        except FormulaError as error:
            print(f"Take care: {answer!r} cannot be read as mathematics. {error.message}")
