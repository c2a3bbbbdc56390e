"""What a checker is written with: read an answer in any reasonable form, or say what is wrong.

Each ``as_`` function takes the answer and the name that its messages call it by. Whatever the
answer is, it returns what it promises or raises ``Wrong``. Text is read as it is written on paper.

>>> from fractions import Fraction
>>> as_vector([Fraction(1, 8), 1], "α", length=2).tolist()
[0.125, 1.0]
>>> as_vector([1, 2, 3], "α", length=2)
Traceback (most recent call last):
coursecode.exercises.failing.Wrong: α should have 2 entries, but has 3.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from numbers import Number
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from coursecode.exercises.arrays import as_matrix, as_number, as_points, as_vector, nested
from coursecode.exercises.failing import Blank, Wrong, blame, has_blank, quoted, require
from coursecode.exercises.on_paper import read_answer
from coursecode.exercises.registry import checker
from coursecode.exercises.rounding import (
    ROUNDING_ADVICE,
    Array,
    close,
    could_be,
    leeway,
    rounding_error,
    same_formula,
    show,
)
from coursecode.formulas import FormulaError

if TYPE_CHECKING:
    import sympy

__all__ = [
    "ROUNDING_ADVICE",
    "Array",
    "Blank",
    "Wrong",
    "as_choice",
    "as_expression",
    "as_function",
    "as_list",
    "as_matrix",
    "as_number",
    "as_pair",
    "as_points",
    "as_vector",
    "checker",
    "close",
    "could_be",
    "gram",
    "has_blank",
    "leeway",
    "require",
    "require_points",
    "require_truths",
    "rounding_error",
    "same_formula",
    "show",
]

T = TypeVar("T")


_SPELLINGS = {"yes": "true", "y": "true", "t": "true", "no": "false", "n": "false", "f": "false"}
_LETTERED_OR_JOINED = re.compile(r"\(?\b[a-z]\):?(?=\s*\w)|\band\b")  # "(a) yes and (b) no"


def require_points(found: Array, hints: Mapping[tuple[float, ...], str]) -> None:
    """Fail, with its hint, at the first expected point that is not a row of ``found``."""
    for point, hint in hints.items():
        require(any(close(row, point) for row in found), f"A point is missing. {hint}")


def require_truths(answers: object, truths: Mapping[str, tuple[bool, str]]) -> None:
    """Check a dictionary of True and False. ``truths`` has each key's right value and its hint."""
    if not isinstance(answers, Mapping):
        raise Wrong("Keep the starter's dictionary, and fill in each value with True or False.")
    for name, (truth, hint) in truths.items():
        require(name in answers, f"The entry for {name!r} is missing.")
        answer = as_choice(answers[name], f"The entry for {name}", [True, False])
        require(answer == truth, f"Think again about {name}. {hint}")


def gram(features: Array) -> Array:
    """ΦΦᵀ, the inner products of the rows. Test a feature map with ``could_be(gram, K, Phi)``."""
    return features @ features.T


def as_list(value: object, name: str, length: int) -> list[object]:
    """Read a list of so many answers, leaving each to be read by another function."""
    if isinstance(value, str):
        value = _LETTERED_OR_JOINED.sub(" ", value)
        value = re.split(r"\s*[,;]\s*|\s+", value.strip("()[], \n"))
    entries = nested(value, name)
    if not isinstance(entries, list) or len(entries) != length:
        raise Wrong(f"{name} should be a list of {length} answers, but is {quoted(value)}.")
    return entries


def as_pair(value: object, names: str) -> tuple[object, object]:
    """Read the two things that a function returns. The names are written as in ``"w, b"``."""
    entries = list(value) if isinstance(value, tuple | list) else nested(value, names)
    require(isinstance(entries, list) and len(entries) == 2, f"Return the pair {names}.")
    return entries[0], entries[1]


def as_choice(value: object, name: str, options: Collection[T]) -> T:
    """Read one of the options, whatever its case and spacing. "yes" and "no" are True and False.

    >>> as_choice(" Convex", "kind", ["convex", "concave"]), as_choice("no", "holds", [True, False])
    ('convex', False)
    """

    def spelling(item: object) -> str:
        text = str(item).casefold().replace("_", " ").replace("−", "-")
        text = " ".join(text.split()).strip("\"'").removeprefix("+").removesuffix(".")
        return _SPELLINGS.get(text, text)

    if has_blank(value):
        raise Blank
    for option in options:
        with suppress(Exception):  # Printing and comparing run the answer's own code.
            if spelling(option) == spelling(value) or (np.isscalar(value) and value == option):
                return option
    listed = ", ".join(map(repr, options))
    raise Wrong(f"{name} should be one of {listed}, but is {quoted(value)}.")


def as_expression(value: object, name: str, symbols: Sequence[sympy.Symbol]) -> sympy.Expr:
    """Read a SymPy expression, number or string as a formula in the given symbols.

    Symbols are matched by name, so the student's need not carry the same assumptions.
    """
    import sympy  # Slow to load, and most checkers do without it.

    if has_blank(value):
        raise Blank
    ours = {symbol.name: symbol for symbol in symbols}
    allowed = f"a formula in {', '.join(ours)}" if ours else "a constant"
    try:
        if isinstance(value, str):
            expression = read_answer(value, list(ours)).exact(**ours)
        elif isinstance(value, Number):
            expression = sympy.sympify(value, strict=True)
        else:
            expression = value
    except FormulaError as error:
        raise Wrong(f"{name} should be {allowed}. {error.message}") from None
    except sympy.SympifyError:
        expression = None
    require(
        isinstance(expression, sympy.Expr) and not expression.is_Matrix,
        f"{name} should be {allowed}, but is {quoted(value)}.",
    )
    require(not expression.has(sympy.nan), f"{name} holds NaN.")
    strangers = ", ".join(sorted({str(s) for s in expression.free_symbols} - set(ours)))
    require(not strangers, f"{name} should be {allowed}, but depends on {strangers}.")
    return expression.xreplace({s: ours[str(s)] for s in expression.free_symbols})


def as_function(value: object, name: str) -> Callable[..., Any]:
    """Wrap the student's function, so that calling it is safe.

    It receives copies of the arguments. An exception is reported as the student's, with its line.
    A result of ``None`` fails, and one that holds ``...`` is not attempted.
    """
    if has_blank(value):
        raise Blank
    if not callable(value):
        raise Wrong(f"{name} should be a function: pass its name, without calling it.")

    def copied(argument: T) -> T:
        return argument if callable(argument) else deepcopy(argument)

    def call(*arguments: object, **keywords: object) -> Any:
        try:
            result = value(*map(copied, arguments), **{k: copied(v) for k, v in keywords.items()})
        except (Wrong, Blank):  # From a function that the checker lent to the student's.
            raise
        except (Exception, SystemExit) as error:
            if "'ellipsis'" in str(error):  # Arithmetic on a blank that is not yet filled in.
                raise Blank from None
            raise Wrong(blame(name, error)) from None
        if has_blank(result):
            raise Blank
        require(result is not None, f"Your {name} returned None: is a return statement missing?")
        return result

    return call
