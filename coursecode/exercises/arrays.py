"""Read an answer as a number, vector, matrix or list of points, whatever form it comes in."""

import re
from collections import deque
from collections.abc import Iterator, Set, ValuesView
from itertools import islice
from typing import Any

import numpy as np

from coursecode.exercises.failing import DEEPEST, Blank, Wrong, blame, has_blank, quoted, require
from coursecode.exercises.on_paper import read_answer
from coursecode.exercises.rounding import Array
from coursecode.formulas import FormulaError
from coursecode.formulas.assignments import with_commas
from coursecode.formulas.tree import COLLECTIONS, Node

__all__ = ["as_matrix", "as_number", "as_points", "as_vector", "nested"]

_LARGEST = 1e50  # A checker can take the sixth power of this without overflow.
_MOST_ENTRIES = 100_000  # Of a range or generator, which may have no end.
_SEQUENCES = (list, tuple, range, deque, Iterator, ValuesView)
_IMAGINARY_NOISE = 1e-6  # The square root of round-off, as in the root of a singular matrix.
# The bare gap in "(1, 2) (3, 4)".
_POINT_BEFORE_ANOTHER = re.compile(r"(\([^(),]*,[^()]*\))(?=\s*\()")


def nested(value: Any, name: str, depth: int = 0) -> Any:
    """The answer as lists within lists, whatever held it. Anything else is a single entry."""
    require(depth < DEEPEST, f"{name} has too many lists within lists.")
    if isinstance(value, type):
        return value
    try:
        # For a sparse matrix, a Series or DataFrame, and an array or SymPy matrix.
        for conversion in ("toarray", "to_numpy", "tolist"):
            value = getattr(value, conversion)() if hasattr(value, conversion) else value
        if not (isinstance(value, _SEQUENCES) or _is_tuple(value)):
            return value
        entries = list(islice(value, _MOST_ENTRIES + 1))
    except Exception as error:  # A generator runs the student's code only now.
        raise Wrong(blame(name, error)) from None
    require(len(entries) <= _MOST_ENTRIES, f"{name} has over {_MOST_ENTRIES:,} entries.")
    return [nested(entry, name, depth + 1) for entry in entries]


def _is_tuple(value: object) -> bool:
    return type(value).__name__ == "Tuple"  # SymPy's, known without importing SymPy.


def _is_set(value: object) -> bool:
    return isinstance(value, Set) or type(value).__name__ == "FiniteSet"


def _typed(text: str, name: str) -> Any:
    require(not {"±", "∓"} & set(text), f"In {name}, write out each value in place of ±.")
    try:
        answer = read_answer(text)
        value = answer.value()
    except FormulaError as error:
        rest = error.text[error.position :].strip()
        where = f", at {quoted(rest)}" if rest and rest != text.strip() else ""
        message = f"{name} could not be read from {quoted(text)}{where}. {error.message}"
        raise Wrong(message) from None
    is_relation = isinstance(value, bool) or _lists_a_relation(answer.tree)
    require(not is_relation, f"{name} should be a value alone, with no =, ≈ or < sign.")
    return value


def _lists_a_relation(tree: Node) -> bool:
    """In a list, a relation such as 1/3 = 0.333 would otherwise count as 0 or 1."""
    entries = tree.parts if tree.kind in COLLECTIONS else ()
    return any(entry.kind == "relation" or _lists_a_relation(entry) for entry in entries)


def _real(entry: Any) -> float:
    number = complex(entry)
    if not abs(number.imag) <= _IMAGINARY_NOISE and not np.isnan(number.real):
        raise ValueError("not real")
    return number.real


