"""The rows of K among some items: kept in a cache, or computed again when that is cheaper.

Both classes give SMO its block of K, and then sum the rows whose multipliers it has moved.
A ``position`` is a place among the items.
"""

import math

import numpy as np

from coursecode.engine.compiler import compiled
from coursecode.engine.products import padded_table, panels_of
from coursecode.engine.smo import Block, Source
from coursecode.engine.sums import add_rows
from coursecode.engine.threads import shares, spread
from coursecode.engine.tiles import ProductTiles, Tiles
from coursecode.kernels.items import Array, Items

__all__ = ["FreshRows", "RowCache", "rows_among"]

#: Columns made ready may take this much on top of the budget, so that a small one is not slow.
_FREE_COLUMN_BYTES = 64e6
#: Values that cost less than this, or rows that cost less than this, are quicker computed again.
_CHEAP_VALUE, _CHEAP_ROW = 72, 2e5


def rows_among(tiles: Tiles, items: Array, budget: float) -> "FreshRows | RowCache":
    """The quicker source of rows, within a budget of memory."""
    if isinstance(tiles, ProductTiles) and tiles.cost < max(_CHEAP_VALUE, _CHEAP_ROW / len(items)):
        return FreshRows(tiles, items, budget)
    return RowCache(tiles, items, budget if tiles.worth_keeping else 0)


class FreshRows:
    """Keeps only the rows of the last block, which SMO itself computes as it needs them."""

    full = True

    def __init__(self, tiles: ProductTiles, items: Array, budget: float) -> None:
        self.tiles, self.items = tiles, items
        affordable = max(math.isqrt(int(budget) // np.dtype(tiles.dtype).itemsize), 256)
        #: With an eighth of the rows, SMO's steps take about as long as the sums that follow them.
        self.set_size = min(max(len(items) // 8, 1024), 4096, affordable)
        #: The last block and its rows, if it held every item and so may be asked for again.
        self.kept: tuple[Block, Array] | None = None

    def block(self, positions: Array, diagonal: Array) -> Block:
        """K among these items."""
        points, rows, size = self.tiles.points, self.items[positions], len(positions)
        if self.kept and np.array_equal(rows, self.kept[1]):
            return self.kept[0]
        table, slots = padded_table(size, size, self.tiles.dtype), np.full(size, -1)
        block = Block(table, slots, diagonal, Source(points, rows, panels_of(points, rows)))
        self.kept = (block, rows) if size >= len(self.items) else None
        return block

    def sums(self, block: Block, positions: Array, weights: Array) -> Array:
        """weights @ K[positions, all the items], once SMO has worked on their block."""
        moved, inside = weights.nonzero()[0], np.zeros(len(positions))
        add_rows(inside, block.table, 0, block.slots[moved], weights[moved])
        sums, is_outside = np.empty(len(self.items)), np.ones(len(self.items), bool)
        sums[positions], is_outside[positions] = inside, False
        if len(outside := is_outside.nonzero()[0]):
            rows = self.items[positions[moved]]
            sums[outside] = self.tiles.sums(rows, weights[moved], self.items[outside])
        return sums


@compiled()
def _assemble(K: Array, table: Array, slots: Array, positions: Array, among_new: Array) -> None:
    """Fill in the block K from the rows that have slots, and from the block among the others."""
    old, new = (slots >= 0).nonzero()[0], (slots < 0).nonzero()[0]
    for i in old:
        for t in range(len(positions)):
            K[i, t] = table[slots[i], np.uint64(positions[t])]
    for first in range(0, len(old), 8):  # a few rows at a time, so that they stay in the cache
        for i in new:
            for t in range(first, min(first + 8, len(old))):
                K[i, old[t]] = K[old[t], i]
    for a, i in enumerate(new):
        for b, j in enumerate(new):
            K[i, j] = among_new[a, b]


class RowCache:
    """Keeps rows within a budget of memory.

    Columns made ready for the matrix product are paid for first. What is left holds rows, and the
    least recently used row makes way for a new one.
    """

    set_size = 512

    def __init__(self, tiles: Tiles, items: Array, budget: float) -> None:
        self.tiles, self.items, n = tiles, items, len(items)
        self.parts = shares(n, 128 * tiles.cost, tiles.most_columns)
        self.ready: dict[int, Items] = {}
        #: Columns past this are made ready afresh each time.
        self.ready_limit = (budget + _FREE_COLUMN_BYTES) // tiles.column_bytes
        spare = budget - max(tiles.column_bytes * n - _FREE_COLUMN_BYTES, 0)
        capacity = int(min(max(spare, 0) // (np.dtype(tiles.dtype).itemsize * n), n))
        self.table = padded_table(capacity, n, tiles.dtype)
        self.slot_of, self.position_in = np.full(n, -1), np.full(capacity, -1)
        # Unused slots are taken in order, so that memory that is not needed is never touched.
        self.last_used, self.clock = np.arange(-capacity, 0), 0

    @property
    def full(self) -> bool:
        """Whether a new row would push another out."""
        return not (self.last_used < 0).any()

    def block(self, positions: Array, diagonal: Array) -> Block:
        """K among these items."""
        tiles, slots = self.tiles, self.slot_of[positions]
        rows, size = self.items[positions[slots < 0]], len(positions)
        K, among_new = (
            padded_table(size, size, tiles.dtype),
            padded_table(len(rows), len(rows), tiles.dtype),
        )
        if len(rows):
            columns, every = tiles.columns(rows), np.arange(len(rows))
            spread(
                lambda part: tiles.fill(among_new, every[part], 0, rows[part], columns),
                shares(len(rows), len(rows) * tiles.cost),
                threaded=tiles.threaded,
            )
        _assemble(K, self.table, slots, positions, among_new)
        return Block.in_table(K)

    def sums(self, block: Block, positions: Array, weights: Array) -> Array:
        """weights @ K[positions, all the items]."""
        merged = np.bincount(positions, weights, len(self.items))  # an item may be listed twice
        positions = merged.nonzero()[0]
        new = self._claim_slots(positions)
        slots, weights = self.slot_of[positions], merged[positions]
        new_slots, new_rows, kept = self.slot_of[new], self.items[new], slots >= 0
        sums = np.zeros(len(self.items))
        if not kept.all():
            sums = self.tiles.sums(self.items[positions[~kept]], weights[~kept], self.items)
        slots, weights = slots[kept], weights[kept]

        def add(index: int) -> None:
            part = self.parts[index]
            if len(new):
                self.tiles.fill(self.table, new_slots, part.start, new_rows, self._columns(index))
            add_rows(sums[part], self.table, part.start, slots, weights)

        spread(add, range(len(self.parts)), threaded=self.tiles.threaded)
        return sums

    def _columns(self, index: int) -> Items:
        if index in self.ready:
            return self.ready[index]
        columns = self.tiles.columns(self.items[self.parts[index]])
        if self.parts[index].stop <= self.ready_limit:
            self.ready[index] = columns
        return columns

    def _claim_slots(self, positions: Array) -> Array:
        """Give slots to as many of the rows that lack one as fit, and return those positions."""
        self.clock += 1
        slots = self.slot_of[positions]
        self.last_used[slots[slots >= 0]] = self.clock
        new = positions[slots < 0][: len(self.last_used) - np.count_nonzero(slots >= 0)]
        slots = self.last_used.argpartition(len(new) - 1)[: len(new)] if len(new) else new
        evicted = self.position_in[slots]
        self.slot_of[evicted[evicted >= 0]] = -1
        self.position_in[slots], self.last_used[slots], self.slot_of[new] = new, self.clock, slots
        return new
