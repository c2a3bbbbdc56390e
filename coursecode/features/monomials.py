"""Weighted monomials, built one degree at a time.

For exponents m = (m₁, …, m_d), the multinomial theorem says that the features xᵐ/√(m₁! ⋯ m_d!)
of total degree q have the inner product (x·z)^q / q!. Within a degree, the pure powers come first.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from coursecode.features.sparse_monomials import entries_by_row, sparse_monomials
from coursecode.kernels import Polynomial
from coursecode.kernels.items import Array, Items, as_rows, is_sparse

__all__ = ["MAX_DEGREE", "MAX_ENTRIES", "polynomial_dimension", "polynomial_features"]

#: The most numbers that a feature map will hold in one array: 2 GB of them.
MAX_ENTRIES = 250_000_000
#: The most features that a map will give for each item.
MAX_FEATURES = 2_000_000
#: The highest degree that a map will write out.
MAX_DEGREE = 500


def check_size(rows: int, features: int, degree: int = 0, entries: int | None = None) -> None:
    """Refuse a feature matrix that is too large to be worth writing out.

    ``entries`` is how many numbers it stores, if it is sparse.
    """
    entries = rows * features if entries is None else entries
    if features > MAX_FEATURES or entries > MAX_ENTRIES or degree > MAX_DEGREE:
        count = f"{features:,}" if features < 10**15 else f"about 10^{math.log10(features):.0f}"
        raise ValueError(
            f"This map would write out {rows:,} row{'s' * (rows != 1)} of {count} features. "
            f"The limits are {MAX_FEATURES:,} features, {MAX_ENTRIES:,} numbers in all, "
            f"and degree {MAX_DEGREE}. Use the kernel itself, which never builds them."
        )


def polynomial_dimension(n_features: int, degree: int, c: float) -> int:
    """The number of features of (x·z + c)ᵖ on d inputs: C(d + p, p), or C(d + p − 1, p) if c = 0.

    >>> from coursecode.features import polynomial_dimension
    >>> polynomial_dimension(2, degree=2, c=1.0), polynomial_dimension(784, degree=4, c=1.0)
    (6, 15943435565)
    """
    kernel = Polynomial(degree, c)
    return math.comb(n_features + kernel.degree - (kernel.c == 0), kernel.degree)


def _steps(d: int, degree: int) -> Iterator[tuple[int, slice, slice]]:
    """(j, source, target): xⱼ times some monomials of degree − 1 gives some mixed ones of degree.

    Mixed monomials are grouped by their first variable j. A group is xⱼ times the mixed monomials
    with no earlier variable, and then xⱼ times the pure powers of later ones.
    """
    end, target = math.comb(d + degree - 2, degree - 1), d
    for j in range(d - 1 if degree > 1 else 0):
        mixed = math.comb(d - j + degree - 2, degree - 1) - (d - j)
        for source in (slice(end - mixed, end), slice(j + 1, d)):
            if size := source.stop - source.start:
                yield j, source, slice(target, target + size)
                target += size


def _fill(blocks: Sequence[Array], X: Array, gains: Sequence[float]) -> None:
    """Given blocks[0], fill each blocks[q] with blocks[0] gains[0] ⋯ gains[q − 1] xᵐ/√m!.

    A block has one row for each monomial of degree q, and one column for each item.
    """
    columns = np.ascontiguousarray(X.T)
    d = columns.shape[0]
    # Each monomial's first variable, and the exponent of that variable.
    first, exponent = np.zeros(1, dtype=int), np.zeros(1)
    for q, gain in enumerate(gains, start=1):
        x, old, new = columns * gain, blocks[q - 1], blocks[q]
        new_first, new_exponent = np.arange(len(new)), np.ones(len(new))
        np.multiply(old[:d], x / math.sqrt(q), out=new[:d])
        new_exponent[:d] = q
        for j, source, target in _steps(d, q):
            np.multiply(old[source], x[j], out=new[target])
            new_first[target] = j
            if repeats := np.count_nonzero(first[source] == j):
                raised = slice(target.start, target.start + repeats)
                new_exponent[raised] += exponent[source][:repeats]
                new[raised] /= np.sqrt(new_exponent[raised])[:, None]
        first, exponent = new_first, new_exponent


def _dense_monomials(
    X: Array, first: Array, gains: Sequence[float], weights: Mapping[int, float]
) -> Array:
    (n, d), p = X.shape, len(gains)
    sizes = [math.comb(d + q - 1, q) for q in range(p + 1)]
    transposed = np.empty((sum(sizes[q] for q in weights), n))
    parts = np.split(transposed, np.cumsum([sizes[q] for q in weights])[:-1])
    kept = dict(zip(weights, parts, strict=True))
    # A degree that is left out is only a stepping stone, and is needed just for the next.
    spare = np.empty((2, max((sizes[q] for q in range(p) if q not in kept), default=0), n))
    blocks = [kept[q] if q in kept else spare[q % 2, : sizes[q]] for q in range(p + 1)]
    blocks[0][:] = first
    _fill(blocks, X, gains)
    for q, weight in weights.items():
        if weight != 1:
            blocks[q] *= weight
    return transposed.T


def monomials(
    X: Items, first: Array, gains: Sequence[float], weights: Mapping[int, float]
) -> Items:
    """Φ, with a block of weights[q] first gains[0] ⋯ gains[q − 1] xᵐ/√m! for each degree q.

    ``first`` has a number for each row. The blocks are in the order of ``weights``, and Φ is
    sparse if X is.
    """
    n, d = X.shape
    features = sum(math.comb(d + q - 1, q) for q in weights)
    if not is_sparse(X):
        check_size(n, features)
        return _dense_monomials(X, first, gains, weights)
    counts = entries_by_row(X, list(weights))
    check_size(n, features, entries=int(counts.sum()))
    return sparse_monomials(X, first, gains, weights, counts)


def polynomial_features(X: Any, degree: int, c: float) -> Items:
    """The matrix Φ with Φ Φᵀ = (X Xᵀ + c)^degree, highest degree first. It is sparse if X is.

    >>> from coursecode.features import polynomial_features
    >>> polynomial_features([[2, 3]], degree=2, c=2.0).round(3)
    array([[4.   , 9.   , 8.485, 4.   , 6.   , 2.   ]])
    """
    kernel, X = Polynomial(degree, c), as_rows(X)
    (n, d), p = X.shape, kernel.degree
    check_size(n, polynomial_dimension(d, p, c), p, entries=0)
    with kernel.refusing_overflow():
        # With these gains, block q has the inner product (x·z)^q.
        gains = [math.sqrt(q) for q in range(1, p + 1)]
        # The binomial theorem gives its weight.
        degrees = range(p, -1, -1) if kernel.c else [p]
        weights = {q: math.sqrt(math.comb(p, q)) * np.sqrt(kernel.c) ** (p - q) for q in degrees}
        return monomials(X, np.ones(n), gains, weights)


def exponents(d: int, degree: int) -> list[list[Counter[int]]]:
    """For each degree from 0, the monomials in order, each as {variable: exponent}."""
    blocks: list[list[Counter[int]]] = [[Counter()]]
    for q in range(1, degree + 1):
        block = [Counter({j: q}) for j in range(d)]
        for j, source, _ in _steps(d, q):
            block += [Counter([j]) + monomial for monomial in blocks[-1][source]]
        blocks.append(block)
    return blocks
