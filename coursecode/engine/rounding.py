"""When float32 is safe: a bound on its error, and float64 for each point left in doubt."""

import math

import numpy as np

from coursecode.engine.compiler import compiled
from coursecode.engine.gram import Gram
from coursecode.engine.lifting import lift
from coursecode.engine.products import EXPONENTIAL, LONGEST_SUM, Points
from coursecode.engine.selection import in_play
from coursecode.kernels.items import Array
from coursecode.qp import QuadraticProgram

__all__ = [
    "FLOAT64_ERROR",
    "NEARLY_FLAT",
    "float32_error",
    "float32_suits",
    "float64_noise",
    "settled_scores",
]

#: The largest relative error of one operation, in float32 and in float64.
_UNIT, _UNIT_64 = 2.0**-24, 2.0**-53
#: The error of a kernel value in float64, as a share of the largest. The Gaussian's is the worst.
FLOAT64_ERROR = 1e-10
#: Scores that vary by less than this many times tol may be mostly error.
NEARLY_FLAT = 10
#: Kernel values within this factor of 1 stay well inside float32's range.
_FLOAT32_RANGE = 1e12
#: The error of 2ᵗ from its series, and of a term of ``weighted_sums``, in units of u.
_ROUNDINGS_IN_EXP, _ROUNDINGS_IN_SUM = 8, 22
#: Errors of opposite sign cancel, so the true error is about this many times below the bound.
_PESSIMISM = 100


@compiled("reassoc")
def float32_error(points: Points, rows: Array, weights: Array) -> Array:
    """A bound, for each i, on the error of Σⱼ weightsⱼ K[j, i] among some float32 points.

    If an inner product x·z has p partial sums of t non-zero terms, it is out by at most
    (t + p + 2) u ‖x‖‖z‖, counting the rounding of x and z. Each h is rounded p + 2 times. The link
    multiplies the error by its slope. It and the sum then add some u of their own to each value.
    """
    degree, is_gaussian = points.degree, points.degree == EXPONENTIAL
    # For the Gaussian these are the lengths ‖x‖. Otherwise they are √k(x, x), which bound k(x, z).
    sizes, total, by_size, by_square, most = np.empty(len(rows)), 0.0, 0.0, 0.0, 0.0
    for j, row in enumerate(rows):
        square = points.squared_norms[row]
        sizes[j] = math.sqrt(square if is_gaussian else (square + 2 * points.h[row]) ** degree)
        total, by_size = total + weights[j], by_size + weights[j] * sizes[j]
        by_square, most = by_square + weights[j] * square, max(most, square)
    # The Gaussian's exponent is at most 0, but for its error. That bounds its value and its slope.
    largest, error = 2 ** (_UNIT * (2 * points.width + 16) * most), np.empty(len(rows))
    for i, row in enumerate(rows):
        count = points.starts[row + 1] - points.starts[row] if len(points.starts) else points.width
        partial_sums = 1 + min(count, points.width // LONGEST_SUM)
        terms = 3 + min(count, LONGEST_SUM) + partial_sums
        if is_gaussian:
            of_h = (3 + partial_sums) * (total * sizes[i] ** 2 + by_square) / 2
            own = (_ROUNDINGS_IN_EXP + _ROUNDINGS_IN_SUM) * total
            error[i] = _UNIT * largest * (math.log(2) * (terms * by_size * sizes[i] + of_h) + own)
        else:
            share = math.expm1(_UNIT * (degree * (terms + 1) + _ROUNDINGS_IN_SUM))
            error[i] = share * by_size * sizes[i]
    return error


@compiled()
def float32_suits(
    points: Points, rows: Array, diagonal: Array, low: Array, high: Array, tol: float
) -> bool:
    """Whether float32 is likely to come near enough to be worth trying. The certificate decides."""
    largest, widest, longest, n = 0.0, 0.0, 0.0, len(rows)
    for i in range(len(diagonal)):
        largest, widest = max(largest, diagonal[i]), max(widest, high[i] - low[i])
    for row in rows:
        longest = max(longest, points.squared_norms[row])
    in_range = min(largest, widest) > 1 / _FLOAT32_RANGE and max(largest, longest) < _FLOAT32_RANGE
    typical = float32_error(points, rows, np.ones(n)).sum() / n**2
    return in_range and widest * typical < _PESSIMISM * tol


def settled_scores(program: QuadraticProgram, v: Array, scores: Array, error: Array) -> Array:
    """Scores good enough to certify from, given that each is out by at most ``error``.

    Those that could matter are recomputed in float64. The rest satisfy the KKT conditions whatever
    their error, and add nothing to the gap.
    """
    scores, error = scores.copy(), error.copy()
    while True:
        in_doubt = in_play(program.linear - scores, v, program.low, program.high, error)
        if not len(rows := np.flatnonzero(in_doubt & (error > 0))):
            return scores
        scores[rows], error[rows] = program.K.scores(v, rows=rows), 0


def float64_noise(gram: Gram, v: Array, w: Array | None) -> float:
    """About how much of f(x) is rounding, even in float64."""
    if w is None:
        return _UNIT_64 * float(np.sqrt(gram.diagonal.max() * (v**2 @ gram.diagonal)))
    if not len(some_support := np.flatnonzero(v)[:256]):
        return 0.0
    return _UNIT_64 * float(np.max(abs(lift(gram.kernel, gram.X[some_support])) @ np.abs(w)))
