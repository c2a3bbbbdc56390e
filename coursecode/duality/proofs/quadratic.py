"""Linear and convex quadratic programs, solved in exact fractions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from coursecode.duality.exact import Point, sign, tidy
from coursecode.duality.lemke import lemke
from coursecode.duality.limits import UndecidedError
from coursecode.duality.results.bounds import INFEASIBLE, Infimum
from coursecode.duality.statement.program import Program, degree

__all__ = [
    "convex_qp",
    "quadratic_form",
    "is_convex_qp",
    "is_psd",
    "level_equations",
    "qp_kkt_point",
    "solve_qp",
]

Array = NDArray[np.object_]


def quadratic_form(expr: sp.Expr, variables: Sequence[sp.Symbol]) -> Array:
    """The symmetric M with expr = (w, 1)ᵀ M (w, 1)."""
    n = len(variables)
    M = np.full((n + 1, n + 1), sp.S.Zero)
    for powers, coefficient in sp.Poly(expr, *variables).terms():
        i, j, *_ = [k for k, power in enumerate(powers) for _ in range(power)] + [n, n]
        M[i, j] += coefficient / 2
        M[j, i] += coefficient / 2
    return M


def _eliminate(M: Array, count: int) -> list[Array] | None:
    """Complete the square in the first ``count`` variables; None if the form falls to −∞.

    Returns M and what remains of it after each step.
    """
    stages = [M]
    for _ in range(count):
        pivot, row, rest = M[0, 0], M[0, 1:], M[1:, 1:]
        if sign(pivot) < 0 or (sign(pivot) == 0 and any(map(sign, row))):
            return None
        M = rest - np.outer(row, row) / pivot if sign(pivot) else rest
        stages.append(M)
    return stages


def is_psd(M: Array) -> bool:
    """Whether the symmetric matrix M is positive semidefinite."""
    return _eliminate(M, len(M)) is not None


def free_quadratic(program: Program) -> Infimum:
    """The infimum of a quadratic function with no constraints."""
    stages = _eliminate(quadratic_form(program.f, program.variables), len(program.variables))
    if stages is None:
        return Infimum.equal_to(-sp.oo, None, "the quadratic falls without limit along a line")
    w = [sp.S.One]
    for M in reversed(stages[:-1]):
        w.insert(0, tidy(-M[0, 1:].dot(w) / M[0, 0]) if sign(M[0, 0]) else sp.S.Zero)
    return Infimum.equal_to(tidy(stages[-1][0, 0]), tuple(w[:-1]), "completing the square")


def solve_qp(F: Array, G: Array, H: Array) -> tuple[Point, Point, Point] | None:
    """A KKT point (w, α, β) of: minimise (w, 1)ᵀF(w, 1) with G(w, 1) ≤ 0 and H(w, 1) = 0.

    F is convex and all entries are rational. None proves that there is no KKT point.
    """
    n, m, ell = len(F) - 1, len(G), len(H)
    rows = np.vstack([G, H, -H])
    A, Q, c = np.hstack([rows[:, :n], -rows[:, :n]]), 2 * F[:n, :n], 2 * F[:n, n]
    zeros = np.zeros((len(rows), len(rows)), dtype=object)
    M = np.block([[np.block([[Q, -Q], [-Q, Q]]), A.T], [-A, zeros]])
    if (free := lemke(M, np.concatenate([c, -c, -rows[:, n]]))) is None:
        return None
    z = np.array([sp.Rational(free.get(i, 0)) for i in range(len(M))], dtype=object)
    w_plus, w_minus, alpha, beta_plus, beta_minus = np.split(z, np.cumsum([n, n, m, ell]))
    return tuple(w_plus - w_minus), tuple(alpha), tuple(beta_plus - beta_minus)


def affine_rows(exprs: Sequence[sp.Expr], variables: Sequence[sp.Symbol]) -> Array:
    """The matrix A with exprs = A(w, 1)."""
    keys = (*variables, sp.S.One)

    def row(e: sp.Expr) -> Any:
        terms = e.as_coefficients_dict()
        if set(terms) <= set(keys) and all(x.is_Rational for x in terms.values()):
            return [terms.get(key, sp.S.Zero) for key in keys]  # far quicker than a polynomial
        return quadratic_form(e, variables)[-1] * ([2] * len(variables) + [1])

    rows = list(map(row, exprs))
    return np.array(rows, dtype=object).reshape(len(rows), len(variables) + 1)


def is_convex_qp(program: Program) -> bool:
    """Whether f is a convex quadratic, the set a polyhedron, and every coefficient rational."""
    if degree(program.f) > 2 or any(
        degree(c.expr) > 1 or c.kind in ("<", "!=") for c in program.constraints
    ):
        return False
    F = quadratic_form(program.f, program.variables)
    rows = affine_rows(program.of_kind("<=", "=="), program.variables)
    return all(x.is_Rational for x in [*F[:-1].flat, *rows.flat]) and is_psd(F[:-1, :-1])


def qp_kkt_point(program: Program) -> tuple[Point, Point, Point] | None:
    """A KKT point of a convex quadratic program, or None if there is none."""
    G, H = (affine_rows(program.of_kind(kind), program.variables) for kind in ("<=", "=="))
    return solve_qp(quadratic_form(program.f, program.variables), G, H)


def level_equations(program: Program, w: Point) -> list[sp.Expr]:
    """Linear equations that pick out, among feasible points, all the minimisers, given one.

    The minimisers of a convex quadratic program share Qw and c·w.
    """
    rows = sp.Matrix(quadratic_form(program.f, program.variables)[:, :-1]).rref()[0]
    return [e for e in rows @ sp.Matrix(np.subtract(program.variables, w)) if e != 0]


def convex_qp(program: Program) -> Infimum:
    """A convex quadratic program has a KKT point unless it is infeasible or unbounded."""
    if not program.constraints and degree(program.f) <= 2:
        return free_quadratic(program)
    if not is_convex_qp(program):
        raise UndecidedError("This is not a convex quadratic program.")
    if found := qp_kkt_point(program):
        reason = "a KKT point of a convex problem is optimal"
        return Infimum.equal_to(program.value(found[0]), found[0], reason)
    if qp_kkt_point(program.minimising(0)):
        reason = "a feasible convex quadratic program with no KKT point is unbounded"
        return Infimum.equal_to(-sp.oo, None, reason)
    return INFEASIBLE
