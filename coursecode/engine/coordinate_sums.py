"""Sums Σₗ t(xₗ, zₗ) over coordinates, which no matrix product gives, as compiled loops.

Importing this module loads numba, so it is imported only when it is needed.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from coursecode.engine.compiler import compiled
from coursecode.engine.threads import share_the_cores, slices, spread
from coursecode.kernels import pairwise
from coursecode.kernels.items import Array, Items

__all__ = ["compiled_sums"]

_TERMS = (
    pairwise.absolute_difference,
    pairwise.squared_difference,
    pairwise.smaller,
    pairwise.harmonic_mean,
    pairwise.chi_squared_term,
)
_TILE = 256  # rows of Z that stay in the processor's cache while X passes
#: A column is quicker dense if this share of the pairs of rows both have an entry in it.
_FULL_SHARE = 1 / 8
#: Past this many, passing over every column costs more than sorting out those that are used.
_COLUMNS_FOR_EACH_ENTRY = 8
#: A sum that is this many times smaller than its parts has lost digits, and is added up again.
_MOST_CANCELLATION = 16
#: A sparse matrix by rows or by columns: its values, their indices, and where each line starts.
Compressed = tuple[Array, Array, Array]

_compiled = compiled("reassoc", "nnan", "nsz")
_in_order = compiled()  # so that k(x, z) and k(z, x) round alike, and an overflow is noticed
_absolute, _squared, _smaller, _harmonic, _chi_squared = map(_compiled, _TERMS)


@_compiled
def _term(kind: int, a: float, b: float) -> float:
    """A term by its place in _TERMS. numba cannot cache a loop that is passed a function."""
    if kind == 0:
        return _absolute(a, b)
    if kind == 1:
        return _squared(a, b)
    if kind == 2:
        return _smaller(a, b)
    return _harmonic(a, b) if kind == 3 else _chi_squared(a, b)


@_compiled
def _dense_sums(kind: int, X: Array, Z: Array, out: Array) -> None:
    """A tile of Z is transposed, so that the innermost loop is long even if rows are short."""
    for first in range(0, len(Z), _TILE):
        columns = np.ascontiguousarray(Z[first : first + _TILE].T)
        for i in range(len(X)):
            sums = out[i, first : first + _TILE]
            sums[:] = 0.0
            for column in range(X.shape[1]):
                x, z = X[i, column], columns[column]
                for j in range(len(sums)):
                    sums[j] += _term(kind, x, z[j])


@_in_order
def _walk(kind: int, X: Compressed, i: int, Z: Compressed, j: int) -> float:
    """One sum, by walking along two sorted rows to each column where either is not zero."""
    (x, x_columns, x_starts), (z, z_columns, z_starts) = X, Z
    p, q, total = x_starts[i], z_starts[j], 0.0
    p_end, q_end = x_starts[i + 1], z_starts[j + 1]
    while p < p_end and q < q_end:
        in_x, in_z = x_columns[p] <= z_columns[q], z_columns[q] <= x_columns[p]
        total += _term(kind, x[p] * in_x, z[q] * in_z)
        p, q = p + in_x, q + in_z
    for rest in x[p:p_end]:
        total += _term(kind, rest, 0.0)
    for rest in z[q:q_end]:
        total += _term(kind, 0.0, rest)
    return total


@_in_order
def _against_zero(kind: int, X: Compressed) -> Array:
    """Σₗ t(xₗ, 0) for each row."""
    x, _, starts = X
    sums = np.zeros(len(starts) - 1)
    for i in range(len(sums)):
        for value in x[starts[i] : starts[i + 1]]:
            sums[i] += _term(kind, value, 0.0)
    return sums


@_in_order
def _add_sparse_sums(
    kind: int, X: Compressed, Z: Compressed, by_column: Compressed, z_alone: Array, out: Array
) -> None:
    """Sum as if two rows shared no column, and then correct for the few that they do share."""
    (x, x_columns, x_starts), (z, z_rows, z_starts) = X, by_column
    x_alone, corrections = _against_zero(kind, X), np.empty(out.shape[1])
    for i in range(len(out)):
        corrections[:] = 0.0
        for p in range(x_starts[i], x_starts[i + 1]):
            a, column = x[p], x_columns[p]
            for q in range(z_starts[column], z_starts[column + 1]):
                counted = _term(kind, a, 0.0) + _term(kind, z[q], 0.0)
                corrections[z_rows[q]] += _term(kind, a, z[q]) - counted
        for j in range(len(corrections)):
            apart = x_alone[i] + z_alone[j]
            total = apart + corrections[j]
            if apart > 0 and not _MOST_CANCELLATION * total > apart:
                total = _walk(kind, X, i, Z, j)
            out[i, j] += total


def _compressed(X: Items) -> Compressed:
    return X.data, X.indices.astype(np.int64), X.indptr.astype(np.int64)


def _without_empty_columns(X: Items, Z: Items) -> list[Items]:
    used, columns = np.unique(np.concatenate([X.indices, Z.indices]), return_inverse=True)
    return [
        sparse.csr_array((A.data, indices, A.indptr), (A.shape[0], max(len(used), 1)))
        for A, indices in zip((X, Z), np.split(columns, [X.nnz]), strict=True)
    ]


def _sparse_sums(kind: int, X: Items, Z: Items) -> Array:
    """Columns that most rows use are summed as dense ones, and the others by their entries."""
    if X.shape[1] > _COLUMNS_FOR_EACH_ENTRY * (X.nnz + Z.nnz):
        X, Z = _without_empty_columns(X, Z)
    out = np.zeros((X.shape[0], Z.shape[0]))
    x_counts, z_counts = (np.bincount(A.indices, minlength=A.shape[1]) for A in (X, Z))
    is_full = x_counts * z_counts > _FULL_SHARE * out.size
    if has_full := is_full.any():
        x_full, z_full = X[:, is_full].toarray(), Z[:, is_full].toarray()
        X, Z = X[:, ~is_full], Z[:, ~is_full]
    (values, columns, starts), by_row = (_compressed(A.sorted_indices()) for A in (X, Z))
    by_column, z_alone = _compressed(Z.tocsc()), _against_zero(kind, by_row)

    def fill(part: slice) -> None:
        if has_full:
            _dense_sums(kind, x_full[part], z_full, out[part])
        rows = (values, columns, starts[part.start : part.stop + 1])
        _add_sparse_sums(kind, rows, by_row, by_column, z_alone, out[part])

    with share_the_cores():
        spread(fill, slices(len(out), _TILE))
    return out


def compiled_sums(X: Items, Z: Items, term: Callable[[Any, Any], Any]) -> Array:
    """The matrix of Σₗ term(xᵢₗ, zⱼₗ)."""
    if X.shape[1] != Z.shape[1]:  # compiled code would read past the end
        raise ValueError(f"Rows of {X.shape[1]} and of {Z.shape[1]} features cannot be compared.")
    kind = _TERMS.index(term)
    if sparse.issparse(X) or sparse.issparse(Z):
        return _sparse_sums(kind, sparse.csr_array(X), sparse.csr_array(Z))
    out = np.empty((X.shape[0], Z.shape[0]))
    _dense_sums(kind, X, Z, out)
    return out
