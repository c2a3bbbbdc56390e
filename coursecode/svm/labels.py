"""Any labels, any weights and any number of classes, as problems with labels ±1."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.utils import column_or_1d

from coursecode.kernels.items import Array
from coursecode.svm.inputs import read_weights

__all__ = ["MAX_CLASSES", "Labels", "as_labels", "tally"]

#: Every pair of classes is one SVM, so this many classes are 19,900 fits.
MAX_CLASSES = 200


@dataclass(frozen=True)
class Labels:
    """The sorted classes, each row's place among them (−1 if its weight is 0), and its weight."""

    classes: Array
    codes: Array
    weights: Array

    @classmethod
    def read(cls, y: Any, n: int, sample_weight: Any, class_weight: Any) -> "Labels":
        """Check the labels and weights of n rows."""
        y = as_labels(y, n)
        weights = read_weights(sample_weight, n)
        classes, codes = _encode(y, weights)
        _warn_of_stray_spaces(classes)
        if class_weight is not None:
            factors = _class_weights(class_weight, classes, codes, weights)
            weights = read_weights(weights * factors[codes], n)
            classes, codes = _encode(y, weights)
        return cls(classes, codes, weights)

    @property
    def first_rows(self) -> Array:
        """Each class's first row: an order that does not depend on what the classes are called."""
        return np.array([rows[0] for rows in self.rows_of])

    def pair(self, a: int, b: int) -> tuple[Array, Array]:
        """The rows of two classes, and their labels, with +1 for b."""
        rows = np.concatenate([self.rows_of[a], self.rows_of[b]])
        rows.sort(kind="stable")
        return rows, 2.0 * (self.codes[rows] == b) - 1

    @cached_property
    def rows_of(self) -> list[Array]:
        """Each class's rows."""
        return [np.flatnonzero(self.codes == c) for c in range(len(self.classes))]


def as_labels(y: Any, n: int) -> Array:
    """n labels as an array, each of the type that it came as."""
    if y is None:
        raise ValueError("SVM requires y to be passed, but the target y is None.")
    text = isinstance(y, list | tuple) and any(isinstance(label, str) for label in y)
    y = np.asarray(y, dtype=object if text else None)  # or a missing label would become "nan"
    if y.ndim != 1:
        y = column_or_1d(y, warn=True)
    if len(y) != n:
        raise ValueError(f"X and y have inconsistent lengths: {n} rows but {len(y)} labels.")
    return y


def _warn_of_stray_spaces(classes: Array) -> None:
    """A spreadsheet hides a space at the end of a cell, which would split a class in two."""
    seen: dict[str, str] = {}
    for name in classes.tolist():
        if isinstance(name, str) and (twin := seen.setdefault(name.strip(), name)) != name:
            warnings.warn(
                f"The labels {twin!r} and {name!r} differ only in their spaces, but count as two "
                "classes. If they are one, use y = [label.strip() for label in y].",
                stacklevel=6,
            )


def _class_weights(class_weight: Any, classes: Array, codes: Array, weights: Array) -> Array:
    if class_weight == "balanced":
        totals = np.bincount(codes[codes >= 0], weights[codes >= 0])
        return totals.mean() / totals
    if not isinstance(class_weight, Mapping):
        raise ValueError(f'class_weight must be a dict or "balanced", not {class_weight!r}.')
    # A fold of a cross-validation may lack a class. But a spare key beside a missing one is a slip.
    names = set(classes.tolist())
    if (spare := class_weight.keys() - names) and (missing := names - class_weight.keys()):
        raise ValueError(f"class_weight has {spare}, which y has not, and lacks {missing}.")
    return np.array([class_weight.get(name, 1) for name in classes.tolist()], dtype=float)


def _encode(y: Array, weights: Array) -> tuple[Array, Array]:
    if y.dtype.kind in "fc" and not np.isfinite(y).all():
        raise ValueError("Input y contains NaN or infinity. Drop those rows.")
    codes = np.full(len(y), -1)
    try:
        classes, codes[weights > 0] = np.unique(y[weights > 0], return_inverse=True)
        missing = (classes != classes).any()
    except TypeError:
        missing = True
    if missing:
        raise ValueError("Unknown label type: y has missing labels (None or NaN), or mixed types.")
    if len(classes) < 2:
        raise ValueError(f"An SVM needs two classes, but y has only one class: {classes[0]}.")
    if y.dtype.kind == "f" and (classes % 1).any() and len(classes) > max(2, len(y) / 4):
        raise ValueError("Unknown label type: continuous. y should hold classes, not measurements.")
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"y has {len(classes)} classes, and the limit is {MAX_CLASSES}. Is it the right column?"
        )
    return classes, codes


def tally(pairwise: Array, first_rows: Array) -> Array:
    """One score for each class: its votes, plus less than a third of a vote for its confidence.

    So a tie in votes goes to the class that won by more, and a dead heat to the one seen first.
    """
    first, second = np.triu_indices(len(first_rows), 1)
    sides = np.zeros((len(first), len(first_rows)))
    sides[np.arange(len(first)), first], sides[np.arange(len(first)), second] = -1, 1
    votes = (len(first_rows) - 1 + np.sign(pairwise) @ sides) / 2
    confidence = pairwise @ sides
    rank = first_rows.argsort().argsort()
    return votes + confidence / (3 * (np.abs(confidence) + 1)) - 1e-12 * rank
