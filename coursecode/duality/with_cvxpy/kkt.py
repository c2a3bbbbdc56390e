"""The KKT report of a solved cvxpy problem, in the book's signs."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from coursecode.duality.results.kkt_report import Floats, kkt_report
from coursecode.kkt import Condition, KKTReport

if TYPE_CHECKING:
    import cvxpy

__all__ = ["kkt_from_cvxpy", "multipliers_from_cvxpy"]

MAX_ENTRIES = 4_000_000  # variables times constraints
DIFFERENCE = 1e-6  # the relative step of a finite difference


def _flat(arrays: Any) -> Floats:
    return np.concatenate([np.zeros(0), *(np.ravel(a, order="F") for a in arrays)])


def _split(problem: "cvxpy.Problem") -> tuple[list[Any], list[Any]]:
    """The inequalities and the equalities of a solved problem."""
    from cvxpy.constraints import Equality, Inequality

    if problem.status not in ("optimal", "optimal_inaccurate", "user_limit"):
        raise ValueError(f"There is no solution to check: the status is {problem.status}.")
    for variable in problem.variables():
        if used := [name for name, on in variable.attributes.items() if on not in (None, False)]:
            raise ValueError(
                f"cvxpy gives no multiplier for {used[0]}= on a variable. Write it as a constraint."
            )
    g = [c for c in problem.constraints if isinstance(c, Inequality)]
    h = [c for c in problem.constraints if isinstance(c, Equality)]
    if len(g + h) < len(problem.constraints):
        raise ValueError("Only constraints written with <=, >= and == can be checked.")
    if any(c.dual_value is None for c in g + h):
        raise ValueError("The solver gave no multipliers.")
    return g, h


def multipliers_from_cvxpy(problem: "cvxpy.Problem") -> tuple[Floats, Floats]:
    """(α, β) for L = f + α·g + β·h, from a solved cvxpy problem.

    ``a <= b`` and ``b >= a`` mean g = a − b, and ``a == b`` means h = a − b. Python turns
    ``1 == x`` round, so a plain number always counts as the right-hand side of an equality.
    ``Maximize(F)`` means f = −F. Matrix constraints are read column by column.

    Examples
    --------
    >>> import cvxpy as cp
    >>> from coursecode.duality import multipliers_from_cvxpy
    >>> w = cp.Variable()
    >>> problem = cp.Problem(cp.Minimize(w**2), [w >= 1])
    >>> _ = problem.solve()
    >>> alpha, beta = multipliers_from_cvxpy(problem)
    >>> alpha.round(3), beta.size
    (array([2.]), 0)
    """
    g, h = _split(problem)
    return _flat(c.dual_value for c in g), _flat(c.dual_value for c in h)


class _Functions:
    """Copies of (f, g, h) that can be evaluated without changing the reader's problem."""

    def __init__(self, exprs: list[Any], variables: list[Any], w: Floats) -> None:
        import cvxpy as cp

        copies = {id(v): cp.Variable(v.shape) for v in variables}
        self.variables = list(copies.values())
        self.exprs = [e.tree_copy(copies) for e in exprs]
        self.at: Floats | None = None
        # Each slope is asked for at ten points, and cvxpy takes milliseconds over every one.
        gradients = [self._gradient(e, w) for e in self.exprs]
        direction = np.random.default_rng(0).uniform(-1, 1, len(w))
        slopes = self._differences(self.exprs, w, direction)
        self.trusted = [
            np.allclose(J @ direction, slope, rtol=1e-3)
            for J, slope in zip(gradients, slopes, strict=True)
        ]
        self.constant = {
            i: J for i, J in enumerate(gradients) if self.trusted[i] and self.exprs[i].is_affine()
        }

    def _move_to(self, w: Floats) -> None:
        if self.at is None or not np.array_equal(w, self.at):
            ends = np.cumsum([v.size for v in self.variables])
            for v, part in zip(self.variables, np.split(w, ends[:-1]), strict=True):
                v.value = part.reshape(v.shape, order="F")
            self.at = w

    def value(self, e: Any, w: Floats) -> Floats:
        """The entries of ``e`` at w."""
        self._move_to(w)
        return _flat([e.value])

    @np.errstate(all="ignore")
    def _gradient(self, e: Any, w: Floats) -> Floats:
        """cvxpy's gradient, or NaN where it has none or raises an error."""
        self._move_to(w)
        with suppress(TypeError, ValueError, IndexError, NotImplementedError):
            found = e.grad
            parts = [found.get(v, np.zeros((v.size, e.size))) for v in self.variables]
            dense = [part.toarray() if hasattr(part, "toarray") else part for part in parts]
            J = np.vstack([np.asarray(part, float).reshape(-1, e.size) for part in dense]).T
            if J.shape == (e.size, len(w)):
                return J
        return np.full((e.size, len(w)), np.nan)

    @np.errstate(all="ignore")
    def _differences(self, exprs: list[Any], w: Floats, direction: Floats) -> list[Floats]:
        """Each function's slope along a direction, by a difference that is one-sided at an edge."""
        step = DIFFERENCE * (np.abs(w).max() or 1.0)
        tables = ([self.value(e, w + t * step * direction) for e in exprs] for t in (0, 1, -1))
        return [
            np.ma.masked_invalid([ahead - here, here - behind]).mean(axis=0).filled(np.nan) / step
            for here, ahead, behind in zip(*tables, strict=True)
        ]

    def _slopes(self, i: int, w: Floats) -> Floats:
        if i in self.constant:
            return self.constant[i]
        if self.trusted[i]:
            return self._gradient(self.exprs[i], w)
        by_axis = [self._differences([self.exprs[i]], w, axis)[0] for axis in np.eye(len(w))]
        return np.transpose(by_axis)

    def __call__(self, w: Floats) -> tuple[Floats, Floats]:
        rows = [self._slopes(i, w) for i in range(len(self.exprs))]
        return _flat(self.value(e, w) for e in self.exprs), np.vstack(rows)


