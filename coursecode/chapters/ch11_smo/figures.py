"""Figures for chapter 11: solving the dual."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from coursecode.plots.common import boundary, points, rings
from coursecode.plots.style import BLUE, GREEN, GREY, INK, PURPLE, RED
from coursecode.qp import Optimum
from coursecode.qp.smo import SMOState
from coursecode.svm import DualProblem, Solution, certify

__all__ = ["climb", "objectives", "parabola", "progress", "residuals", "rounding", "step_counts"]

Array = NDArray[Any]


def objectives(problem: DualProblem, steps: Sequence[SMOState]) -> Array:
    """A row (P, D) for each step, with b read from the residuals."""
    certificates = (certify(problem, _solution(problem, step)) for step in steps)
    return np.array([(c.primal, c.dual) for c in certificates])


def _solution(problem: DualProblem, step: SMOState) -> Solution:
    return Solution.of(Optimum.at(problem.program(K=None), step.v, scores=problem.y - step.r))


def progress(
    axes: Sequence[Axes], problem: DualProblem, steps: Sequence[SMOState], values: Array, now: int
) -> Sequence[Axes]:
    """The classifier after ``now`` steps with the next pair ringed, and the objectives so far."""
    data, curves = axes
    step, X = steps[now], problem.X
    points(data, X, problem.y, size=30)
    if step.v.any():
        b = _solution(problem, step).b
        boundary(data, lambda Z: problem.kernel(Z, X) @ step.v + b, resolution=60)
    if step.pair:
        rings(data, X[list(step.pair)], colour=RED)
    data.set_title("ringed: the next pair" if step.pair else "finished")

    primal, dual = values[: now + 1].T
    curves.fill_between(range(now + 1), dual, primal, color=GREY, alpha=0.2, lw=0)
    curves.plot(primal, color=RED, ls="--", marker="o", markevery=[now], label="primal $P$")
    curves.plot(dual, color=GREEN, marker="o", markevery=[now], label="dual $D$")
    curves.set(xlim=(-1, len(steps)), ylim=(-1, 1.05 * values.max()), xlabel="steps taken")
    curves.set_title(f"gap {primal[-1] - dual[-1]:.3f}")
    curves.legend(loc="upper right")
    return axes


def residuals(ax: Axes, problem: DualProblem, step: SMOState, order: Array) -> Axes:
    """Each residual, marked by the ways in which its multiplier can move, and the violation."""
    r, place = step.r, np.argsort(order)
    rise, fall = step.v < problem.high, step.v > problem.low
    top, bottom = r[rise].max(), r[fall].min()
    ax.axhspan(bottom, top, color=RED, alpha=0.15, lw=0)
    ax.hlines([bottom, top], -1, len(r), color=RED, lw=0.8)
    for rows, marker, colour, label in [
        (rise & ~fall, "^", GREEN, "can rise"),
        (fall & ~rise, "v", PURPLE, "can fall"),
        (rise & fall, "D", INK, "both"),
    ]:
        ax.plot(place[rows], r[rows], marker, color=colour, ms=7, label=label)
    if step.pair:
        rings(ax, np.column_stack([place, r])[list(step.pair)], colour=RED, size=230)
    ax.legend(handles=ax.lines, loc="upper center", ncols=3, columnspacing=1)
    ax.set(xlim=(-1, len(r)), ylim=(-2.6, 3.2), xticks=[], ylabel="residual $r_i$")
    ax.set(xlabel="examples, in order of final residual", title=f"violation Δ = {top - bottom:.3f}")
    return ax


def parabola(ax: Axes, slope: float, eta: float, room: float) -> Axes:
    """The gain st − ηt²/2 of a step of length t, and the best t that the box allows."""
    t = np.linspace(0, 3, 121)
    best = min(slope / eta, room) if eta else room
    gain = slope * best - eta * best**2 / 2
    ax.axvspan(room, 3, color=GREY, alpha=0.2, lw=0)
    ax.axhline(0, color=GREY, lw=0.8)
    ax.plot(t, slope * t - eta * t**2 / 2, color=BLUE)
    ax.plot([0, best], [0, slope * best / 2], color=GREEN, ls=":", label="$st/2$")
    ax.plot(best, gain, "o", color=RED, ms=9, label="best step")
    ax.set(xlim=(0, 3), ylim=(-0.5, 2.7), xlabel="length of the step, $t$", ylabel="gain in $D$")
    ax.set_title(f"{'clipped' if best == room else 'full'} step: $t$ = {best:.2f}, gain {gain:.2f}")
    ax.legend(loc="upper left")
    return ax


def rounding(ax: Axes, shifts: Array, errors: Array, bounds: Array) -> Axes:
    """The worst float32 error, and its bound, as the data move away from the origin."""
    ax.loglog(shifts, bounds, color=RED, ls="--", label="bound")
    ax.loglog(shifts, errors, "o-", color=BLUE, label="largest error")
    ax.set(xlabel="shift of each coordinate, in units of σ", ylabel="error in the exponent")
    ax.legend()
    return ax


def step_counts(ax: Axes, counts: Mapping[str, int]) -> Axes:
    """A bar for the number of steps that each rule took."""
    bars = ax.barh(list(counts), list(counts.values()), color=BLUE, height=0.6)
    ax.bar_label(bars, fmt="{:,.0f}", padding=4)
    ax.set(xlim=(0, 1.25 * max(counts.values())), xlabel="steps taken")
    ax.locator_params(axis="x", nbins=5)
    ax.invert_yaxis()
    return ax


def climb(ax: Axes, stretched: Sequence[float], original: Sequence[float]) -> Axes:
    """Two runs on logarithmic axes, given (d* − D)/d* at each step until it is below 0.001."""
    for shortfalls, line, colour, label in [
        (stretched, "-", RED, "stretched"),
        (original, "--", BLUE, "original"),
    ]:
        steps, left = np.arange(1, len(shortfalls)), np.maximum(shortfalls[1:], 1e-3)
        ax.plot(np.log10(steps), np.log10(left), line, color=colour, label=label)
        ax.plot(np.log10(steps[-1]), np.log10(left[-1]), "o", color=colour)
    ax.set(xlim=(0, 5), ylim=(-3.2, 0.9), xlabel="steps taken", ylabel="$(d^* - D)\\,/\\,d^*$")
    ax.set_xticks(range(6), [f"{10**power:,}" for power in range(6)])
    ax.set_yticks([0, -1, -2, -3], ["1", "0.1", "0.01", "0.001"])
    ax.set_title(f"{len(stretched) - 1:,} steps, against {len(original) - 1:,}")
    ax.legend(loc="upper center", ncols=2)
    return ax
