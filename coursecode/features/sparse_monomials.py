"""The weighted monomials of sparse rows, with only those that are not zero written out.

They are the monomials of :mod:`coursecode.features.monomials`, in the same columns.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from coursecode.kernels.items import Array, Items

__all__ = ["entries_by_row", "sparse_monomials"]

_BATCH = 2**18  # entries of Φ that are built at a time, so that the working arrays stay small


class _Entries(NamedTuple):
    """Some entries of Φ, row by row, with columns counted from the start of their degree."""

    values: Array
    columns: Array
    counts: Array  # for each row


def entries_by_row(X: Items, degrees: Sequence[int]) -> Array:
    """How many monomials of these degrees each row has, in the variables that it stores."""
    stored, places = np.unique(np.diff(X.indptr), return_inverse=True)
    return np.array([sum(_count(k, q) for q in degrees) for k in stored.tolist()])[places]


def _count(d: int, degree: int) -> int:
    return math.comb(d + degree - 1, degree) if degree else 1


def _runs(starts: Array, lengths: Array) -> Array:
    """The ranges with these starts and lengths, end to end."""
    indices = np.repeat(starts + lengths - lengths.cumsum(), lengths)
    indices += np.arange(len(indices))
    return indices


def _shifts(d: int, degree: int) -> Iterator[Array]:
    """For each degree from 2, how far xⱼ moves the column of a mixed monomial, and of a power."""
    variables = np.arange(d)
    later, mixed = d - 1 - variables, np.zeros(d, dtype=int)  # mixed: with no variable before j
    for _ in range(2, degree + 1):
        group = mixed + later
        end = d + group.cumsum()
        yield np.column_stack([end - later - (d + mixed[0]), end - d]).astype(np.int32)
        mixed = group[::-1].cumsum()[::-1]


def _blocks(
    X: Items, first: Array, gains: Sequence[float], shifts: list[Array]
) -> Iterator[list[_Entries]]:
    """For each degree from 0, the pure powers and then the mixed monomials.

    The stored entry xⱼ of a row multiplies two runs of that row's monomials of the degree below:
    the mixed ones with no variable before j, and the pure powers of later variables.
    """
    x, variables, starts = X
    n, stored = len(first), np.diff(starts)
    yield [_Entries(first, np.zeros(n, dtype=np.int32), np.ones(n, dtype=int))]
    entries, row_end = np.arange(len(x)), np.repeat(starts[1:], stored)
    powers = np.repeat(first, stored)
    values, columns, exponents = np.zeros(0), variables[:0], np.zeros(0, dtype=np.int16)
    groups = np.zeros(len(x) + 1, dtype=int)  # where each entry's mixed monomials start
    for q, gain in enumerate(gains, start=1):
        if q > 1:
            sources = np.column_stack([groups[:-1] + len(x), entries + 1]).ravel()
            lengths = np.column_stack([groups[row_end] - groups[:-1], row_end - entries - 1])
            sizes, repeats = lengths[:, 0] + lengths[:, 1], np.diff(groups)
            parents = _runs(sources, lengths.ravel())
            values = np.concatenate([powers, values]).take(parents)
            values *= np.repeat(x * gain, sizes)
            columns = np.concatenate([variables, columns]).take(parents)
            columns += np.repeat(shifts[q - 2].take(variables, axis=0).ravel(), lengths.ravel())
            groups[1:] = sizes.cumsum()
            # A group starts with the monomials that had xⱼ already, whose exponent of it rises.
            raised, higher = _runs(groups[:-1], repeats), exponents + 1
            values[raised] /= np.sqrt(higher, dtype=float)
            exponents = np.ones(len(values), dtype=np.int16)
            exponents[raised] = higher
        powers = powers * (x * gain / math.sqrt(q))
        mixed = _Entries(values, columns, np.diff(groups[starts]))
        yield [_Entries(powers, variables, stored), *[mixed] * (q > 1)]


def sparse_monomials(
    X: Items, first: Array, gains: Sequence[float], weights: Mapping[int, float], counts: Array
) -> Items:
    """The Φ of ``monomials.monomials``, whose rows have ``counts`` entries."""
    (n, d), shifts = X.shape, list(_shifts(X.shape[1], len(gains)))
    starts = np.concatenate([[0], counts.cumsum()])
    values, columns = np.empty(starts[-1]), np.empty(starts[-1], dtype=np.int32)
    widths = [_count(d, q) for q in weights]
    cuts = np.unique([*starts.searchsorted(np.arange(0, starts[-1], _BATCH)), n])
    for top, bottom in pairwise(cuts):
        stored = slice(X.indptr[top], X.indptr[bottom])
        rows = X.indptr[top : bottom + 1] - stored.start
        batch = (X.data[stored], X.indices[stored].astype(np.int32), rows)
        blocks = enumerate(_blocks(batch, first[top:bottom], gains, shifts))
        kept, filled, left = {q: b for q, b in blocks if q in weights}, starts[top:bottom].copy(), 0
        for (q, weight), width in zip(weights.items(), widths, strict=True):
            for part in kept[q]:
                places = _runs(filled, part.counts)
                values[places] = part.values if weight == 1 else part.values * weight
                columns[places] = part.columns + left if left else part.columns
                filled += part.counts
            left += width
    return sparse.csr_array((values, columns, starts.astype(np.int32)), (n, sum(widths)))
