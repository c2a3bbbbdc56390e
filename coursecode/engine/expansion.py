"""Write a kernel as a function of one inner product, which is what processors compute fastest."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from coursecode.engine.centring import centre_of, shifted
from coursecode.engine.compiler import compiled
from coursecode.engine.pairwise import LARGEST_EXPANDED_NORM
from coursecode.engine.products import EXPONENTIAL, Points
from coursecode.kernels import Gaussian, Kernel, Linear, Polynomial
from coursecode.kernels.items import Array, Items, squared_norms

__all__ = ["WIDE", "Expansion", "expand", "is_wide"]

#: Sparse data with more columns than this are never made dense.
WIDE = 2048
#: Rows at least this long, and at most this full, are quicker to multiply as sparse ones.
_LONG_ROWS, _MOSTLY_ZERO = 24, 0.25


@compiled("contract", "reassoc")
def _convert(X: Array, rows: Array, centre: Array, scale: float, out: Array) -> Array:
    """Write (X[rows] − centre) · scale to ``out``, if it has space. Return their squared norms."""
    norms, width = np.empty(len(rows)), X.shape[1]
    for k in range(len(rows)):
        i, norm = np.uint64(rows[k]), 0.0
        for t in range(width):
            norm += ((X[i, t] - centre[t]) * scale) ** 2
        norms[k] = norm
        for t in range(width if len(out) else 0):
            out[np.uint64(k * width + t)] = (X[i, t] - centre[t]) * scale
    return norms


@compiled()
def _without_zeros(rows: Array) -> tuple[Array, Array, Array]:
    """The three arrays of a CSR matrix."""
    size, flat = 1, rows.reshape(-1)
    for t in range(len(flat)):
        size += flat[t] != 0
    values, features = np.empty(size, rows.dtype), np.empty(size, np.int32)
    starts, used = np.zeros(len(rows) + 1, np.int64), np.uint64(0)
    for i in range(len(rows)):
        for t in range(rows.shape[1]):
            values[used], features[used] = rows[i, t], t
            used += np.uint64(rows[i, t] != 0)
        starts[i + 1] = used
    return values, starts, features


class Expansion(NamedTuple):
    """k(x, z) = link(x′·z′ + h(x′) + h(z′)), where x′ = (x − centre) · scale.

    For a polynomial kernel the link is a power, and h = c/2. For the Gaussian it is t ↦ 2ᵗ, and
    h(x′) = −‖x′‖²/2, which makes its argument −‖x′ − z′‖²/2.
    """

    centre: Array
    scale: float
    degree: int
    c: float
    mostly_zero: bool

    def points(self, X: Items, rows: Array, dtype: Any = np.float64) -> Points:
        """These rows, made ready for :mod:`~coursecode.engine.products`."""
        if X.shape[1] != len(self.centre):  # compiled code would read past the end
            raise ValueError(f"X has {X.shape[1]} features, where {len(self.centre)} are needed.")
        if sparse.issparse(X) and self.mostly_zero:
            moved = shifted(X[rows], self.centre) * self.scale
            norms, values = squared_norms(moved), moved.data.astype(dtype)
            stored = values, moved.indptr.astype(np.int64), moved.indices.astype(np.int32)
        else:
            if sparse.issparse(X):
                X, rows = X[rows].toarray(), np.arange(len(rows))
            values = np.empty(len(rows) * X.shape[1], dtype)
            norms = _convert(_plain(X), rows, self.centre, self.scale, values)
            stored = values, np.empty(0, np.int64), np.empty(0, np.int32)
            if self.mostly_zero:
                stored = _without_zeros(values.reshape(-1, X.shape[1]))
        h = norms / -2 if self.degree == EXPONENTIAL else np.full(len(rows), self.c / 2)
        return Points(*stored, h.astype(dtype, copy=False), norms, X.shape[1], self.degree)


def expand(kernel: Kernel, Z: Items) -> Expansion | None:
    """The kernel's expansion, if it has one that is accurate between any rows and these."""
    # By exact type, because a subclass may have another formula.
    if type(kernel) not in (Linear, Polynomial, Gaussian) or is_wide(Z):
        return None
    sample = Z[:: -(-Z.shape[0] // 64)]
    filled = sample.nnz if sparse.issparse(Z) else np.count_nonzero(sample)
    mostly_zero = Z.shape[1] >= _LONG_ROWS and bool(
        filled <= _MOSTLY_ZERO * math.prod(sample.shape)
    )
    if not isinstance(kernel, Gaussian):
        degree, c = (kernel.degree, kernel.c) if isinstance(kernel, Polynomial) else (1, 0)
        return Expansion(np.zeros(Z.shape[1]), 1.0, int(degree), float(c), mostly_zero)
    with np.errstate(all="ignore"):  # whatever overflows fails the test below
        centre, scale = centre_of(Z), math.sqrt(math.log2(math.e)) / kernel.sigma
        if sparse.issparse(Z):
            norms = squared_norms(shifted(Z, centre) * scale)
        else:
            norms = _convert(_plain(Z), np.arange(len(Z)), centre, scale, np.empty(0))
    if not norms.max() <= math.log2(math.e) * LARGEST_EXPANDED_NORM:
        return None
    return Expansion(centre, scale, EXPONENTIAL, 0.0, mostly_zero)


def is_wide(X: Items) -> bool:
    """Whether these are sparse rows that must stay so."""
    return sparse.issparse(X) and X.shape[1] > WIDE


def _plain(X: Array) -> Array:
    """A read-only view in C order, so that numba compiles for one kind of array alone."""
    view = np.ascontiguousarray(X, float).view()
    view.flags.writeable = False
    return view
