"""Weighted sums of kernel values, in float64 and a tile at a time."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse

from coursecode.engine.compiler import compiled
from coursecode.engine.expansion import Expansion, expand
from coursecode.engine.products import fill, padded_table, panels_of, weighted_sums
from coursecode.engine.threads import share_the_cores, shares, slices, spread
from coursecode.engine.tiles import TILE_COLUMNS, TILE_ROWS, evaluate
from coursecode.kernels import Kernel
from coursecode.kernels.items import Array, Items, dense

__all__ = ["OVERFLOW", "add_rows", "finite", "kernel_sums", "sums_by_expansion"]

OVERFLOW = "The kernel's values overflow on these data. Scale the features."
#: The most numbers in a thread's copy of some rows, or in one set of panels: 8 MB of them.
_LARGEST_COPY = 2**20
#: So few values take no longer in NumPy, which has nothing to compile.
_FEW_VALUES = 2**15


@compiled("contract", "reassoc")
def add_rows(sums: Array, table: Array, first: int, rows: Array, weights: Array) -> None:
    """sums += Σₖ weightsₖ · table[rowsₖ, first:], in float64 whatever the table holds."""
    whole = len(rows) - len(rows) % 4
    for k in range(0, whole, 4):
        a, b, c, d = weights[k], weights[k + 1], weights[k + 2], weights[k + 3]
        A, B = table[rows[k]][first:], table[rows[k + 1]][first:]
        C, D = table[rows[k + 2]][first:], table[rows[k + 3]][first:]
        for t in range(len(sums)):
            sums[t] += a * A[t] + b * B[t] + c * C[t] + d * D[t]
    for k in range(whole, len(rows)):
        a, A = weights[k], table[rows[k]][first:]
        for t in range(len(sums)):
            sums[t] += a * A[t]


@compiled()
def _add_product(sums: Array, starts: Array, rows: Array, weights: Array, table: Array) -> None:
    """sums += (CSR matrix) @ table: several times quicker than SciPy's product."""
    for p in range(len(sums)):
        entries = slice(starts[p], starts[p + 1])
        add_rows(sums[p], table, 0, rows[entries], weights[entries])


def kernel_sums(kernel: Kernel, centres: Items, weights: Items, X: Items) -> Array:
    """Σⱼ weights[p, j] k(centresⱼ, xᵢ) in row i and column p. The weights may be sparse."""
    if not centres.shape[0]:
        return np.zeros((X.shape[0], weights.shape[0]))
    with share_the_cores(), np.errstate(over="ignore", invalid="ignore"):  # reported below
        is_small = centres.shape[0] * X.shape[0] <= _FEW_VALUES
        expansion = None if is_small else expand(kernel, centres)
        if expansion and weights.shape[0] == 1:
            every, all_centres = np.arange(X.shape[0]), np.arange(centres.shape[0])
            v = np.array(dense(weights)[0], float)
            return sums_by_expansion(expansion, centres, all_centres, v, X, every)[:, None]
        return finite(_sums_by_tiles(kernel, expansion, centres, weights, X))


def sums_by_expansion(
    expansion: Expansion, Z: Items, centres: Array, weights: Array, X: Items, rows: Array
) -> Array:
    """weights @ k(Z[centres], X[rows])."""
    sums, most = np.zeros(len(rows)), max(_LARGEST_COPY // X.shape[1], 256)
    for some in slices(len(centres), most):
        count = some.stop - some.start
        panels = panels_of(expansion.points(Z, centres[some]), np.arange(count))

        def add(part: slice, panels: Array = panels, weights: Array = weights[some]) -> None:
            points = expansion.points(X, rows[part])
            weighted_sums(sums[part], points, np.arange(len(points.h)), panels, weights)

        spread(add, shares(len(rows), 2 * count * (X.shape[1] + 24), most))
    return finite(sums)


def _sums_by_tiles(
    kernel: Kernel, expansion: Expansion | None, centres: Items, weights: Items, X: Items
) -> Array:
    groups = slices(centres.shape[0], TILE_ROWS)
    adders = [_adder(weights[:, group]) for group in groups]
    points = expansion.points(centres, np.arange(centres.shape[0])) if expansion else None
    sums = np.empty((X.shape[0], weights.shape[0]))

    def tiles(items: Items) -> Iterator[Array]:
        """k(group, items) for each group of centres."""
        if expansion is None:
            yield from (evaluate(kernel, centres[group], items) for group in groups)
            return
        every, table = np.arange(items.shape[0]), padded_table(TILE_ROWS, items.shape[0], float)
        panels = panels_of(expansion.points(items, every), every)
        for rows in (np.arange(group.start, group.stop) for group in groups):
            fill(table, rows - rows[0], 0, points, rows, panels)
            yield table

    def add(part: slice) -> None:
        found = np.zeros((weights.shape[0], part.stop - part.start))
        with np.errstate(over="ignore", invalid="ignore"):  # the caller reports it
            for add_product, table in zip(adders, tiles(X[part]), strict=True):
                add_product(found, table)
        sums[part] = found.T

    width = TILE_ROWS if expansion else TILE_COLUMNS
    spread(add, slices(X.shape[0], width), threaded=kernel.numeric)
    return sums


def _adder(weights: Items) -> Callable[[Array, Array], object]:
    """The function that adds weights @ table to some sums, leaving out the table's padding."""
    if not sparse.issparse(weights):
        rows = weights.shape[1]
        return lambda sums, table: np.add(sums, weights @ table[:rows, : sums.shape[1]], out=sums)
    stored = weights.indptr.astype(np.int64), weights.indices.astype(np.int64), weights.data
    return lambda sums, table: _add_product(sums, *stored, np.ascontiguousarray(table))


def finite(sums: Array) -> Array:
    """The sums, unless one has overflowed."""
    if not np.isfinite(sums).all():
        raise OverflowError(OVERFLOW)
    return sums
