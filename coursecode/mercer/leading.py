"""The few largest eigenvalues of a large symmetric matrix, without finding all the others.

This is the block Lanczos method: the span of B, AB, A²B, … soon holds the leading eigenvectors,
for a few random columns B.
"""

import numpy as np

from coursecode.kernels.items import Array

__all__ = ["leading_eigenpairs"]

_SMALL = 1000  # rows, up to which finding every eigenvalue takes a moment
_SPARE_COLUMNS = 10  # beyond those wanted, so that the last of them converge as fast as the first
_ROUND_OFF = 1e-14  # in Av − av, relative to the largest eigenvalue


def leading_eigenpairs(A: Array, count: int) -> tuple[Array, Array]:
    """The ``count`` eigenvalues of largest size, in that order, and their unit eigenvectors."""
    found = _by_lanczos(A, count) if len(A) > _SMALL else None
    return found or _among_all(A, count)


def _among_all(A: Array, count: int) -> tuple[Array, Array]:
    a, vectors = np.linalg.eigh(A)
    order = np.argsort(-np.abs(a), kind="stable")[:count]
    return a[order], vectors[:, order]


def _by_lanczos(A: Array, count: int) -> tuple[Array, Array] | None:
    """None unless they are right to round-off before the span has a fifth of all directions."""
    n, width = len(A), count + _SPARE_COLUMNS
    basis = images = np.zeros((n, 0))
    block = np.random.default_rng(0).normal(size=(n, width))
    for step in range(n // (5 * width)):
        for _ in range(3):  # what is left may be all round-off, and far from orthogonal
            block = np.linalg.qr(block - basis @ (basis.T @ block))[0]
        basis, block = np.hstack([basis, block]), A @ block
        images = np.hstack([images, block])
        a, weights = _among_all(basis.T @ images, count)
        residuals = np.abs(images @ weights - basis @ weights * a).max()
        if step and residuals <= _ROUND_OFF * abs(a[0]):
            return a, basis @ weights
    return None
