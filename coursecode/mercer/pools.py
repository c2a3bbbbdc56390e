"""Where a search for a counterexample looks: pools of points, the roundest first."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from coursecode.kernels.items import Array
from coursecode.mercer.measures import Interval
from coursecode.mercer.values import listed

__all__ = ["Box", "Region", "pools", "region_around", "spell"]

_WHOLE_LIST = 250


@dataclass(frozen=True)
class Box:
    """The vectors x with low ≤ x ≤ high in every coordinate, such as ``Box([0, 0], [1, 2])``."""

    low: Any
    high: Any

    def __post_init__(self) -> None:
        if np.ndim(self.low) != 1 or np.shape(self.low) != np.shape(self.high) or not len(self.low):
            raise ValueError("A box needs two corners of one length, as in Box([0, 0], [1, 2]).")
        for ends in zip(self.low, self.high, strict=True):
            Interval(*ends)


@dataclass(frozen=True)
class Region:
    """Bounds between which points may move: numbers for an interval, vectors for a box."""

    low: Array
    high: Array

    def items(self, coordinates: Any) -> list[Any]:
        """Rows of coordinates, as items for a kernel."""
        return listed(np.reshape(coordinates, (-1, *self.low.shape)))

    def random(self, n: int, rng: np.random.Generator) -> Array:
        """n points drawn uniformly."""
        return rng.uniform(self.low, self.high, (n, *self.low.shape))


def region_around(domain: Any) -> Region | None:
    """The bounds of an interval, a box or a list of floats or float vectors; otherwise None."""
    if isinstance(domain, Interval | Box):
        return Region(np.array(domain.low, dtype=float), np.array(domain.high, dtype=float))
    numeric = all(isinstance(x, int | float | np.number | np.ndarray) for x in domain)
    if numeric and len({np.shape(x) for x in domain}) == 1:
        X = np.array(domain)
        if X.dtype.kind == "f" and np.isfinite(X).all():
            return Region(np.array(X.min(axis=0), float), np.array(X.max(axis=0), float))
    return None


def spell(item: Any) -> str:
    """An item as a student would write it."""
    if isinstance(item, np.ndarray):
        return f"({', '.join(map(spell, item.tolist()))})"
    if isinstance(item, set | frozenset):
        return "{" + ", ".join(sorted(map(spell, item))) + "}"
    if isinstance(item, float | np.number):
        return str(item).removesuffix(".0")
    return repr(item)


def pools(domain: Interval | Box | list[Any]) -> Iterator[list[Any]]:
    """Sets of points whose Gram matrices are worth a look."""
    rng = np.random.default_rng(0)
    if isinstance(domain, list):
        yield from (domain[:12], domain[:40], domain[:_WHOLE_LIST])
        for _ in range(3 if len(domain) > _WHOLE_LIST else 0):
            yield [domain[i] for i in np.sort(rng.choice(len(domain), 150, replace=False))]
        return

    region = region_around(domain)
    assert region is not None
    low, high = np.atleast_1d(region.low, region.high)
    few, many = {1: (11, 60), 2: (4, 9)}.get(len(low), (3, 5))
    anchors = [np.clip(0, low, high), low, (low + high) / 2, high]
    seen = set()
    # In many dimensions, the same few axes and coordinates come up again and again.
    ticks_of, width = cache(_ticks), cache(lambda coordinate: len(spell(coordinate)))
    for level, step in enumerate(_round_steps(high - low)):
        # Small grids at every scale, and a large one at each scale near the domain's own.
        grids = [(anchor, few) for anchor in anchors] + [(anchors[2], many)] * (3 < level < 9)
        for anchor, count in grids:
            axes = zip(low.tolist(), high.tolist(), anchor.tolist(), strict=True)
            ticks = tuple(ticks_of(*axis, step, count) for axis in axes)
            if all(ticks) and ticks not in seen:
                seen.add(ticks)
                points = region.items(_grid(ticks, 27 if count == few else 81, rng))
                yield sorted(
                    points, key=lambda x: (sum(map(width, np.ravel(x).tolist())), np.abs(x).sum())
                )
    yield region.items([low, high])  # the ends need not be round
    # Round points may all be special: sin(πx) vanishes on the whole numbers.
    digits = 3 - math.floor(math.log10((high - low).min()))
    yield region.items(region.random(60, rng).round(digits).clip(region.low, region.high) + 0.0)


def _round_steps(widths: Array) -> list[Fraction]:
    """..., 10, 5, 2, 1, 0.5, ...: from the domain's width down to a thousandth of it, or of 1."""
    top = math.floor(math.log10(widths.max()))
    bottom = min(math.floor(math.log10(widths.min())), 0) - 3
    powers = [p for p in range(top, bottom - 1, -1) if p > top - 4 or p < bottom + 6]
    return [digit * Fraction(10) ** power for power in powers for digit in (5, 2, 1)]


def _ticks(low: float, high: float, anchor: float, step: Fraction, count: int) -> tuple[float, ...]:
    """The multiples of step in [low, high] that lie nearest to the anchor."""
    centre = round(Fraction(anchor) / step)
    nearest = sorted(range(centre - count, centre + count + 1), key=lambda i: abs(i - centre))
    ticks = (i * step.numerator / step.denominator for i in nearest)
    return tuple(sorted([tick for tick in ticks if low <= tick <= high][:count]))


def _grid(ticks: tuple[tuple[float, ...], ...], most: int, rng: np.random.Generator) -> Array:
    """The grid with these ticks. If it is too large: one line of it, and random points."""
    if math.prod(map(len, ticks)) <= most:
        return np.array(list(itertools.product(*ticks)))
    runs = ((axis, len(list(same))) for axis, same in itertools.groupby(ticks))
    points = np.vstack([rng.choice(axis, (count, most)) for axis, count in runs]).T
    points[: len(ticks[0])] = [min(axis, key=abs) for axis in ticks]
    points[: len(ticks[0]), 0] = ticks[0]
    return np.unique(points, axis=0)
