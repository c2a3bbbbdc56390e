"""Quick versions of the functions in :mod:`coursecode.kernels.pairwise`, dense or sparse."""

import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from coursecode.engine.centring import centre_of, shifted, with_columns
from coursecode.kernels.items import Array, Items, dense, squared_norms
from coursecode.kernels.pairwise import absolute_difference, squared_difference

__all__ = [
    "LARGEST_EXPANDED_NORM",
    "counts",
    "dot",
    "exp",
    "power",
    "squared_distances",
    "sum_over_coordinates",
]

#: ‖x‖² + ‖z‖² − 2x·z cancels. Up to this ‖z‖², in units, it is right to about eleven decimals.
LARGEST_EXPANDED_NORM = 1e5
#: Past this ‖z‖², in units, centring the rows saves digits that are worth a copy of them.
_WORTH_CENTRING = 100
#: The terms that SciPy can sum over dense rows, more slowly but with no wait for numba to load.
_IN_SCIPY = {absolute_difference: "cityblock", squared_difference: "sqeuclidean"}
#: A compiled loop takes a third of a second to load, so fewer terms than this are left to SciPy.
_WORTH_COMPILED_CODE = 2**21
#: Fewer exponentials than this are left to NumPy.
_LONG_EXPONENTIAL = 2**15


def dot(X: Items, Z: Items) -> Array:
    """The matrix of inner products xᵢ·zⱼ."""
    if type(X) is type(Z) is np.ndarray:
        return X @ Z.T
    left = _dense_if_a_tenth_full(X)
    right = left if X is Z else _dense_if_a_tenth_full(Z)
    if sparse.issparse(left) and sparse.issparse(right) and X.shape[0] * Z.shape[0] > 4096:
        # SciPy would build a sparse result first. Small products are not worth this import.
        from sklearn.utils.extmath import safe_sparse_dot

        return safe_sparse_dot(left, right.T, dense_output=True)
    return dense(left @ right.T)


def _dense_if_a_tenth_full(X: Items) -> Items:
    """Such rows multiply far faster dense, in a few times the memory."""
    return X.toarray() if sparse.issparse(X) and 10 * X.nnz >= math.prod(X.shape) else X


def sum_over_coordinates(X: Items, Z: Items, term: Callable[[Any, Any], Any]) -> Array:
    """The matrix of Σₗ term(xᵢₗ, zⱼₗ)."""
    is_dense = not (sparse.issparse(X) or sparse.issparse(Z))
    worth_loading = "numba" in sys.modules and X.size * Z.shape[0] > _WORTH_COMPILED_CODE
    if term in _IN_SCIPY and is_dense and not worth_loading:
        from scipy.spatial.distance import cdist

        return cdist(X, Z, _IN_SCIPY[term])
    from coursecode.engine.coordinate_sums import compiled_sums

    return compiled_sums(X, Z, term)


def squared_distances(X: Items, Z: Items, unit: float) -> Array:
    """The matrix of ‖xᵢ − zⱼ‖² / unit², from inner products wherever that is accurate."""
    with np.errstate(over="ignore"):  # a distance of ∞ units is the right answer
        x, z, zz, area = X, Z, squared_norms(Z), unit * unit
        if (largest := zz.max()) > _WORTH_CENTRING * area:
            centre = centre_of(Z)
            z = shifted(Z, centre)
            x, zz = z if X is Z else shifted(X, centre), squared_norms(z)
            largest = zz.max()
        if not (largest < LARGEST_EXPANDED_NORM * area and 1e-150 < unit < 1e150):
            # The points are very many units apart, so subtract before squaring.
            return sum_over_coordinates(X, Z, squared_difference) / unit / unit
        xx = zz if X is Z else squared_norms(x)
        left = x * (math.sqrt(2) / unit)
        right = left if X is Z else z * (math.sqrt(2) / unit)
        distances = _sums_minus_products(left, right, xx / area, zz / area)
    if X is Z:
        np.fill_diagonal(distances, 0.0)
    return distances


def _sums_minus_products(X: Items, Z: Items, a: Array, b: Array) -> Array:
    """The matrix of aᵢ + bⱼ − xᵢ·zⱼ."""
    (n, d), m = X.shape, Z.shape[0]
    if d < 32 and min(n, m) > 200 and not (sparse.issparse(X) or sparse.issparse(Z)):
        # Two more columns in narrow rows cost less than two more passes over the result.
        return with_columns(-X, a, np.ones(n)) @ with_columns(Z, np.ones(m), b).T
    values = dot(X, Z)
    np.subtract(b, values, out=values)
    values += a[:, None]
    return values


def exp(values: Array) -> Array:
    """e to the power of each entry, in place."""
    worth_loading = "numba" in sys.modules and values.size > _LONG_EXPONENTIAL
    if worth_loading and values.dtype == np.float64 and values.flags.forc and values.max() < 80:
        from coursecode.engine.exponential import exp_in_place

        exp_in_place(values.ravel(order="K"))
        return values
    return np.exp(values, out=values)


def power(values: Array, degree: int) -> Array:
    """Raise each entry to a whole power, in place."""
    if degree == 0:
        values.fill(1)
    # Square and multiply along the degree's binary digits: far quicker than np.power.
    digits = f"{degree:b}"[1:]
    step = 1 + 2**15 * len(values) // max(values.size, 1)  # rows that fit the processor's cache
    for first in range(0, len(values), step):
        rows = values[first : first + step]
        base = rows.copy() if "1" in digits else rows
        for digit in digits:
            rows *= rows
            if digit == "1":
                rows *= base
    return values


def counts(rows: Array, columns: Array, shape: tuple[int, int]) -> Items:
    """The sparse matrix that counts how often each (row, column) is listed."""
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
