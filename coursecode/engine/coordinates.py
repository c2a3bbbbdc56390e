"""Coordinates for the training points in feature space, where there are few enough of them."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from coursecode.engine.acceptance import Candidate
from coursecode.engine.gram import Gram
from coursecode.engine.lifting import explicit_dimension, is_linear, lift
from coursecode.engine.threads import slices
from coursecode.kernels.items import Array, dense

__all__ = ["Coordinates", "explicit_coordinates", "factored_coordinates"]

#: The share of k(x, x) that is rounding after one step of Cholesky's method.
_ROUNDING = 4e-15


class Coordinates(NamedTuple):
    """Rows Aᵢ = (φ(xᵢ), 1), so that f(xᵢ) = Aᵢ·(w, b). The features are centred if they may be."""

    A: Array
    #: Whether these are the kernel's own features, so that w can be used on new points.
    explicit: bool
    #: If features outnumber rows, A holds their coordinates in this orthonormal basis.
    basis: Array | None = None

    def candidate(self, gram: Gram, v: Array, w: Array) -> Candidate:
        """An answer found in these coordinates, with its scores recomputed from the data."""
        w = w if self.basis is None else self.basis @ w
        own_w = w if self.explicit else gram.linear_weights(v)
        return Candidate(v, gram.scores(v, own_w), own_w)


def explicit_coordinates(gram: Gram) -> Coordinates:
    """The features of a linear or polynomial kernel."""
    A = np.empty((len(gram), int(explicit_dimension(gram.kernel, gram.X)) + 1))
    for part in slices(len(A), 2**22 // A.shape[1]):
        A[part, :-1] = dense(lift(gram.kernel, gram.centred(gram.X[part])))
    A = _completed(A, gram)
    if A.shape[1] <= len(A) + 1:
        return Coordinates(A, explicit=True)
    # w lies in the span of the rows. Taking the largest features first spares the small ones.
    order = np.argsort(-np.abs(A[:, :-1]).max(axis=0))
    basis, triangle = np.linalg.qr(A[:, order].T)
    return Coordinates(np.column_stack([triangle.T, A[:, -1]]), True, basis[order.argsort()])


def factored_coordinates(gram: Gram, max_rank: int) -> Coordinates | None:
    """Φ with ΦΦᵀ = K to rounding, by pivoted Cholesky; None if its rank is over ``max_rank``.

    Each step adds the direction of the point that the columns so far explain least.
    """
    kernel, n = gram.kernel, len(gram)
    if is_linear(kernel) and n > max_rank and not sparse.issparse(gram.X):
        return None  # dense rows seldom have a lower rank, and finding out would copy them
    if n > 4 * max_rank:  # some of the rows often show, far sooner, that the rank is too high
        some = Gram(kernel, gram.X[:: n // (2 * max_rank)], gram.movable)
        if factored_coordinates(some, max_rank) is None:
            return None
    X, max_rank = gram.centred(gram.X), min(max_rank, n)
    unexplained, size, first = gram.diagonal.copy(), gram.diagonal, np.zeros(n)
    if gram.movable and not kernel.proved:
        # Put the origin at the first point. A conditionally definite kernel has a factor only then.
        first = kernel.evaluate(X[:1], X)[0]
        size, first = size + np.abs(first).max(), first - first[0] / 2
        unexplained = kernel.evaluate_diagonal(X) - 2 * first
    factor = np.empty((max_rank + 1, n))
    for rank in range(max_rank + 1):
        unexplained[unexplained <= _ROUNDING * np.sqrt(rank) * size] = 0
        i = int(unexplained.argmax())
        if unexplained[i] == 0:
            return Coordinates(_completed(factor[: rank + 1].T, gram), explicit=False)
        column = kernel.evaluate(X[i : i + 1], X)[0] - first - first[i]
        factor[rank] = (column - factor[:rank, i] @ factor[:rank]) / np.sqrt(unexplained[i])
        unexplained -= factor[rank] ** 2
        unexplained[i] = 0
    return None


def _completed(A: Array, gram: Gram) -> Array:
    """Centre the features in place, and fill the last column with ones."""
    A[:, -1] = 1
    if gram.movable:
        A -= np.append(A.mean(axis=0)[:-1], 0)
    return A
