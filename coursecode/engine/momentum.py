"""SMO that now and then carries on in the direction in which it has been drifting.

With a large C, SMO zigzags along a narrow valley. Its net change d over the last few dozen steps
points along the valley, and Kd is known already, since it is the fall in the residuals. So the
best step along d costs little. It is chapter 11's best step, with d in place of a pair.
"""

import numpy as np

from coursecode.engine.compiler import compiled, inlined
from coursecode.engine.smo import Source, smo_on_block
from coursecode.kernels.items import Array

__all__ = ["smo_with_momentum"]

#: SMO runs for this many steps at a time, and d is the change over this many runs.
_RUN, _RUNS = 40, 3
#: The work between two runs takes about as long as this many steps.
_STEPS_BETWEEN = 10


@compiled()
def smo_with_momentum(
    K: Array, slots: Array, diagonal: Array, source: Source | None,
    v: Array, r: Array, low: Array, high: Array, tol: float, max_steps: int,
) -> int:  # fmt: skip
    """As ``smo_on_block``. A problem that needs under a step for every two rows gets plain SMO."""
    past_v, past_r = np.empty((_RUNS, len(v))), np.empty((_RUNS, len(v)))
    d, Kd, moving = np.empty(len(v)), np.empty(len(v)), np.empty(len(v), np.int64)
    steps, runs, run = 0, 0, min(_RUN + len(v) // 2, max_steps)
    while steps < max_steps:
        for t in range(len(v)):
            past_v[runs % _RUNS, t], past_r[runs % _RUNS, t] = v[t], r[t]
        taken = smo_on_block(K, slots, diagonal, source, v, r, low, high, tol, run)
        if taken < run:
            return steps + taken
        steps, runs, run = steps + taken + _STEPS_BETWEEN, runs + 1, _RUN
        if runs > _RUNS:
            count = 0
            for t in range(len(v)):
                d[t], Kd[t] = v[t] - past_v[runs % _RUNS, t], past_r[runs % _RUNS, t] - r[t]
            for t in range(len(v)):
                moving[count] = t
                count += d[t] != 0
            steps += _carry_on(K, slots, v, r, low, high, d, Kd, moving[:count])
    return steps


@inlined
def _carry_on(
    K: Array, slots: Array, v: Array, r: Array, low: Array, high: Array,
    d: Array, Kd: Array, moving: Array,
) -> int:  # fmt: skip
    """Go along d, which is zero but in the rows ``moving``. Return how many rows of K it read.

    A multiplier that reaches a bound stays there. The one with the most space takes over its part
    of d, so that Σdᵢ stays 0.
    """
    spare, most_space, rows_read = -1, 0.0, 0
    for t in moving:
        if min(v[t] - low[t], high[t] - v[t]) > most_space:
            spare, most_space = t, min(v[t] - low[t], high[t] - v[t])
    while spare >= 0 and low[spare] < v[spare] < high[spare]:
        others = 0.0
        for i in moving:
            if d[i] != 0 and not low[i] < v[i] < high[i]:
                share, d[i], rows_read = d[i], 0, rows_read + 1
                row_i, spare_row = K[slots[i]], K[slots[spare]]
                for t in range(len(v)):
                    Kd[t] += share * (np.float64(spare_row[t]) - row_i[t])
            others += d[i] if i != spare else 0
        d[spare], slope, curvature, room, first = -others, 0.0, 0.0, np.inf, spare
        for t in moving:
            slope, curvature = slope + d[t] * r[t], curvature + d[t] * Kd[t]
            space = high[t] - v[t] if d[t] > 0 else v[t] - low[t]
            if space < room * abs(d[t]):
                room, first = space / abs(d[t]), t
        if not (slope > 0 and curvature > 0):
            break
        length = min(slope / curvature, room)
        for t in range(len(v)):
            v[t], r[t] = min(max(v[t] + length * d[t], low[t]), high[t]), r[t] - length * Kd[t]
        if length < room:
            break
        v[first] = high[first] if d[first] > 0 else low[first]
    return rows_read
