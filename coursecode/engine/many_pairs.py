"""Many small pairs of classes, each solved and judged in one compiled call.

Such a pair takes less time to solve than NumPy takes to state its program and certify it. So the
rows are prepared once for all pairs, and the answer is held here to a simpler test that implies the
certificate. A pair that does not pass it goes on to the general solver.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from coursecode.engine.acceptance import SHARE_OF_TOL
from coursecode.engine.compiler import compiled
from coursecode.engine.gram import Gram
from coursecode.engine.lifting import is_linear
from coursecode.engine.one_call import STEPS_PER_ROW, is_small_enough, solve_among
from coursecode.engine.products import Points
from coursecode.engine.selection import extremes
from coursecode.engine.stopping import intercept, slack_and_gap
from coursecode.kernels.items import Array
from coursecode.qp.certificate import STRICT

__all__ = ["PairResult", "QuickPairs"]

#: With fewer rows than this in all the pairs, the time saved does not repay compiling.
_FEWEST_ROWS = 5000
#: The copies of X take 12 bytes for each of its numbers, so at most 200 MB.
_MOST_NUMBERS = 2**24
#: Σvᵢ is held to this share of what the certificate allows, since that sums in another order.
_STRICTER = 1e-3


class PairResult(NamedTuple):
    """The rows with α > 0 and their αy. If ``certified``, the rest is as in ``Solution``."""

    certified: bool
    support: Array
    v: Array
    b: float
    b_range: tuple[float, float]
    margin: float

    def alpha_of(self, rows: Array) -> Array:
        """α for the pair's rows, which are in order."""
        alpha = np.zeros(len(rows))
        alpha[rows.searchsorted(self.support)] = np.abs(self.v)
        return alpha


@dataclass(frozen=True)
class QuickPairs:
    """The data in float32 and float64, each class's rows, and each row's C."""

    single: Points
    double: Points
    diagonal: Array
    rows_of: list[Array]
    upper: Array
    tol: float

    @classmethod
    def of(cls, gram: Gram, rows_of: list[Array], upper: Array, tol: float) -> Self | None:
        """None if the short cut does not apply. A linear kernel's model needs its w."""
        X, sizes = gram.X, sorted(map(len, rows_of))
        if sum(sizes) * (len(sizes) - 1) < _FEWEST_ROWS or math.prod(X.shape) > _MOST_NUMBERS:
            return None
        smallest_fits = is_small_enough(sizes[0] + sizes[1], math.inf)
        if is_linear(gram.kernel) or not smallest_fits or not gram.expansion:
            return None
        every, used, diagonal = np.arange(len(gram)), np.concatenate(rows_of), np.zeros(len(gram))
        diagonal[used] = gram.kernel.evaluate_diagonal(X[used])  # a dropped row may overflow
        with np.errstate(over="ignore"):  # float32_suits will refuse what overflows
            single, double = (gram.expansion.points(X, every, t) for t in (np.float32, np.float64))
        return cls(single, double, diagonal, rows_of, upper, tol)

    def solve(self, negative: int, positive: int, cache_size: float) -> PairResult | None:
        """What the short cut makes of two classes, unless they are too large for it."""
        classes = self.rows_of[negative], self.rows_of[positive]
        if not is_small_enough(len(classes[0]) + len(classes[1]), 1e6 * cache_size):
            return None
        found = _solve(self.single, self.double, self.diagonal, self.upper, *classes, self.tol)
        return PairResult(*found)


@compiled()
def _solve(
    single: Points, double: Points, diagonal: Array, upper: Array,
    negative: Array, positive: Array, tol: float,
) -> tuple[bool, Array, Array, float, tuple[float, float], float]:  # fmt: skip
    n, p = len(negative) + len(positive), 0
    rows, y, low, high = np.empty(n, np.int64), np.empty(n), np.empty(n), np.empty(n)
    # As in Pair.solve, the rows are in order, and the first one's class is −1 to the solver.
    sign = 1.0 if negative[0] < positive[0] else -1.0
    for t in range(n):
        q = t - p  # p and q count the positive and negative rows that are placed already
        is_positive = p < len(positive) and (q == len(negative) or positive[p] < negative[q])
        rows[t], y[t] = (positive[p], sign) if is_positive else (negative[q], -sign)
        low[t], high[t] = min(y[t] * upper[rows[t]], 0), max(y[t] * upper[rows[t]], 0)
        p += is_positive
    steps, is_margin = STEPS_PER_ROW * max(n, 1000), np.bool_(True)
    v, scores = solve_among(
        single, double, rows, diagonal[rows], y, low, high, tol, steps, is_margin
    )
    certified, b, first, last, margin = False, 0.0, 0.0, 0.0, 0.0
    if len(scores):
        certified, b, first, last, margin = _finish(y, v, scores, low, high, tol)
    support, b_range = v.nonzero()[0], (first, last) if sign > 0 else (-last, -first)
    return certified, rows[support], sign * v[support], sign * b, b_range, margin


@compiled()
def _finish(
    y: Array, v: Array, scores: Array, low: Array, high: Array, tol: float
) -> tuple[bool, float, float, float, float]:
    """Whether v certifies, then b, the ends of its interval, and the margin. v may be stretched."""
    b, free, at_C = intercept(y - scores, v, low, high)
    smallest, fullest, total, size, w_squared = 1.0, 0.0, 0.0, 0.0, 0.0
    for t in range(len(v)):
        smallest = min(smallest, y[t] * (scores[t] + b))
        fullest = max(fullest, abs(v[t]) / (high[t] - low[t]))
        total, size, w_squared = total + v[t], size + abs(v[t]), w_squared + v[t] * scores[t]
    sums_to_zero = abs(total) <= _STRICTER * min(tol, STRICT) * size
    # As in qp/finishing.py: with no multiplier at C, lift every functional margin to 1.
    smallest -= 1e-12 * (1 + size)
    for factor in (1 / smallest if not at_C and max(fullest, 0.5) < smallest else 1.0, 1.0):
        r, stretched = y - factor * scores, factor * v
        slack, gap = slack_and_gap(r, stretched, low, high, factor * b)
        dual, allowed = factor * size - factor**2 * w_squared / 2, SHARE_OF_TOL * tol
        if slack <= allowed and gap <= allowed * dual and sums_to_zero:
            for t in range(len(v)):
                v[t] = stretched[t]
            first, last = (factor * b, factor * b) if free else extremes(r, v, low, high)
            margin = 1 / (factor * math.sqrt(w_squared))
            return True, factor * b, min(first, factor * b), max(last, factor * b), margin
    return False, b, b, b, 0.0
