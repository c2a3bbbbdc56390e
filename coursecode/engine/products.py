"""Kernel values of the form link(x·z + h(x) + h(z)), computed and used while in the fastest cache.

A library's matrix product would write every x·z to memory, for ``exp`` to read back. With few
features that costs several times as much as the arithmetic. The layout is the usual one for matrix
products: one side is copied into *panels*, which hold the first coordinate of 16 points (8 in
float64), then their second coordinate, and so on.
"""

from typing import Any, NamedTuple

import numpy as np

from coursecode.engine.compiler import compiled, inlined
from coursecode.engine.exponential import two_to_the
from coursecode.engine.lanes import (
    LANE_BYTES,
    aligned,
    filled,
    lane_count,
    load,
    load_double,
    multiply_add,
    store,
    total,
)
from coursecode.kernels.items import Array

__all__ = [
    "EXPONENTIAL",
    "LONGEST_SUM",
    "ROWS_AT_ONCE",
    "Points",
    "fill",
    "padded_table",
    "panels_of",
    "weighted_sums",
]

#: The ``degree`` that stands for the link t ↦ 2ᵗ.
EXPONENTIAL = -1
#: An inner product is summed this many terms at a time, which keeps its rounding error small.
LONGEST_SUM = 64
#: Six dense rows times one panel fill the processor's registers, as does one row times four panels.
ROWS_AT_ONCE, _PANELS = 6, 4
#: Panels are used in runs of at most this many, and this many bytes, which the cache can hold.
_RUN, _RUN_BYTES = 16, 2**18


class Points(NamedTuple):
    """Rows for which k(xᵢ, xⱼ) = link(xᵢ·xⱼ + hᵢ + hⱼ)."""

    #: The rows one after another. If they are sparse, the next two are as in a CSR matrix.
    values: Array
    starts: Array
    features: Array
    h: Array
    squared_norms: Array
    width: int
    #: The link is t ↦ t to this power, unless it is ``EXPONENTIAL``.
    degree: int