def _is_smooth(e: Any) -> bool:
    """True only if ``e`` is built from functions that have no kink and no closed edge."""
    import cvxpy as cp

    smooth = (cp.exp, cp.log, cp.logistic, cp.log_sum_exp, cp.quad_over_lin, cp.atoms.QuadForm)
    if e.is_affine() or (e.is_quadratic() and not e.is_pwl()):
        return True
    return (isinstance(e, smooth) or e.is_atom_affine()) and all(map(_is_smooth, e.args))


def _minimises_lagrangian(functions: _Functions, w: Floats, weights: Floats, tol: float) -> bool:
    """Stationarity without derivatives: within a box round w, L is nowhere noticeably lower."""
    import cvxpy as cp

    f, *constraints = functions.exprs
    parts = np.split(weights, np.cumsum([c.size for c in constraints]))
    L = f + sum(part @ cp.vec(c, order="F") for part, c in zip(parts, constraints, strict=False))
    radius = np.abs(w).max() if np.abs(w).max() > tol else 1.0
    x = cp.hstack([cp.vec(v, order="F") for v in functions.variables])
    nearby = cp.Problem(cp.Minimize(L), [x <= w + radius, x >= w - radius])
    with suppress(cp.SolverError, cp.error.DCPError):
        nearby.solve()
    moves = radius * np.random.default_rng(0).uniform(-1, 1, (8, len(w)))
    with np.errstate(all="ignore"):
        changes = np.array([functions.value(f, w + move) for move in moves]) - functions.value(f, w)
        here = functions.value(L, w)[0]
    change = np.abs(changes[np.isfinite(changes)]).max(initial=0) or abs(here)
    if nearby.status != "optimal" or not np.isfinite(here):
        raise ValueError(
            "Stationarity cannot be judged: a function may have a kink at the solution, and the "
            "Lagrangian could not be minimised. Rewrite it with an extra variable and inequalities."
        )
    return bool(here - nearby.value <= tol * change)


def kkt_from_cvxpy(problem: "cvxpy.Problem", tol: float = 1e-4) -> KKTReport:
    """Check the KKT conditions at the point and multipliers that cvxpy returned.

    The solver's status is not trusted: for min w subject to w² ≤ 0 it may be "optimal" with a
    huge multiplier, although none exists, and the report then fails.

    Parameters
    ----------
    problem
        A solved problem. It is not changed. If it has functions with kinks, such as norms,
        stationarity means that the point minimises the Lagrangian. If that cannot be judged,
        ValueError says so.
    tol
        The error allowed, relative to the size of the terms. The default suits cvxpy's solvers.

    Examples
    --------
    >>> import cvxpy as cp
    >>> from coursecode.duality import kkt_from_cvxpy
    >>> w = cp.Variable(2)
    >>> problem = cp.Problem(cp.Minimize(cp.sum_squares(w)), [cp.sum(w) == 1])
    >>> _ = problem.solve()
    >>> kkt_from_cvxpy(problem).ok
    True
    """
    import cvxpy as cp

    alpha, beta = multipliers_from_cvxpy(problem)
    w = _flat(v.value for v in problem.variables())
    if len(w) * (len(alpha) + len(beta)) > MAX_ENTRIES:
        raise ValueError(f"Variables times constraints may be at most {MAX_ENTRIES:,}.")
    g, h = _split(problem)
    f = problem.objective.expr * (-1 if isinstance(problem.objective, cp.Maximize) else 1)
    functions = _Functions([f, *(c.expr for c in g + h)], problem.variables(), w)
    variables = [
        v.name() + (f"[{i}]" if v.size > 1 else "")
        for v in problem.variables()
        for i in range(v.size)
    ]
    names = [f"g{i + 1}" for i in range(len(alpha))] + [f"h{j + 1}" for j in range(len(beta))]
    report = kkt_report(functions, w, alpha, beta, variables, names, tol)
    if report.stationarity.ok or all(map(_is_smooth, functions.exprs)):
        return report
    if _minimises_lagrangian(functions, w, np.append(np.maximum(alpha, 0), beta), tol):
        return replace(report, stationarity=Condition(True, 0.0, ""))
    return report