def _as_array(value: Any, name: str, kind: str, finite: bool) -> Array:
    if has_blank(value):
        raise Blank
    require(not _is_set(value), f"{name} should be {kind}, but is a set, which has no order.")

    def reals(entry: Any) -> Any:
        if isinstance(entry, str):
            entry = nested(_typed(entry, name), name)
        return list(map(reals, entry)) if isinstance(entry, list) else _real(entry)

    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        array = np.array(value, dtype=float)
    else:
        entries = nested(value, name)
        try:
            array = np.array(reals(entries), dtype=float)
        except Wrong:
            raise
        except Exception:  # An object may refuse to be a number with any error that it likes.
            raise Wrong(f"{name} should be {kind}, but is {quoted(value)}.") from None
    require(not np.isnan(array).any(), f"{name} holds NaN: look for 0/0, ∞ − ∞ or √(negative).")
    require(not finite or np.isfinite(array).all(), f"{name} should be finite.")
    sizes = np.abs(array[np.isfinite(array)])
    require(np.all(sizes <= _LARGEST), f"{name} is far too large: it goes beyond {_LARGEST:g}.")
    return array


def as_number(value: object, name: str, *, finite: bool = True) -> float:
    """Read a real number. With ``finite=False``, ±∞ (SymPy's too) is allowed."""
    array = _as_array(value, name, "a real number", finite)
    comma = " Write decimals with a point." if isinstance(value, str) and "," in value else ""
    require(array.size == 1, f"{name} should be one number, but has {array.size} entries.{comma}")
    return array.item()


def as_vector(value: object, name: str, length: int | None = None, *, finite: bool = True) -> Array:
    """Read a list, row or column of real numbers as a new one-dimensional array.

    If the length is given, a lone 0 stands for the zero vector, and typed entries may have only
    spaces between them. Without a length, "1 1/2" could be one number or two.
    """
    if isinstance(value, str) and length is not None and length > 1:
        value = with_commas(value.replace(";", ","))
    array = _as_array(value, name, "a list of real numbers", finite)
    if length is not None and array.ndim == 0 and array == 0:
        return np.zeros(length)
    flat = sum(size > 1 for size in array.shape) <= 1
    require(flat, f"{name} should be a vector, but has shape {array.shape}.")
    entries = "1 entry" if length == 1 else f"{length} entries"
    require(length in (None, array.size), f"{name} should have {entries}, but has {array.size}.")
    return array.ravel()


def as_matrix(
    value: object,
    name: str,
    shape: tuple[int | None, int | None] = (None, None),
    *,
    finite: bool = True,
) -> Array:
    """Read a table of real numbers as a new array. ``None`` in the shape allows any size.

    If the number of columns is given, typed entries may have only spaces between them.
    """
    if isinstance(value, str) and shape[1] is not None:
        value = with_commas(value)
    array = _as_array(value, name, "a matrix of real numbers, with rows of one length", finite)
    require(array.ndim == 2, f"{name} should be a matrix, but has shape {array.shape}.")
    for wanted, size, what in zip(shape, array.shape, ("rows", "columns"), strict=True):
        require(wanted in (None, size), f"{name} should have {wanted} {what}, but has {size}.")
    return array


def as_points(value: Any, name: str, dimension: int) -> Array:
    """Read a list or set of points, or a single point, as a matrix with a row for each.

    A Python set has no order, so its points are put in increasing order.

    >>> as_points({(3, 4), (1, 2)}, "points", 2).tolist(), as_points("0, 1", "x", 1).tolist()
    ([[1.0, 2.0], [3.0, 4.0]], [[0.0], [1.0]])
    """
    if isinstance(value, str):
        value = _POINT_BEFORE_ANOTHER.sub(r"\1,", value)
    kind = "a list of numbers" if dimension == 1 else f"a list of rows of {dimension} numbers"
    array = _as_array(list(value) if _is_set(value) else value, name, kind, finite=True)
    is_flat = sum(size > 1 for size in array.shape) <= 1
    fits = is_flat if dimension == 1 else array.size == 0 or array.shape[-1:] == (dimension,)
    require(fits, f"{name} should be {kind}, but is {quoted(value)}.")
    rows = array.reshape(-1, dimension)
    return rows[np.lexsort(rows.T[::-1])] if _is_set(value) else rows