def padded_table(rows: int, columns: int, dtype: Any) -> Array:
    """An empty, aligned table with space in each row for the panels of so many points."""
    size = np.dtype(dtype).itemsize
    width = columns + -columns % (_PANELS * LANE_BYTES // size)
    spare = np.empty(rows * width + LANE_BYTES, dtype)  # NumPy asks for huge pages; numba does not
    first = -spare.__array_interface__["data"][0] % LANE_BYTES // size
    return spare[first : first + rows * width].reshape(rows, width)


@compiled()
def panels_of(points: Points, rows: Array) -> Array:
    """These rows as panels, each followed by its h. Zeros make up a whole number of fours."""
    values, width, lanes = points.values, points.width, lane_count(points.values)
    count = -(-len(rows) // (_PANELS * lanes)) * _PANELS
    flat = aligned(values, count * (width + 1) * lanes)
    for t in range(len(flat)):
        flat[t] = 0
    panels = flat.reshape(count, width + 1, lanes)
    for k in range(len(rows)):
        i, panel, lane = rows[k], k // lanes, k % lanes
        if len(points.starts):
            for t in range(points.starts[i], points.starts[i + 1]):
                panels[panel, points.features[t], lane] += values[t]
        else:
            for t in range(width):
                panels[panel, t, lane] = values[np.uint64(i * width + t)]
        panels[panel, width, lane] = points.h[i]
    return panels


@inlined
def _link(points: Points, out: Array, start: int, stop: int) -> None:
    """Turn the products in out[start:stop] into kernel values."""
    lanes = lane_count(out)
    if points.degree == EXPONENTIAL:
        for at in range(start, stop, 2 * lanes):
            store(out, at, two_to_the(load_double(out, at), out.itemsize == 4))
    else:
        for at in range(start, stop, lanes):
            t, value = load(out, at), filled(out, 1)
            for _ in range(points.degree):
                value = value * t
            store(out, at, value)


@inlined
def _fill_row(out: Array, at: int, points: Points, i: int, panels: Array) -> None:
    """Write to out[at:] the kernel between row i and the panels' points."""
    lanes, width, is_sparse = lane_count(out), points.width, len(points.starts) > 0
    start = points.starts[i] if is_sparse else i * width
    stop = points.starts[i + 1] if is_sparse else start + width
    step, h = (width + 1) * lanes, points.h[i]
    for panel in range(0, len(panels), _PANELS):
        z = panel * step + width * lanes
        A, B = load(panels, z) + h, load(panels, z + step) + h
        C, D = load(panels, z + 2 * step) + h, load(panels, z + 3 * step) + h
        for first in range(start, stop, LONGEST_SUM):
            a = b = c = d = filled(out, 0)
            for t in range(first, first + LONGEST_SUM if first + LONGEST_SUM < stop else stop):
                feature = points.features[np.uint64(t)] if is_sparse else t - start
                x, z = points.values[np.uint64(t)], panel * step + feature * lanes
                a = multiply_add(x, load(panels, z), a)
                b = multiply_add(x, load(panels, z + step), b)
                c = multiply_add(x, load(panels, z + 2 * step), c)
                d = multiply_add(x, load(panels, z + 3 * step), d)
            A, B, C, D = A + a, B + b, C + c, D + d
        for k, sums in enumerate((A, B, C, D)):
            store(out, at + (panel + k) * lanes, sums)
    _link(points, out, at, at + len(panels) * lanes)


@inlined
def _fill_six_rows(
    out: Array, slots: Any, column: int, points: Points, rows: Any, panels: Array
) -> None:
    """As :func:`_fill_row`, for six dense rows, to out[slots, column:]. A load serves all six."""
    lanes, width, x, h = lane_count(out), points.width, points.values, points.h
    i, j, k, m, n, p = rows
    for panel in range(len(panels)):
        start = panel * (width + 1) * lanes
        for first in range(0, width, LONGEST_SUM):
            a = b = c = d = e = f = filled(out, 0)
            for t in range(first, first + LONGEST_SUM if first + LONGEST_SUM < width else width):
                z = load(panels, start + t * lanes)
                a = multiply_add(x[np.uint64(i * width + t)], z, a)
                b = multiply_add(x[np.uint64(j * width + t)], z, b)
                c = multiply_add(x[np.uint64(k * width + t)], z, c)
                d = multiply_add(x[np.uint64(m * width + t)], z, d)
                e = multiply_add(x[np.uint64(n * width + t)], z, e)
                f = multiply_add(x[np.uint64(p * width + t)], z, f)
            z = load(panels, start + width * lanes)
            for row, sums in enumerate((a, b, c, d, e, f)):
                to = slots[row] * out.shape[1] + column + panel * lanes
                store(out, to, sums + (load(out, to) if first else z + h[np.uint64(rows[row])]))
    for slot in slots:
        to = slot * out.shape[1] + column
        _link(points, out, to, to + len(panels) * lanes)


@inlined
def _six(array: Array, k: int) -> Any:
    return array[k], array[k + 1], array[k + 2], array[k + 3], array[k + 4], array[k + 5]


@inlined
def _run_length(panels: Array) -> int:
    return min(_RUN, max(_RUN_BYTES // (panels.shape[1] * LANE_BYTES * _PANELS), 1) * _PANELS)


@compiled()
def fill(
    table: Array, slots: Array, column: int, points: Points, rows: Array, panels: Array
) -> None:
    """table[slots, column:] = the kernel between these rows and the panels' points, padding too."""
    run, width = _run_length(panels), table.shape[1]
    in_sixes = 0 if len(points.starts) else len(rows) - len(rows) % ROWS_AT_ONCE
    for first in range(0, len(panels), run):
        some, shift = panels[first : first + run], column + first * panels.shape[2]
        for k in range(0, in_sixes, ROWS_AT_ONCE):
            _fill_six_rows(table, _six(slots, k), shift, points, _six(rows, k), some)
        for k in range(in_sixes, len(rows)):
            _fill_row(table, slots[k] * width + shift, points, rows[k], some)


@compiled()
def weighted_sums(sums: Array, points: Points, rows: Array, panels: Array, weights: Array) -> None:
    """Add Σⱼ weightsⱼ k(xᵢ, zⱼ) to ``sums`` for each of these rows, where the z are in the panels.

    Each term is rounded at most 22 times before it is added to the float64 sum.
    """
    run, lanes, slots = _run_length(panels), panels.shape[2], np.arange(2 * ROWS_AT_ONCE)
    tile = aligned(panels, len(slots) * run * lanes).reshape(len(slots), run * lanes)
    some_weights = aligned(panels, run * lanes)
    for first in range(0, len(panels), run):
        some_panels = panels[first : first + run]
        for j in range(run * lanes):
            some_weights[j] = weights[first * lanes + j] if first * lanes + j < len(weights) else 0
        for k in range(0, len(rows), len(slots)):
            some_rows = rows[k : k + len(slots)]
            fill(tile, slots, np.int64(0), points, some_rows, some_panels)
            for slot in range(len(some_rows)):
                partial = filled(tile, 0)
                for at in range(0, len(some_panels) * lanes, lanes):
                    values = load(tile, slot * run * lanes + at)
                    partial = multiply_add(values, load(some_weights, at), partial)
                sums[k + slot] += total(partial)
