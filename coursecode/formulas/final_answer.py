"""An answer without the working and the joining words that come with it on paper."""

import re
from collections.abc import Collection

from coursecode.formulas.formula import read
from coursecode.formulas.tree import COLLECTIONS, FormulaError

__all__ = ["final_answer"]

_AND = re.compile(r",?\s\band\b")
_CONDITION = re.compile(r"\bif\b|[<>≤≥]")  # In one of these, "and" does not stand for a comma.
_EQUALS = re.compile(r"(?<![<>!=])=(?!=)")
_MORE_DIGITS = re.compile(r"\.\d+(\.\.\.|…)")


def final_answer(text: str, variables: Collection[str] | None = ()) -> str:
    """The last exact value in a chain of equalities, after any name. In a list, "and" is a comma.

    >>> from coursecode.formulas.final_answer import final_answer
    >>> final_answer("p* = 2/3 - 1/2 = 1/6 ≈ 0.17")
    'p* = 1/6'
    >>> final_answer("x ≈ 1.41 and y = 2")
    'x = 1.41, y = 2'
    """

    def is_value(step: str) -> bool:
        try:
            tree = read(step, names=variables).tree
        except FormulaError:
            return False
        # Without brackets, the comma in "1/2 = 0.5, 1/4 = 0.25" ends one chain and starts another.
        return tree.kind not in COLLECTIONS or step.strip().startswith(("(", "[", "{"))

    if dots := _MORE_DIGITS.search(text):
        message = "Leave out the dots. Give the exact value, or round it to three figures or more."
        raise FormulaError(message, dots.start(1), text)
    if not _CONDITION.search(text):
        text = _AND.sub(",", text)
    exact, _, rounded = text.partition("≈")
    if rounded and is_value(rounded) and is_value(_EQUALS.split(exact)[-1]):
        text = exact
    steps = _EQUALS.split(text.replace("≈", "="))
    while len(steps) > 1 and is_value(steps[-1]) and (is_value(steps[-2]) or not steps[-2].strip()):
        del steps[-2]
    return "=".join(steps).strip()
