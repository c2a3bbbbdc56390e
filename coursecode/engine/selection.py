"""Which multipliers to work on next, and which to set aside."""

import numpy as np

from coursecode.engine.compiler import compiled
from coursecode.engine.lanes import filled, lane_count, largest, load, where_greater
from coursecode.kernels.items import Array

__all__ = ["extremes", "in_play", "next_set"]

#: The noise that is added to the residuals before ranking, as a share of the violation. It falls
#: from the most to the least as the share of the last set that moved rises to a third.
_MOST_NOISE, _LEAST_NOISE = 1.0, 0.05


@compiled()
def extremes(r: Array, v: Array, low: Array, high: Array) -> tuple[float, float]:
    """The largest residual among the multipliers that can rise, and the least that can fall."""
    tops = bottoms = filled(r, -np.inf)
    whole = len(r) - len(r) % lane_count(r)
    for t in range(0, whole, lane_count(r)):
        now, residual = load(v, t), load(r, t)
        tops = np.maximum(where_greater(load(high, t), now, residual, -np.inf), tops)
        bottoms = np.maximum(where_greater(now, load(low, t), 0 - residual, -np.inf), bottoms)
    top, bottom = largest(tops), -largest(bottoms)
    for t in range(whole, len(r)):
        top = max(top, r[t] if v[t] < high[t] else -np.inf)
        bottom = min(bottom, r[t] if v[t] > low[t] else np.inf)
    return top, bottom


@compiled()
def in_play(r: Array, v: Array, low: Array, high: Array, doubt: Array) -> Array:
    """Which rows are free, or could be in a violating pair if each r were out by its ``doubt``."""
    top, bottom = extremes(r, v, low, high)
    least, most, live = min(top, bottom), max(top, bottom), np.empty(len(r), np.bool_)
    for t in range(len(r)):
        rises, falls = r[t] + doubt[t] >= least, r[t] - doubt[t] <= most
        live[t] = (v[t] < high[t]) & rises | (v[t] > low[t]) & falls
    return live


@compiled()
def _chance(t: int, seed: int) -> float:
    """A number in [0, 1) that looks random."""
    mixed = np.uint32(np.uint32(t + 40503 * seed) * np.uint32(2654435761))
    mixed = np.uint32(np.uint32(mixed ^ (mixed >> np.uint32(15))) * np.uint32(2246822519))
    return np.int32(mixed >> np.uint32(8)) / 2**24


@compiled()
def _ranks(
    r: Array, v: Array, low: Array, high: Array, last: Array, room: int, noise: float, seed: int
) -> tuple[Array, Array, Array]:
    """Which rows are sure of a place, and how far each other is from leading each side."""
    top, bottom = extremes(r, v, low, high)
    rise, fall, sure = np.empty(len(r)), np.empty(len(r)), np.empty(len(r), np.bool_)
    middle, spread, count = (top + bottom) / 2, noise * (top - bottom), 0
    for t in range(len(r)):
        can_rise, can_fall, luck = v[t] < high[t], v[t] > low[t], spread * _chance(t, seed)
        rising = can_rise & ((r[t] > middle) | ~can_fall)
        rise[t] = top - r[t] + luck if rising else np.inf
        fall[t] = r[t] - bottom + luck if can_fall & ~rising else np.inf
        sure[t] = can_rise & can_fall
        count += can_rise & can_fall
    if count > room:
        free, count = sure, 0
        sure = np.zeros(len(r), np.bool_)
        for t in last:
            count += free[t]
        for t in last:
            sure[t] = free[t] & (_chance(t, -seed) * count < room)
    lacks_top = lacks_bottom = True
    for t in range(len(r)):
        if lacks_top and r[t] == top and v[t] < high[t]:
            sure[t], lacks_top = True, False
        if lacks_bottom and r[t] == bottom and v[t] > low[t]:
            sure[t], lacks_bottom = True, False
    for t in range(len(r)):
        ahead, behind = rise[t], fall[t]
        rise[t], fall[t] = np.inf if sure[t] else ahead, np.inf if sure[t] else behind
    return sure, rise, fall


def next_set(
    r: Array, v: Array, low: Array, high: Array, last: Array, moved: int, size: int, seed: int
) -> Array:
    """The next working set, of about this size.

    It holds a steepest pair, and free multipliers, or successive sets would undo each other's work.
    The rest are the worst violators on each side. If few of the ``last`` set ``moved``, those were
    probably neighbours that a few steps cured together, so chance then has a part in the choice.
    """
    noise = max(_MOST_NOISE * (1 - 3 * moved / size), _LEAST_NOISE)
    chosen, *sides = _ranks(r, v, low, high, last, size // 2, noise, seed)
    each = max(size - int(np.count_nonzero(chosen)), size // 4) // 2
    for distances in sides:
        side = np.flatnonzero(distances < np.inf)
        chosen[side if len(side) <= each else side[distances[side].argpartition(each)[:each]]] = (
            True
        )
    return chosen.nonzero()[0]
