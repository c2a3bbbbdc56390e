"""SMO for large programs: solve for some of the multipliers, then update every residual.

Updating the residuals is most of the work, and this way it is one matrix product for hundreds of
SMO steps. Points that are well clear of the margin are set aside meanwhile ("shrinking").
Chapter 11 derives both, under "Large problems"; LIBSVM shrinks in the same way.
"""

from collections.abc import Callable

import numpy as np

from coursecode.engine.acceptance import Candidate
from coursecode.engine.cache import FreshRows, RowCache, rows_among
from coursecode.engine.descent import Descent
from coursecode.engine.momentum import smo_with_momentum
from coursecode.engine.rounding import (
    FLOAT64_ERROR,
    NEARLY_FLAT,
    float32_error,
    float32_suits,
    settled_scores,
)
from coursecode.engine.selection import extremes, in_play, next_set
from coursecode.engine.stopping import next_aim
from coursecode.engine.tiles import ProductTiles, Tiles
from coursecode.kernels.items import Array
from coursecode.qp import QuadraticProgram
from coursecode.qp.finishing import asks_for_a_margin

__all__ = ["WorkingSets"]

#: A working set is solved until its violation has fallen this many times, or for this many steps a
#: row. More would be wasted, since the other multipliers are about to change its residuals.
_INNER_GAIN, _INNER_STEPS = 4, 4
#: Near the end it goes to this share of the aim, so that those changes leave it within the aim.
_PAST_THE_AIM = 0.7
#: Rows are set aside if half of them can be, from among more than this many.
_FEWEST_TO_SHRINK = 128
#: A row stays if it is within this share of the violation of being in a violating pair.
_NEARLY_IN_PLAY = 0.3
#: The rows set aside are looked at again once the violation has fallen this many times.
_GAIN_WHILE_SHRUNK = 100
#: float32 is given up after this many candidates have failed.
_FLOAT32_TRIES = 3
#: Work is counted in steps of about a microsecond: so many for each working set, one for so many
#: bytes that SMO passes over, and one for so many kernel values.
_STEPS_PER_SET, _BYTES_PER_STEP, _VALUES_PER_STEP = 200, 8000, 2000


class _Level:
    """The rows that have not been set aside, and their residuals."""

    def __init__(self, program: QuadraticProgram, rows: Array, v: Array, r: Array) -> None:
        self.rows, self.v, self.r = rows, v, r
        self.low, self.high = program.low[rows], program.high[rows]
        self.items, self.positions = program.K.distinct(rows)
        self.source: FreshRows | RowCache | None = None
        #: The last working set, and how many of its multipliers moved.
        self.chosen, self.moved = rows[:0], 0

    @property
    def state(self) -> tuple[Array, Array, Array, Array]:
        """r, v and the box, as the functions of ``selection`` take them."""
        return self.r, self.v, self.low, self.high


