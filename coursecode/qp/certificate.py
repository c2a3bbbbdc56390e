"""Evidence that a solution is optimal, recomputed in float64 and trusting no solver.

By weak duality (chapter 3), any feasible v and any f satisfy dual ≤ optimum ≤ primal. So when the
two objectives nearly agree, both are nearly optimal. The KKT report (chapter 4) says which
condition fails, and where.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coursecode.display import Tabular
from coursecode.kernels.items import Array
from coursecode.kkt import Condition, KKTReport
from coursecode.qp.program import QuadraticProgram

__all__ = ["IF_SEMIDEFINITE", "STRICT", "Certificate", "ExplicitWeights", "assess"]

IF_SEMIDEFINITE = ", if K is positive semidefinite"
#: The dual objective is a lower bound only at a feasible v, and with w = Σvᵢφ(xᵢ). So those are
#: held to this share of their terms, however loose the tolerance on f is.
STRICT = 1e-6


@dataclass(frozen=True, repr=False)
class Certificate(Tabular):
    """dual ≤ optimum ≤ primal, by weak duality, and the KKT report.

    It is ``ok`` when no value of f breaks a KKT condition by more than ``tol``, and the gap is at
    most ``tol`` times the primal objective.
    """

    primal: float
    dual: float
    kkt: KKTReport
    tol: float
    #: Whether the kernel was taken on trust. Weak duality needs it to be positive semidefinite.
    conditional: bool = False
    #: An objective smaller than this is judged as if it were this. A one-class optimum can be 0.
    floor: float = 0.0

    @property
    def gap(self) -> float:
        """primal − dual, the most that any other model could gain."""
        return self.primal - self.dual

    @property
    def ok(self) -> bool:
        """Whether the solution is optimal to within ``tol``."""
        size = max(abs(self.primal), self.floor)
        return self.kkt.ok and abs(self.gap) <= self.tol * size < math.inf

    def title(self) -> str:
        if not self.ok:
            return f"Not shown to be optimal to within {self.tol:g}"
        return f"Optimal to within {self.tol:g}{IF_SEMIDEFINITE * self.conditional}"

    def rows(self) -> list[tuple[str, str]]:
        # Show only the digits that tol vouches for: the others differ from one CPU to the next.
        digits = int(np.clip(-math.log10(self.tol), 3, 7))
        return [
            ("primal objective", f"{self.primal:.{digits}g}"),
            ("dual objective", f"{self.dual:.{digits}g}"),
            ("gap", f"at most {self.tol:g} of the primal" if self.ok else f"{self.gap:.3g}"),
            *self.kkt.rows(),
        ]


class ExplicitWeights(NamedTuple):
    """A w with coordinates, beside the sum Σvᵢφ(xᵢ) that it should equal."""

    w: Array
    feature_sum: Array
    #: Σ|vᵢφ(xᵢ)|. Each coordinate is judged against its own terms, so that no unit is favoured.
    size_of_terms: Array


def assess(
    program: QuadraticProgram,
    v: Array,
    b: float,
    scores: Array,
    tol: float,
    weights: ExplicitWeights | None = None,
) -> Certificate:
    """Judge v and b, given the scores f(xᵢ) − b. Without ``weights``, w means Σvᵢφ(xᵢ)."""
    s = program.linear - scores - b
    # Complementary slackness: where s > 0, v must be at its upper bound; where s < 0, at its lower.
    bound = np.where(s > 0, program.high, program.low)
    if weights is None:
        w_squared = dual_w_squared = v @ scores
    else:
        w_squared, dual_w_squared = weights.w @ weights.w, weights.feature_sum @ weights.feature_sum

    if program.hard:
        broken = np.isinf(bound)  # an infinite loss is a broken constraint
        feasibility = Condition.worst(np.where(broken, s, 0), tol, "row {}")
        smallest_margin = min(((scores + b) / program.linear).min(), 1.0)
        # Dividing f by its smallest functional margin makes it feasible.
        primal = w_squared / 2 / smallest_margin**2 if smallest_margin > 0 else math.inf
        bound = np.zeros(len(v))
    else:
        feasibility = Condition(True, 0.0, "")  # any f is allowed, at the price of its loss
        primal = w_squared / 2 + program.total * b + bound @ s
    dual = program.linear @ v - dual_w_squared / 2

    sizes = np.abs(v)
    strict = min(tol, STRICT)
    outside_box = np.maximum(np.maximum(program.low - v, v - program.high), 0)
    report = KKTReport(
        _stationarity(v.sum() - program.total, sizes.sum(), weights, strict),
        feasibility,
        Condition.worst(outside_box, strict * sizes.sum(), "row {}"),
        _complementary_slackness(np.abs(bound - v), s, np.abs(bound), sizes.max(), tol),
    )
    return Certificate(float(primal), float(dual), report, tol, floor=abs(program.total))


def _stationarity(
    excess_of_sum: float, size_of_sum: float, weights: ExplicitWeights | None, strict: float
) -> Condition:
    """∂L/∂b = total − Σvᵢ and ∂L/∂w = w − Σvᵢφ(xᵢ), whichever is further from zero."""
    in_b = Condition.worst(excess_of_sum, strict * size_of_sum, ["b"])
    if weights is None:
        return in_b
    w, feature_sum, size_of_terms = weights
    # A coordinate with no terms is allowed the rounding that the others leave in it.
    scale = np.maximum(size_of_terms + np.abs(w), 1e-3 * np.abs(w).max())
    in_w = Condition.worst(w - feature_sum, strict * scale, "w[{}]")
    return max(in_w, in_b, key=lambda condition: (not condition.ok, condition.residual))


def _complementary_slackness(
    distance: Array, s: Array, bound_size: Array, largest_v: float, tol: float
) -> Condition:
    """distance · s = 0. So |s| is at most tol, unless the distance is negligible."""
    negligible = tol * np.where(bound_size > 0, bound_size, largest_v)
    return Condition.worst(distance * s, tol * np.maximum(distance, negligible), "row {}")
