"""From a matrix that is not positive semidefinite to a few rows and whole coefficients."""

import itertools
import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from coursecode.kernels.items import Array

__all__ = ["looks_indefinite", "pruned_subsets", "small_subsets", "whole_coefficients"]

_NEGATIVE = -1e-9
_MOST_SUBSETS = 32_000
_LARGEST_COEFFICIENTS = np.array([*range(1, 21), 30, 50, 100, 200, 500, 1e3, 1e4, 1e5, 1e6])


def _balanced(K: Array) -> tuple[Array, Array]:
    """D K D and the diagonal of D, with rows of like size. The signs of eigenvalues are kept.

    A third axis may run over many matrices.
    """
    scales = np.ones(K.shape[1:])
    for _ in range(8):
        largest = np.abs(K).max(axis=1)
        factors = 1 / np.sqrt(np.where(largest > 1e-280, largest, 1))
        K, scales = K * factors[:, None] * factors[None, :], scales * factors
    return K, scales


def _lowest(K: Array, subsets: Array) -> Array:
    """The lowest eigenvalue of each balanced submatrix."""
    rows = np.ascontiguousarray(subsets.T)  # NumPy is quickest with the longest axis last
    balanced, _ = _balanced(K[rows[:, None], rows[None, :]])
    return np.linalg.eigvalsh(np.moveaxis(balanced, -1, 0))[:, 0]


def _lowest_vector(K: Array) -> tuple[Array, Array]:
    balanced, scales = _balanced(K)
    return np.linalg.eigh(balanced)[1][:, 0], scales


def looks_indefinite(K: Array) -> bool:
    """Whether the symmetric matrix K has a negative eigenvalue worth following up."""
    return bool(_lowest(K, np.arange(len(K))[None])[0] < _NEGATIVE)


@cache
def _combinations(n: int, size: int) -> Array:
    return np.array(sorted(itertools.combinations(range(n), size), key=lambda rows: rows[::-1]))


def small_subsets(K: Array, size: int) -> Iterator[Array]:
    """Indefinite submatrices of one size: the earliest few, and the most negative."""
    n = len(K)
    while math.comb(n, size) > (_MOST_SUBSETS if size <= 2 or len(K) <= 40 else 2000):
        n -= 1
    if n >= size:
        subsets = _combinations(n, size)
        lowest = _lowest(K, subsets)
        if lowest.min() < _NEGATIVE:
            yield from subsets[lowest < _NEGATIVE][:4]
            yield subsets[lowest.round(9).argmin()]


def pruned_subsets(K: Array) -> Iterator[Array]:
    """Ever smaller indefinite submatrices, dropping the rows that matter least."""
    rows = np.arange(len(K))
    while looks_indefinite(part := K[np.ix_(rows, rows)]):
        yield rows
        if len(rows) == 1:
            return
        if len(rows) > 24:
            weight = np.abs(_lowest_vector(part)[0]).round(9)
            rows = np.delete(rows, np.argsort(weight, kind="stable")[: len(rows) // 12])
        else:
            options = rows[_combinations(len(rows), len(rows) - 1)]
            rows = options[_lowest(K, options).round(9).argmin()]


def whole_coefficients(K: Array, allowance: Array) -> Array | None:
    """Small whole numbers c with cᵀKc < 0, even if each entry is off by its allowance."""
    vector, scales = _lowest_vector(K)
    vector = vector * (scales / scales.max())
    C = np.rint(np.outer(_LARGEST_COEFFICIENTS, vector / np.abs(vector).max()).round(6))
    worst = (C @ K * C).sum(axis=1) + (np.abs(C) @ allowance * np.abs(C)).sum(axis=1)
    for c in C[worst < 0][:1].astype(int):
        return c // np.gcd.reduce(c) * np.sign(c[c != 0][0])
    return None
