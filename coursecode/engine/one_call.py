"""A short cut for programs of a few thousand short rows, such as each pair of many classes.

They take less time in compiled code than the working-set solver spends in Python between its calls.
So this makes the same calls from compiled code, with every row in the one working set.
"""

import numpy as np
from scipy import sparse

from coursecode.engine.acceptance import Candidate
from coursecode.engine.compiler import compiled
from coursecode.engine.expansion import Expansion, dense_points, plain
from coursecode.engine.lanes import aligned
from coursecode.engine.lifting import is_linear
from coursecode.engine.products import panels_of, weighted_sums
from coursecode.engine.rounding import NEARLY_FLAT, float32_error, float32_suits
from coursecode.engine.selection import in_play
from coursecode.engine.smo import Block, smo_on_block
from coursecode.engine.stopping import next_aim
from coursecode.engine.sums import add_rows
from coursecode.kernels.items import Array
from coursecode.qp import QuadraticProgram

__all__ = ["in_one_call"]

#: Past so many rows, or so many numbers in X, working sets are quicker.
_MOST_ROWS, _MOST_NUMBERS = 3000, 200_000


def in_one_call(
    program: QuadraticProgram, tol: float, budget: float, max_steps: int
) -> tuple[Array, Candidate | None]:
    """The v that these steps reach, if the short cut applies, and a candidate if it finished."""
    gram, n = program.K, len(program.K)
    small = n <= _MOST_ROWS and gram.X.size <= _MOST_NUMBERS and 4 * n * (n + 64) <= budget
    if not (small and gram.expansion) or sparse.issparse(gram.X) or program.start.any():
        return program.start, None
    X, box = plain(gram.centred(gram.X)), (program.low, program.high)
    v, scores = _solve(gram.expansion, X, gram.diagonal, program.linear, *box, tol, max_steps)
    if not len(scores) or scores.max() - scores.min() < NEARLY_FLAT * tol:
        return v, None
    if is_linear(gram.kernel):
        w = gram.linear_weights(v)
        return v, Candidate(v, gram.scores(v, w), w)
    return v, Candidate(v, scores, None)


@compiled()
def _solve(
    expansion: Expansion,
    X: Array,
    diagonal: Array,
    linear: Array,
    low: Array,
    high: Array,
    tol: float,
    steps: int,
) -> tuple[Array, Array]:
    """v, and scores to certify from. There are none if the steps ran out, or float32 won't do."""
    n, every, single = len(X), np.arange(len(X)), np.empty(0, np.float32)
    points, v, scores = dense_points(expansion, X, every, single), np.zeros(n), np.zeros(n)
    if not float32_suits(points, diagonal, low, high, tol):
        return v, scores[:0]
    panels = panels_of(points, every)
    width = panels.shape[0] * panels.shape[2]
    table = aligned(single, n * width).reshape(n, width)
    block = Block(table, np.full(n, -1), diagonal, points, every, panels)
    r, objective, support, weights = linear.copy(), 1.0, every[:0], v[:0]
    while True:
        aim = next_aim(r, v, low, high, tol, tol, objective, True)
        if not aim:
            break
        if steps <= 0:
            return v, scores[:0]
        steps -= 1 + smo_on_block(block, v, r, low, high, aim, steps)
        support, scores, objective = v.nonzero()[0], np.zeros(n), 0.0
        weights = v[support]
        add_rows(scores, table, 0, block.slots[support], weights)
        for i in range(n):
            r[i], objective = linear[i] - scores[i], objective + v[i] * (linear[i] - scores[i] / 2)
    # As in rounding.settled_scores, float64 for each row that its error leaves in doubt.
    error = float32_error(points, np.abs(v))
    centres = panels_of(dense_points(expansion, X, support, v), every[: len(support)])
    while True:
        rows = (in_play(r, v, low, high, error) & (error > 0)).nonzero()[0]
        if not len(rows):
            break
        exact, in_doubt = np.zeros(len(rows)), dense_points(expansion, X, rows, v)
        weighted_sums(exact, in_doubt, every[: len(rows)], centres, weights)
        for k, i in enumerate(rows):
            scores[i], r[i], error[i] = exact[k], linear[i] - exact[k], 0
    return v, scores
