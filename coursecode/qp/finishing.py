"""Remove the two traces of rounding that would mislead, from any solver's answer."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from coursecode.kernels.items import Array
from coursecode.qp.program import Optimum, QuadraticProgram

__all__ = ["asks_for_a_margin", "finished"]

#: f counts as constant if it varies by less than this over the training rows.
_FLAT = 1e-9
#: w counts as cancelled if it is shorter than this share of the total length of its terms.
_CANCELLED = 1e-6


def finished(
    program: QuadraticProgram,
    v: Array,
    scores: Array,
    w: Array | None,
    diagonal: Array,
    noise: float = 0.0,
) -> Iterator[Optimum]:
    """Versions of the answer, the best first, for the certificate to try.

    ``diagonal`` is that of K, and ``noise`` is how much of a score may be rounding.
    """
    optimum = Optimum.at(program, v, scores, w)
    if (
        scores.max() - scores.min() <= _FLAT + 8 * noise
        and optimum.w_squared <= (_CANCELLED * np.abs(v) @ np.sqrt(np.abs(diagonal))) ** 2
    ):
        # The optimum is w = 0. What is left of w has a random direction, and a huge false margin.
        if w is None:
            yield replace(optimum, w_squared=0.0)
        else:
            yield Optimum.at(program, v, 0 * scores, np.zeros(len(w)))
    if factor := _stretch(program, optimum, noise):
        yield optimum.scaled(factor)
    yield optimum


def _stretch(program: QuadraticProgram, optimum: Optimum, noise: float) -> float:
    """The factor that lifts every functional margin to 1, or 0 if there is no call for one.

    A large C multiplies the smallest shortfall into a large loss. If no multiplier is at C, then no
    point should fall short at all, and stretching f slightly sees to that.
    """
    rounding = 4 * noise + 1e-14 * (1 + abs(optimum.b))
    with np.errstate(divide="ignore", invalid="ignore"):
        smallest = float(((optimum.scores + optimum.b) / program.linear).min()) - rounding
    if not 0.5 < smallest < 1:
        return 0.0
    C, sizes = program.high - program.low, np.abs(optimum.v)
    if smallest > 1 - 1e-9 and C.max() * len(C) < 1e3 * sizes.sum():
        return 0.0  # the loss is under a millionth of the objective, so keep the exact answer
    return 1 / smallest if asks_for_a_margin(program) and (sizes < smallest * C).all() else 0.0


def asks_for_a_margin(program: QuadraticProgram) -> bool:
    """Whether each loss is zero once f is far enough from 0 on one side, as for a classifier."""
    return not program.total and bool(((program.high + program.low) * program.linear > 0).all())
