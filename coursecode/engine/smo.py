"""The SMO of :mod:`coursecode.qp.smo`, compiled. A test holds the two to the same steps.

The step itself is the core's own code. The passes over all n multipliers are written again on
lanes, with no branch that depends on the data. They have the precision of K.
"""

from typing import NamedTuple, Self

import numpy as np

from coursecode.engine.compiler import compiled, inlined
from coursecode.engine.lanes import (
    aligned,
    filled,
    first_equal,
    lane_count,
    largest,
    load,
    store,
    where_greater,
)
from coursecode.engine.products import ROWS_AT_ONCE, Points, fill, padded_table
from coursecode.kernels.items import Array
from coursecode.qp import smo as core

__all__ = ["Block", "Source", "smo", "smo_on_block"]

_curvature, _move_pair = inlined(core.curvature), inlined(core.move_pair)
#: Dense rows of this many features are computed six at a time, which takes little longer than one.
_LONG_ROWS = 48


class Source(NamedTuple):
    """What a block's rows are computed from: these of the points, which are also in the panels."""

    points: Points
    rows: Array
    panels: Array


class Block(NamedTuple):
    """The K that SMO works on. Rows that it lacks are computed when a step first needs them."""

    #: Row i of K is ``table[slots[i]]``, unless that slot is −1.
    table: Array
    slots: Array
    diagonal: Array
    source: Source | None

    @classmethod
    def in_table(cls, table: Array) -> Self:
        """The block whose rows are all in this ``padded_table``."""
        table[:, len(table) :] = 0
        return cls(table, np.arange(len(table)), table.diagonal().astype(float), None)


@inlined
def _compute_row(
    i: int,
    K: Array,
    slots: Array,
    used: int,
    source: Source,
    rising: Array,
    falling: Array,
    b: float,
) -> int:
    """Put row i in the first unused slot, and return how many slots are now in use.

    With a long row go the five other missing rows that most break the KKT conditions at b.
    """
    points, rows, panels = source
    count = ROWS_AT_ONCE if points.width >= _LONG_ROWS and not len(points.starts) else 1
    wanted, free_slots, found = np.empty(count, np.int64), np.empty(count, np.int64), 0
    while found < count and i >= 0:
        wanted[found], free_slots[found], slots[i] = rows[i], used + found, used + found
        found, i, worst = found + 1, -1, -np.inf
        for t in range(len(slots) if found < count else 0):
            if slots[t] < 0 and max(rising[t] - b, b - falling[t]) > worst:
                i, worst = t, max(rising[t] - b, b - falling[t])
    fill(K, free_slots, np.int64(0), points, wanted[:found], panels)
    return used + found


@inlined
def _position(array: Array, value: float) -> int:
    """Where the value first is, or 0 if nowhere."""
    for t in range(0, len(array), lane_count(array)):
        lane = first_equal(load(array, t), value)
        if lane < lane_count(array):
            return t + lane
    return 0


@inlined
def _update(
    rising: Array, falling: Array, length: float, K: Array, at_i: int, at_j: int
) -> tuple[float, float]:
    """r −= length · (Kᵢ − Kⱼ). Return the largest r that can rise, and the least that can fall."""
    top, bottom = filled(K, -np.inf), filled(K, np.inf)
    for t in range(0, len(rising), lane_count(K)):
        change = length * (load(K, at_i + t) - load(K, at_j + t))
        up, down = load(rising, t) - change, load(falling, t) - change
        store(rising, t, up)
        store(falling, t, down)
        top, bottom = np.maximum(up, top), where_greater(bottom, down, down, bottom)
    return largest(top), -largest(0 - bottom)


@inlined
def _partner(
    top: float, falling: Array, k_ii: float, diagonal: Array, K: Array, at_i: int, gains: Array
) -> int:
    """The j that gains most with i."""
    best = filled(K, 0)
    for t in range(0, len(falling), lane_count(K)):
        slope = top - load(falling, t)
        gain = slope * np.abs(slope) / _curvature(k_ii, load(diagonal, t), load(K, at_i + t))
        store(gains, t, gain)
        best = np.maximum(gain, best)
    return _position(gains, largest(best))


@compiled()
def smo_on_block(
    K: Array, slots: Array, true_diagonal: Array, source: Source | None,
    v: Array, r: Array, low: Array, high: Array, tol: float, max_steps: int,
) -> int:  # fmt: skip
    """Improve v and r in place, and return the number of steps. The first four are a ``Block``."""
    width, used = K.shape[1], np.int64(0)
    # Two copies of r, which are infinite where v cannot rise or cannot fall, and in the padding.
    rising, falling = aligned(K, width), aligned(K, width)
    diagonal, gains = aligned(K, width), aligned(K, width)
    for t in range(width):
        is_row = t < len(v)
        rising[t] = r[t] if is_row and v[t] < high[t] else -np.inf
        falling[t] = r[t] if is_row and v[t] > low[t] else np.inf
        diagonal[t], gains[t] = true_diagonal[t] if is_row else 1, 0
        used += is_row and slots[t] >= 0
    at = np.int64(0)  # an update of length 0 finds the first extremes
    steps, (top, bottom) = 0, _update(rising, falling, 0.0, gains.reshape(1, width), at, at)
    while steps < max_steps and top - bottom > tol:
        i = _position(rising, top)
        if source is not None and slots[i] < 0:
            used = _compute_row(i, K, slots, used, source, rising, falling, (top + bottom) / 2)
        k_ii = np.float64(K[slots[i], i])
        j = _partner(top, falling, k_ii, diagonal, K, slots[i] * width, gains)
        if source is not None and slots[j] < 0:
            used = _compute_row(j, K, slots, used, source, rising, falling, (top + bottom) / 2)
        r_i, r_j = rising[i], falling[j]
        if not r_i > r_j:  # the kernel's values have overflowed
            return max_steps
        eta = _curvature(k_ii, np.float64(K[slots[j], j]), np.float64(K[slots[i], j]))
        length = _move_pair(v, low, high, i, j, (r_i - r_j) / eta)
        rising[i], falling[i] = r_i if v[i] < high[i] else -np.inf, r_i if v[i] > low[i] else np.inf
        rising[j], falling[j] = r_j if v[j] < high[j] else -np.inf, r_j if v[j] > low[j] else np.inf
        top, bottom = _update(rising, falling, length, K, slots[i] * width, slots[j] * width)
        steps += 1
    for t in range(len(r)):
        r[t] = rising[t] if v[t] < high[t] else falling[t]
    return steps


def smo(K: Array, v: Array, r: Array, low: Array, high: Array, tol: float, max_steps: int) -> int:
    """As :func:`coursecode.qp.smo.smo`."""
    table = padded_table(len(K), len(K), K.dtype)
    table[:, : len(K)] = K
    return smo_on_block(*Block.in_table(table), v, r, low, high, tol, max_steps)
