"""When SMO may stop: a forecast of the certificate, which costs far less than the certificate."""

from coursecode.engine.compiler import compiled
from coursecode.engine.selection import extremes
from coursecode.kernels.items import Array

__all__ = ["intercept", "next_aim", "slack_and_gap"]

#: SMO stops when the certificate should pass with this share of tol, a little less than it allows.
_FORECAST_SHARE = 0.85
#: SMO aims a little lower than it needs to, since its residuals are float32 and the gap is only
#: roughly in proportion to the violation. It never aims more than a thousand times lower at once.
_SHORT_OF_GOAL, _SHORT_OF_FORECAST, _DEEPEST_CUT = 0.95, 0.85, 1e-3
#: The forecast is made once the violation is within this many times tol.
_NEAR = 10


@compiled("reassoc")
def intercept(r: Array, v: Array, low: Array, high: Array) -> tuple[float, int, int]:
    """b as in ``Optimum.at``, how many multipliers are free, and how many are at C."""
    free, at_C, free_sum = 0, 0, 0.0
    for t in range(len(r)):
        is_free = (v[t] < high[t]) & (v[t] > low[t])
        free, free_sum = free + is_free, free_sum + (r[t] if is_free else 0)
        at_C += abs(v[t]) >= high[t] - low[t]
    top, bottom = extremes(r, v, low, high)
    return free_sum / free if free else (top + bottom) / 2, free, at_C


@compiled("reassoc")
def slack_and_gap(r: Array, v: Array, low: Array, high: Array, b: float) -> tuple[float, float]:
    """The most by which f breaks a KKT condition, and primal − dual (chapter 11)."""
    (top, bottom), gap = extremes(r, v, low, high), 0.0
    for t in range(len(r)):
        gap += (high[t] - v[t] if r[t] > b else low[t] - v[t]) * (r[t] - b) if r[t] != b else 0
    return max(top - b, b - bottom), gap


@compiled()
def next_aim(
    r: Array,
    v: Array,
    low: Array,
    high: Array,
    goal: float,
    tol: float,
    objective: float,
    may_stretch: bool,
) -> float:
    """The violation to aim at, or 0 if it is within ``goal`` and v should certify within ``tol``.

    A goal above tol is only a stage on the way. ``objective`` is about the size of the optimum, and
    ``may_stretch`` is whether the rest of the program lets :mod:`~coursecode.qp.finishing` do that.
    """
    top, bottom = extremes(r, v, low, high)
    violation = top - bottom
    if not violation > (goal if goal > tol else 0):
        return 0.0
    if violation > _NEAR * tol or goal > tol:
        return _SHORT_OF_GOAL * goal
    b, _, at_C = intercept(r, v, low, high)
    slack, gap = slack_and_gap(r, v, low, high, b)
    relative_gap = gap / objective
    if may_stretch and not at_C and not relative_gap < 2 * slack:
        # Stretching f by 1 + slack leaves no loss, and adds just over 2 · slack of ‖w‖² to it.
        relative_gap = 2.1 * slack
    excess = max(slack, relative_gap) / (_FORECAST_SHARE * tol)
    if excess > max(1, violation / goal):
        return max(_SHORT_OF_FORECAST / excess, _DEEPEST_CUT) * violation
    return _SHORT_OF_GOAL * goal if violation > goal else 0.0
