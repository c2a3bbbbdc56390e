"""A short cut for programs of a few thousand rows.

They take less time in compiled code than the working-set solver spends in Python between its calls.
So this makes the same calls from compiled code, with every row in the one working set.
"""

import numpy as np

from coursecode.engine.acceptance import Candidate
from coursecode.engine.compiler import compiled
from coursecode.engine.lanes import aligned
from coursecode.engine.lifting import is_linear
from coursecode.engine.momentum import smo_with_momentum
from coursecode.engine.products import Points, panels_of, weighted_sums
from coursecode.engine.rounding import NEARLY_FLAT, float32_error, float32_suits
from coursecode.engine.selection import in_play
from coursecode.engine.smo import Source
from coursecode.engine.stopping import next_aim
from coursecode.engine.sums import add_rows
from coursecode.kernels.items import Array
from coursecode.qp import QuadraticProgram
from coursecode.qp.finishing import asks_for_a_margin

__all__ = ["STEPS_PER_ROW", "in_one_call", "is_small_enough", "solve_among"]

#: A program that needs more steps than this for each row gains more from shrinking.
STEPS_PER_ROW = 4
#: Past so many rows, working sets are quicker. Past so many numbers in X, so are their threads.
_MOST_ROWS, _MOST_NUMBERS = 3000, 200_000


def is_small_enough(n: int, budget: float) -> bool:
    """Whether one working set can hold n rows."""
    return n <= _MOST_ROWS and 4 * n * (n + 64) <= budget


def in_one_call(
    program: QuadraticProgram, tol: float, budget: float, max_steps: int
) -> tuple[Array, Candidate | None]:
    """The v that these steps reach, if the short cut applies, and a candidate if it finished."""
    gram, every = program.K, np.arange(len(program.K))
    small = is_small_enough(len(gram), budget) and gram.X.size <= _MOST_NUMBERS
    if not (small and gram.expansion) or program.hard or program.start.any():
        return program.start, None
    X, terms = gram.centred(gram.X), (gram.diagonal, program.linear, program.low, program.high)
    single, double = (gram.expansion.points(X, every, dtype) for dtype in (np.float32, np.float64))
    stretch = asks_for_a_margin(program)
    v, scores = solve_among(single, double, every, *terms, tol, max_steps, stretch)
    if not len(scores):
        return v, None
    if is_linear(gram.kernel):
        w = gram.linear_weights(v)
        return v, Candidate(v, gram.scores(v, w), w)
    return v, Candidate(v, scores, None)


@compiled()
def solve_among(
    single: Points, double: Points, rows: Array,
    diagonal: Array, linear: Array, low: Array, high: Array,
    tol: float, steps: int, may_stretch: bool,
) -> tuple[Array, Array]:  # fmt: skip
    """v for some rows of the points, which come in float32 and float64, and scores to certify from.

    There are no scores if the steps ran out, or if float32 will not do.
    """
    n = len(rows)
    v, r, scores, objective = np.zeros(n), linear.copy(), np.zeros(n), 1.0
    if not float32_suits(single, rows, diagonal, low, high, tol):
        return v, scores[:0]
    source = Source(single, rows, panels_of(single, rows))
    width = source.panels.shape[0] * source.panels.shape[2]
    K, slots = aligned(single.values, n * width).reshape(n, width), np.full(n, -1)
    support = v.nonzero()[0]
    while True:
        aim = next_aim(r, v, low, high, tol, tol, objective, may_stretch)
        if not aim:
            break
        if steps <= 0:
            return v, scores[:0]
        steps -= 1 + smo_with_momentum(K, slots, diagonal, source, v, r, low, high, aim, steps)
        support, scores, objective = v.nonzero()[0], np.zeros(n), 0.0
        add_rows(scores, K, np.int64(0), slots[support], v[support])
        for i in range(n):
            r[i], objective = linear[i] - scores[i], objective + v[i] * (linear[i] - scores[i] / 2)
    if scores.max() - scores.min() < NEARLY_FLAT * tol:
        return v, scores[:0]
    # As in rounding.settled_scores, float64 for each row that its error leaves in doubt.
    error, centres = float32_error(single, rows, np.abs(v)), panels_of(double, rows[support])
    while True:
        in_doubt = (in_play(r, v, low, high, error) & (error > 0)).nonzero()[0]
        if not len(in_doubt):
            return v, scores
        exact = np.zeros(len(in_doubt))
        weighted_sums(exact, double, rows[in_doubt], centres, v[support])
        for k, i in enumerate(in_doubt):
            scores[i], r[i], error[i] = exact[k], linear[i] - exact[k], 0
