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
from coursecode.engine.products import Points, fill_row, padded_table
from coursecode.kernels.items import Array
from coursecode.qp import smo as core

__all__ = ["Block", "smo", "smo_on_block"]

_curvature, _move_pair = inlined(core.curvature), inlined(core.move_pair)


class Block(NamedTuple):
    """The K that SMO works on. Rows that it lacks are computed when a step first needs them."""

    #: Row i of K is ``table[slots[i]]``, unless that slot is −1.
    table: Array
    slots: Array
    diagonal: Array
    #: What the missing rows are computed from: K is for these of the points, which are also panels.
    points: Points
    rows: Array
    panels: Array

    @classmethod
    def in_table(cls, table: Array) -> Self:
        """The block whose rows are all in this ``padded_table``."""
        table[:, len(table) :], every, nothing = 0, np.arange(len(table)), np.empty(0, table.dtype)
        points = Points(nothing, every[:0], np.empty(0, np.int32), nothing, np.empty(0), 0, 0)
        return cls(
            table, every, table.diagonal().astype(float), points, every, nothing.reshape(0, 0, 0)
        )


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
    block: Block, v: Array, r: Array, low: Array, high: Array, tol: float, max_steps: int
) -> int:
    """Improve v and r in place, and return the number of steps taken."""
    K, slots, points, rows, panels = (
        block.table,
        block.slots,
        block.points,
        block.rows,
        block.panels,
    )
    width, used = K.shape[1], 0
    # Two copies of r, which are infinite where v cannot rise or cannot fall, and in the padding.
    rising, falling = aligned(K, width), aligned(K, width)
    diagonal, gains = aligned(K, width), aligned(K, width)
    for t in range(width):
        is_row = t < len(v)
        rising[t] = r[t] if is_row and v[t] < high[t] else -np.inf
        falling[t] = r[t] if is_row and v[t] > low[t] else np.inf
        diagonal[t], gains[t] = block.diagonal[t] if is_row else 1, 0
        used += is_row and slots[t] >= 0
    none = np.int64(0)
    steps, (top, bottom) = 0, _update(rising, falling, 0.0, gains.reshape(1, width), none, none)
    while steps < max_steps and top - bottom > tol:
        i = _position(rising, top)
        if slots[i] < 0:
            slots[i], used = used, used + 1
            fill_row(K, slots[i] * width, points, rows[i], panels)
        k_ii = np.float64(K[slots[i], i])
        j = _partner(top, falling, k_ii, diagonal, K, slots[i] * width, gains)
        if slots[j] < 0:
            slots[j], used = used, used + 1
            fill_row(K, slots[j] * width, points, rows[j], panels)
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
    return smo_on_block(Block.in_table(table), v, r, low, high, tol, max_steps)