class WorkingSets(Descent):
    """SMO on one working set after another, within ``budget`` bytes of kernel values."""

    def __init__(
        self, program: QuadraticProgram, tol: float, budget: float, report: Callable[[float], None]
    ) -> None:
        super().__init__(program, tol)
        self.budget, self.report, gram = budget, report, program.K
        self.tiles: Tiles = gram.tiles(np.float64 if program.hard else np.float32)
        if (single := self._float32_tiles()) and not float32_suits(
            single.points, single.rows, gram.diagonal, program.low, program.high, tol
        ):
            self.tiles = gram.tiles(np.float64)
        #: How far each vᵢ has travelled since all of r was exact. It bounds the rounding in r.
        self.travel = np.zeros(len(gram))
        #: The total of the tiny multipliers that were dropped before r was corrected.
        self.traces = 0.0
        self.sets = self.failures = 0
        if program.start.any():
            every = np.arange(len(gram))
            self.r -= self._effect(every, program.start, every)
        self.dual = float(self.v @ (program.linear + self.r)) / 2

    def descend(self, goal: float, max_steps: int) -> bool:
        everything = _Level(self.program, np.arange(len(self.v)), self.v, self.r)
        self._descend(everything, goal, max_steps, may_stretch=asks_for_a_margin(self.program))
        return self.steps < max_steps

    def learn_from(self, failed: Candidate) -> None:
        """Correct r where the check computed it. Later changes are smaller, and round less."""
        gram, self.failures = self.program.K, self.failures + 1
        if not self._float32_tiles():
            return
        if self.failures < _FLOAT32_TRIES:
            self.r = self.program.linear - failed.scores
            self.traces += np.abs(self.v - failed.v).sum()
        else:
            self.tiles, self.travel = gram.tiles(np.float64), np.abs(self.v)
            self.r = self.program.linear - gram.scores(self.v, gram.linear_weights(self.v))

    def _float32_tiles(self) -> ProductTiles | None:
        tiles = self.tiles
        return tiles if isinstance(tiles, ProductTiles) and tiles.dtype == np.float32 else None

    def _trusted_scores(self, v: Array) -> Array:
        gram, scores = self.program.K, self.program.linear - self.r
        if np.ptp(scores) < NEARLY_FLAT * self.tol:
            return gram.scores(v)
        untracked = self.traces + np.abs(self.v - v).sum() + FLOAT64_ERROR * self.travel.sum()
        error = np.full((gram.copies, len(v) // gram.copies), gram.diagonal.max() * untracked)
        if single := self._float32_tiles():
            travel = self.travel.reshape(error.shape).sum(axis=0)
            error += float32_error(single.points, single.rows, travel)
        return settled_scores(self.program, v, scores, error.ravel())

    def _descend(self, level: _Level, goal: float, max_steps: int, may_stretch: bool) -> None:
        """Descend in one level's rows, while the others stand still."""
        while self.steps < max_steps:
            objective = max(abs(self.dual), abs(self.program.total))
            if not (aim := next_aim(*level.state, goal, self.tol, objective, may_stretch)):
                return
            top, bottom = extremes(*level.state)
            self.report(violation := top - bottom)
            if (live := self._live_rows(level, violation)) is None:
                self._solve_a_working_set(level, aim, top, bottom)
                continue
            level.source, before = None, level.v[live]  # free the memory
            inner = _Level(self.program, level.rows[live], before.copy(), level.r[live])
            nearer = max(goal, violation / _GAIN_WHILE_SHRUNK)
            self._descend(inner, nearer, max_steps, may_stretch and not level.v[~live].any())
            level.r[~live] -= self._effect(inner.rows, inner.v - before, level.rows[~live])
            level.v[live], level.r[live] = inner.v, inner.r
            if not inner.moved:  # rounding made the two levels disagree, so do not shrink again
                level.moved = 0

    def _live_rows(self, level: _Level, violation: float) -> Array | None:
        """Which rows to keep, if it is time to set the others aside."""
        # While a cache has space, old rows cost nothing, and shrinking would throw them away.
        has_space = level.source and not level.source.full
        if has_space or not level.moved or len(level.rows) <= _FEWEST_TO_SHRINK:
            return None
        live = in_play(*level.state, np.full(len(level.rows), _NEARLY_IN_PLAY * violation))
        return live if 2 * np.count_nonzero(live) < len(live) else None

    def _solve_a_working_set(self, level: _Level, aim: float, top: float, bottom: float) -> None:
        level.source = source = level.source or rows_among(self.tiles, level.items, self.budget)
        self.sets += 1
        if len(level.rows) <= source.set_size:
            chosen = np.arange(len(level.rows))
        else:
            chosen = next_set(*level.state, level.chosen, level.moved, source.set_size, self.sets)
            aim = max((top - bottom) / _INNER_GAIN, _PAST_THE_AIM * aim)
        rows, positions, size = level.rows[chosen], level.positions[chosen], len(chosen)
        block = source.block(positions, self.program.K.diagonal[rows])
        r, v, low, high = (values[chosen] for values in level.state)
        # Only differences of residuals matter, and those near zero keep the most digits.
        centred, most = r - (top + bottom) / 2, _INNER_STEPS * max(size, 1024)
        taken = smo_with_momentum(*block, v, centred, low, high, aim, most)
        change, level.v[chosen] = v - level.v[chosen], v
        level.r -= source.sums(block, positions, change)[level.positions]
        level.chosen, level.moved = chosen, int(np.count_nonzero(change))
        self.dual += change @ (r + level.r[chosen]) / 2
        self.travel[rows] += np.abs(change)
        self.steps += _STEPS_PER_SET + taken * (block.table[0].nbytes + 1024) // _BYTES_PER_STEP
        self.steps += level.moved * len(level.items) // _VALUES_PER_STEP

    def _effect(self, rows: Array, change: Array, others: Array) -> Array:
        """What a change in some multipliers adds to the scores of some rows."""
        moved, gram = np.flatnonzero(change), self.program.K
        self.travel[rows[moved]] += np.abs(change[moved])
        (sources, where), (items, positions) = gram.distinct(rows[moved]), gram.distinct(others)
        self.steps += len(sources) * len(items) // _VALUES_PER_STEP
        return self.tiles.sums(sources, np.bincount(where, change[moved]), items)[positions]
