"""Test a kernel that no theorem vouches for: a user's function, or a precomputed matrix.

Weak duality, and so the certificate, needs K to be symmetric and vᵀKv ≥ 0 for every v with
Σvᵢ = 0 (chapter 7). To prove that of a large matrix costs more than the fit, so there we look for a
counterexample among some rows.
"""

import numpy as np
from scipy import linalg

from coursecode.engine.precomputed import Precomputed
from coursecode.engine.threads import slices
from coursecode.kernels import Kernel
from coursecode.kernels.items import Array, Items

__all__ = ["TESTED_ROWS", "checked_matrix", "is_semidefinite", "symmetric"]

#: The most rows whose matrix is tested. Its factorisation then takes about a tenth of a second.
TESTED_ROWS = 2000
#: Two values that should be equal may differ by this share of their size, as float32's would.
_SAME = 1e-5
#: The error that we allow for in a value that was computed in float64, or in float32.
_FLOAT64, _FLOAT32 = 1e-14, 2e-7
#: Beside the entries that matter, a negative eigenvalue of the first size is as good as zero. One
#: of the second size is not held against K, since a function may lose digits to cancellation.
_EXACT, _NEGLIGIBLE = 1e-10, 1e-6


def checked_matrix(kernel: Kernel, X: Items, rows: Array) -> Array:
    """The Gram matrix of enough of these rows, evenly spread. It must be a symmetric function."""
    rows = rows[:: -(-len(rows) // TESTED_ROWS)]
    items = X[rows]
    if isinstance(kernel, Precomputed):
        return kernel.evaluate(items, items)
    K, parts = np.empty((len(rows), len(rows))), slices(len(rows), 256)
    for some in parts:
        for others in parts:
            K[some, others] = kernel.evaluate(items[some], items[others])
    _refuse_dependence_on_the_batch(kernel, items, K, rows)
    return symmetric(K, rows)


def _refuse_dependence_on_the_batch(kernel: Kernel, items: Items, K: Array, rows: Array) -> None:
    """Ask for some of the same values again, among fewer rows."""
    n = len(rows)
    first, last = np.arange(min((n + 1) // 2, 8)), np.arange(max(n // 2, n - 5), n)
    for some, others in [(first, last), (last, np.arange(min(n, 64)))]:
        before, again = K[np.ix_(some, others)], kernel.evaluate(items[some], items[others])
        change = np.abs(again - before)
        if change.max() > _SAME * max(np.abs(before).max(), K.diagonal().mean()):
            i, j = np.unravel_index(change.argmax(), change.shape)
            raise ValueError(
                "This is not a kernel: its value for a pair depends on the other rows that it is "
                f"given, or on chance. For rows {rows[some[i]]} and {rows[others[j]]} it gave "
                f"{before[i, j]:.4g} and then {again[i, j]:.4g}. Work out any bandwidth or scale "
                "once, from the training data, outside the function."
            )


def symmetric(K: Array, rows: Array) -> Array:
    """K, the matrix of these rows, averaged with its transpose if rounding has made them differ."""
    # A row that differs from its column shows in a product with almost any vector.
    probe = np.cos(np.arange(len(K)) * 2.4) + 1.5
    i = int(np.abs(K @ probe - probe @ K).argmax())
    j = int(np.abs(K[i] - K[:, i]).argmax())
    difference, size = abs(K[i, j] - K[j, i]), max(np.abs(K[i]).max(), abs(K[j, j]))
    if difference > _SAME * size:
        raise ValueError(
            f"The kernel matrix is not symmetric: K[{rows[i]}, {rows[j]}] = {K[i, j]:g} "
            f"but K[{rows[j]}, {rows[i]}] = {K[j, i]:g}."
        )
    return (K + K.T) / 2 if difference > _FLOAT64 * size else K


def is_semidefinite(K: Array, conditionally: bool) -> bool:
    """True if K passes, and False if it passes only when we allow for its having few digits.

    If it fails even at its own precision, this raises an error. ``conditionally`` judges K only
    along Σvᵢ = 0, where a large constant in it cannot hide a flaw.
    """
    judged = K.copy()
    if conditionally:
        judged -= judged.mean(axis=0)
        judged -= judged.mean(axis=1)[:, None]
    size, n = max(K.max(), -K.min()), len(K)
    # Independent errors move an eigenvalue by about √n times their size; shared ones, by n times.
    spread = np.sqrt(n) * max(judged.max(), -judged.min())
    rounding = _FLOAT64 * np.sqrt(n) * size
    if _is_definite(judged.copy(), rounding + _EXACT * spread):
        return True
    if _is_definite(judged, rounding + _NEGLIGIBLE * spread + n * _storage_error(K, size)):
        return False
    if not K.diagonal().any() and K.min() >= 0:
        raise ValueError(
            "The kernel matrix has zeros on its diagonal, so it seems to hold distances. "
            "A kernel measures similarity: for Euclidean distances D, try exp(−D² / (2σ²))."
        )
    raise ValueError(
        "This is not a kernel: its matrix is not positive semidefinite on these data (an "
        f"eigenvalue is {linalg.eigvalsh(K)[0]:.3g}), so there is no optimum to certify. "
        "coursecode.mercer.find_counterexample looks for a small witness."
    )


def _is_definite(matrix: Array, allowance: float) -> bool:
    """Whether every eigenvalue is above −allowance. The matrix is overwritten."""
    matrix.flat[:: len(matrix) + 1] += allowance + np.finfo(float).tiny
    return not linalg.lapack.dpotrf(matrix.T, overwrite_a=True)[1]


def _storage_error(K: Array, size: float) -> float:
    """The error in an entry if K was held in float32, or written to between 4 and 9 decimals."""
    sample = K[:: len(K) // 4 + 1]
    decimals = next((d for d in range(10) if np.array_equal(sample, sample.round(d))), 0)
    if decimals >= 4:
        return 0.5 * 10.0**-decimals
    # float32 has 24 bits, and an average of two nearby values has one or two more.
    mantissas = np.frexp(sample)[0] * 2**26
    return _FLOAT32 * size * bool(np.mean(mantissas % 1 == 0) > 0.9)
