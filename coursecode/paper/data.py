"""Points, labels and C as exact numbers, from Python or from typed text."""

import math
import re
from collections.abc import Sized
from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp

from coursecode.formulas import FormulaError, read
from coursecode.formulas.assignments import assignments, with_commas
from coursecode.formulas.exact import exact_value
from coursecode.kernels.items import dense

__all__ = [
    "points_and_labels",
    "read_labels",
    "read_numbers",
    "read_points",
    "recognised",
    "require_few",
]

_MOST_POINTS, _MOST_COORDINATES = 30, 30
_SHORT_DECIMAL = 12  # significant figures; a float with more was computed, not typed
_LARGEST_DENOMINATOR = 10_000
_MOST_DIGITS = 30  # in a numerator or a denominator

_POINT = r"(?:x_?[\d₀-₉]+\s*=\s*)?[(\[](?:[^()\[\]]|(?<=\w)\([^()]*\))+[)\]]"
_SIGN_INSIDE = re.compile(r"\(([^()]+),\s*([-+−])\s*\)")  # as in (1, 2, +)
_LABELLED = re.compile(rf"({_POINT})[\s,;:→]*(?:y_?[\d₀-₉]*\s*=\s*)?([-+−]?[01]\b|[-+−])")
_CLASS = re.compile(
    r"(?:^|(?<=[\s,;]))(?:class\s*)?(pos|neg|[-+−])(?:itive|ative|1)?(?: examples| points|s)?\s*:",
    re.IGNORECASE,
)


def recognised(x: Any) -> sp.Expr | None:
    """The short decimal, simple fraction or square root that a float stands for, if any."""
    if (
        float(f"{float(str(x)):.{_SHORT_DECIMAL}g}") == float(str(x))
        or x % 1 == 0
        and abs(x) < 2**53
    ):
        return sp.Rational(str(x))
    for power in (1, 2) if abs(x) < _LARGEST_DENOMINATOR else ():
        value = abs(float(x)) ** power
        guess = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR // math.ceil(value**0.5))
        if abs(guess - value) <= 8 * math.ulp(value):
            return int(np.sign(x)) * sp.root(sp.Rational(guess.numerator, guess.denominator), power)
    return None


def read_numbers(given: Any) -> Any:
    """An exact number, or nested lists of them. In text, a new line or a space separates too."""
    if isinstance(given, str):
        return exact_value(_from_text(given))
    if isinstance(given, float | np.floating) and math.isfinite(given):
        return recognised(given) or exact_value(given)
    if isinstance(given, sp.MatrixBase):
        return exact_value(given)
    if hasattr(given, "__array__") and np.ndim(given):
        given = np.asarray(given)
    if isinstance(given, list | tuple | range) or np.ndim(given):
        return [read_numbers(entry) for entry in given]
    return exact_value(given)


def _in_order(named: dict[str, str]) -> list[str]:
    """The values of x₁, x₂, …, in whatever order they were named."""
    numbered = {re.sub(r"\D", "", name): text for name, text in named.items()}
    wanted = [str(i + 1) for i in range(len(named))]
    if set(numbered) != set(wanted):
        raise ValueError(f"Number these from 1, with none left out: {', '.join(named)}.")
    return [numbered[number] for number in wanted]


def _from_text(text: str) -> Any:
    if len(named := assignments(text)) > 1:
        return [_from_text(value) for value in _in_order(named)]
    # Each replacement keeps the length, so that an error still points at the place.
    same = re.sub(r"^[^=(\[]*=", lambda found: " " * len(found[0]), text)  # as in: w = (1, 1)
    same = same.replace("{", "[").replace("}", "]") if "\\" not in same else same
    same = with_commas(same)
    bare = not re.search(r"[(\[]", same)
    same = re.sub(r"(?<=[^,;(\[\s])([ \t\r]*)\n(?=\s*[^\s)\]])", r"\1;" if bare else r"\1,", same)
    same = re.sub(r"(?<=[)\]])[ \t](?=[ \t]*[(\[])", ",", same)
    try:
        return read(same, names=[]).exact()
    except FormulaError as error:
        raise FormulaError(error.message, error.position, text) from None


