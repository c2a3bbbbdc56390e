"""Read an answer that is written as on paper, as it is in the boxes on the site."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from coursecode.exercises.failing import Blank, Wrong, has_blank, require
from coursecode.formulas import Formula, FormulaError, read
from coursecode.formulas.assignments import assignments
from coursecode.formulas.final_answer import final_answer

__all__ = ["formula", "read_answer"]

# The "p(v) =" that a student may write first, though the box's label says it already.
_LEFT_SIDE = re.compile(r"^\s*[^\s=<>()]+\s*(\([\w\s,]*\))?\s*=(?!=)")


def read_answer(text: str, variables: Collection[str] | None = ()) -> Formula:
    """Read a formula in these variables, or with ``None`` in any, or raise ``FormulaError``.

    A set is read as a list, in the order in which it was typed. So is "w1 = 2, w2 = 4", in the
    order of its subscripts. Of "2/3 - 1/2 = 1/6", only the last value is read.
    """
    text = final_answer(text, variables)
    answer = read(_numbered_entries(text) or _LEFT_SIDE.sub("", text), names=variables)
    if answer.tree.kind == "set":
        return replace(answer, tree=replace(answer.tree, kind="list"))
    return answer


def _numbered_entries(text: str) -> str:
    """The values of w1, w2, … as a list, if the text names just these. Otherwise nothing."""
    values = assignments(text)
    stem = next(iter(values), "").rstrip("0123456789")
    names = [f"{stem}{i + 1}" for i in range(len(values))]
    is_vector = len(names) > 1 and set(names) == set(values)
    return ", ".join(values[name] for name in names) if is_vector else ""


def formula(text: str, /, **values: Any) -> Any:
    """The value of a formula that is typed as on paper, for use inside an answer.

    Examples
    --------
    >>> from coursecode.exercises import formula
    >>> def p(v):
    ...     return formula("3(4 + v)^2 / 4", v=v)
    >>> p(2)
    27.0
    """
    if has_blank(text):
        raise Blank
    try:
        value = read_answer(text, list(values)).value(**values)
    except FormulaError as error:
        raise Wrong(f"“{text}” cannot be read. {error.message}") from None
    require(not isinstance(value, bool), f"“{text}” is a relation. Give a formula with a value.")
    return value
