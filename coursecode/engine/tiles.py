"""Kernel values a tile at a time, so that no n × n matrix is ever held.

Rows and columns are given by their positions in the data.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from scipy import sparse

from coursecode.engine.expansion import Expansion
from coursecode.engine.precomputed import Precomputed
from coursecode.engine.products import fill, panels_of, weighted_sums
from coursecode.engine.threads import shares, slices, spread
from coursecode.kernels import Kernel
from coursecode.kernels.items import Array, Items

__all__ = ["TILE_COLUMNS", "TILE_ROWS", "AnyTiles", "ProductTiles", "Tiles", "evaluate"]

#: A tile of this size stays in the processor's cache from one NumPy operation to the next.
TILE_ROWS, TILE_COLUMNS = 256, 1024
#: The link costs as much as this many terms of a dense inner product, and a sparse term as this.
_LINK_COST, _SPARSE_COST = 16, 3


def evaluate(kernel: Kernel, few: Items, many: Items) -> Array:
    """k(few, many). SciPy copies the second of two sparse factors, so a tiny one goes there."""
    if sparse.issparse(many) and 64 * few.shape[0] < many.shape[0]:
        return kernel.evaluate(many, few).T
    return kernel.evaluate(few, many)


class Tiles(ABC):
    """The values of one kernel among one set of items."""

    dtype: Any
    #: About what one value costs, in terms of a dense inner product in float32.
    cost: float
    #: False if the values are in memory already.
    worth_keeping = True
    #: Whether several threads may ask at once.
    threaded: bool
    #: About how much memory one item takes as a column, and the most columns to ask for at once.
    column_bytes: int
    most_columns: int

    @abstractmethod
    def columns(self, columns: Array) -> Items:
        """These items, made ready for :meth:`fill`."""

    @abstractmethod
    def fill(self, table: Array, slots: Array, first: int, rows: Array, columns: Items) -> None:
        """table[slots, first:] = K[rows, columns]. The table is a ``padded_table``."""

    @abstractmethod
    def sums(self, rows: Array, weights: Array, columns: Array) -> Array:
        """weights @ K[rows, columns], in float64."""


class AnyTiles(Tiles):
    """For any kernel, from its own ``evaluate``."""

    dtype, cost = np.float64, 500

    def __init__(self, kernel: Kernel, X: Items) -> None:
        self.kernel, self.X, self.threaded = kernel, X, kernel.numeric
        self.worth_keeping = not isinstance(kernel, Precomputed)
        self.column_bytes = 16 * (X.nnz // X.shape[0] + 3) if sparse.issparse(X) else X[:1].nbytes
        self.most_columns = 4 * TILE_COLUMNS if sparse.issparse(X) else TILE_COLUMNS

    def columns(self, columns: Array) -> Items:
        return self.X[columns]

    def fill(self, table: Array, slots: Array, first: int, rows: Array, columns: Items) -> None:
        for some in slices(len(rows), TILE_ROWS):
            tile = evaluate(self.kernel, self.columns(rows[some]), columns)
            table[slots[some], first : first + tile.shape[1]] = tile

    def sums(self, rows: Array, weights: Array, columns: Array) -> Array:
        groups = [
            (weights[some], self.columns(rows[some])) for some in slices(len(rows), TILE_ROWS)
        ]
        sums = np.empty(len(columns))

        def add(part: slice) -> None:
            items = self.columns(columns[part])
            sums[part] = sum(w @ evaluate(self.kernel, group, items) for w, group in groups)

        spread(add, slices(len(columns), self.most_columns), threaded=self.threaded)
        return sums


class ProductTiles(Tiles):
    """For a kernel with an expansion, from a copy of the rows as ``dtype``."""

    threaded = True

    def __init__(self, expansion: Expansion, X: Items, dtype: Any) -> None:
        self.dtype, size = dtype, np.dtype(dtype).itemsize
        self.rows = np.arange(X.shape[0])
        self.points = expansion.points(X, self.rows, dtype)
        terms = (
            len(self.points.values) / X.shape[0] * (_SPARSE_COST if expansion.mostly_zero else 1)
        )
        self.cost = (terms + _LINK_COST) * size / 4
        self.column_bytes = size * (X.shape[1] + 1)
        self.most_columns = max(2**23 // self.column_bytes, 256)

    def columns(self, columns: Array) -> Items:
        return panels_of(self.points, columns)

    def fill(self, table: Array, slots: Array, first: int, rows: Array, columns: Items) -> None:
        fill(table, slots, first, self.points, rows, columns)

    def sums(self, rows: Array, weights: Array, columns: Array) -> Array:
        sums = np.zeros(len(columns))
        for some in slices(len(rows) if len(columns) else 0, self.most_columns):
            panels = panels_of(self.points, rows[some])

            def add(part: slice, panels: Array = panels, weights: Array = weights[some]) -> None:
                weighted_sums(sums[part], self.points, columns[part], panels, weights)

            spread(add, shares(len(columns), self.cost * (some.stop - some.start)))
        return sums