def require_few(X: Any) -> None:
    """Refuse more points than anyone would work with on paper."""
    count = X.shape[0] if getattr(X, "shape", ()) else len(X) if isinstance(X, Sized) else 1
    if not 2 <= count <= _MOST_POINTS:
        raise ValueError(
            f"Give 2 to {_MOST_POINTS} points. In Python, coursecode.svm.SVM takes more."
        )


def _require_short(rows: list[Any]) -> None:
    lengths = set(map(len, rows))
    if len(lengths) > 1 or not all(0 < length <= _MOST_COORDINATES for length in lengths):
        raise ValueError(
            f"The points need the same number of coordinates, 1 to {_MOST_COORDINATES}."
        )


def read_points(X: Any) -> list[list[sp.Expr]]:
    """One row of exact numbers for each point. A flat list is points on a line."""
    rows = read_numbers(X) if isinstance(X, str) else X
    require_few(rows)
    # Count the coordinates first, because reading many numbers exactly takes long.
    rows = np.asarray(dense(rows)) if getattr(rows, "ndim", 0) == 2 else rows
    if isinstance(rows, list | tuple | np.ndarray):
        _require_short([row for row in rows if isinstance(row, list | tuple) or np.ndim(row)])
    rows = [row if isinstance(row, list) else [row] for row in read_numbers(dense(rows))]
    _require_short(rows)
    for entry in (entry for row in rows for entry in row):
        if not (isinstance(entry, sp.Expr) and entry.is_number and entry.is_real):
            raise ValueError(f"Each coordinate must be a finite number, but one is {entry}.")
        if any(max(abs(r.p), r.q) > 10**_MOST_DIGITS for r in entry.atoms(sp.Rational)):
            raise ValueError(f"A coordinate may have {_MOST_DIGITS} digits at most.")
    return rows


def points_and_labels(text: str) -> tuple[str, str]:
    """Part the points from the labels, in a text that has both. With no labels, those are "".

    >>> points_and_labels("((0, 0), -1), ((1, 2), +1)")
    ('(0, 0), (1, 2)', '-1, +1')
    >>> points_and_labels("positive: (1, 2), (2, 2); negative: (0, 0)")
    ('(1, 2), (2, 2), (0, 0)', '+, +, -')
    """
    before, *classes = _CLASS.split(text)
    if classes and not before.strip():
        pairs = [
            (point, "+" if name.lower() in ("pos", "+") else "-")
            for name, points in zip(classes[::2], classes[1::2], strict=True)
            for point in re.findall(_POINT, points) or points.strip(",; \n").split(",")
        ]
        unread = [
            re.sub(_POINT, "", points) for points in classes[1::2] if re.search(_POINT, points)
        ]
    else:
        apart = _SIGN_INSIDE.sub(r"(\1): \2", text)
        pairs, unread = _LABELLED.findall(apart), [_LABELLED.sub("", apart)]
    if not pairs or re.search(r"\w", re.sub(r"\band\b", "", " ".join(unread))):
        return text, ""
    return ", ".join(point for point, _ in pairs), ", ".join(label for _, label in pairs)


def read_labels(y: Any, n: int) -> list[int]:
    """n labels as ±1. Of any other two labels, the one that sorts last is +1."""
    if not isinstance(y, str):
        labels = np.ravel(y).tolist()
    elif len(named := assignments(y)) > 1:
        labels = _in_order(named)
    else:
        labels = re.findall(r"[-+−](?=[-+−])|[^\s,;()\[\]{}]+", y.split("=")[-1])
    if len(labels) != n:
        advice = "" if labels else " Give the labels apart from the points, as in + + -."
        raise ValueError(f"There are {n} points but {len(labels)} labels.{advice}")
    keys = [_sort_key(label) for label in labels]
    if len(classes := set(keys)) != 2:
        raise ValueError(f"An SVM needs two classes, but the labels hold {len(classes)}.")
    return [1 if key == max(classes) else -1 for key in keys]


def _sort_key(label: Any) -> tuple[str, float]:
    text = str(label).strip().replace("−", "-")
    if label is None or text in ("", "nan", "<NA>"):
        raise ValueError("A label is missing.")
    try:
        return "", float({"+": "1", "-": "-1"}.get(text, text))
    except ValueError:
        return text, 0.0
