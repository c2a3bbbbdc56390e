"""The multipliers that make a given feasible point a KKT point: a polyhedron, found exactly."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import sympy as sp

from coursecode.duality.exact import Point, compare, sign, substituted, tidy
from coursecode.duality.limits import UndecidedError
from coursecode.duality.proofs.convexity import (
    is_convex,
    is_convex_set,
    is_geometric,
    is_log_concave_product,
)
from coursecode.duality.statement.program import Program, degree, kinks, natural_domain

__all__ = [
    "CONVEX",
    "GEOMETRIC",
    "LOG_CONCAVE",
    "Multipliers",
    "distinct",
    "gradient",
    "is_independent",
    "is_smooth",
    "multipliers",
    "why_global",
]

# The reasons why a KKT point may be a global minimiser.
CONVEX = "it is a KKT point at which the Lagrangian is convex"
GEOMETRIC = CONVEX + ", in the logarithms of the variables"
LOG_CONCAVE = "it is a KKT point, and the logarithm of |f| is concave"


class Multipliers(NamedTuple):
    """The corners of the polyhedron, each with an entry for every constraint of the program."""

    corners: list[Point]
    unique: bool


def is_smooth(expr: sp.Expr, at: dict[sp.Symbol, sp.Expr]) -> bool:
    """Whether a point of the domain is clear of every kink of ``expr``."""
    return all(sign(kink, at) for kink in kinks(expr))


def gradient(expr: sp.Expr, at: dict[sp.Symbol, sp.Expr]) -> Point:
    """∇expr at a point of the domain."""
    if not is_smooth(expr, at):
        raise UndecidedError(f"{expr} may have no derivative here.")
    slopes = (expr.diff(w) for w in at)
    return tuple(tidy(substituted(e, at)) if sign(e, at) else sp.S.Zero for e in slopes)


def _echelon(columns: Sequence[Point]) -> tuple[list[list[sp.Expr]], list[int]]:
    """The reduced row echelon form, and the columns that are independent of those before."""
    rows = [list(row) for row in zip(*columns, strict=True)]
    pivots: list[int] = []
    for j in range(len(columns)):
        k = len(pivots)
        if (i := next((i for i in range(k, len(rows)) if sign(rows[i][j])), None)) is None:
            continue
        rows[i], rows[k] = rows[k], [tidy(x / rows[i][j]) for x in rows[i]]
        for i, row in enumerate(rows):
            if i != k and row[j] != 0:
                pairs = ((x, row[j] * y) for x, y in zip(row, rows[k], strict=True))
                rows[i] = [tidy(a - b) if compare(a, b) else sp.S.Zero for a, b in pairs]
        pivots.append(j)
    return rows, pivots


def is_independent(columns: Sequence[Point]) -> bool:
    """Whether the vectors are linearly independent."""
    return len(_echelon(columns)[1]) == len(columns)


def multipliers(program: Program, w: Point) -> Multipliers:
    """Solve ∇f + Σ λᵢ∇cᵢ = 0 with λᵢ ≥ 0 on active inequalities and λᵢ = 0 on slack ones."""
    at = program.at(w)
    active = [i for i, c in enumerate(program.constraints) if sign(c.expr, at) == 0]
    slopes = {i: gradient(program.constraints[i].expr, at) for i in active}
    equalities = [i for i in active if program.constraints[i].kind == "=="]
    signed = [i for i in active if i not in equalities]
    free = [equalities[j] for j in _echelon([slopes[i] for i in equalities])[1]]
    rank = len(_echelon([slopes[i] for i in active])[1])

    def cancelling(vector: Point) -> Iterator[Point]:
        """Each way to cancel the vector with a basis of the active gradients."""
        for chosen in combinations(signed, rank - len(free)):
            used = [*chosen, *free]
            rows, pivots = _echelon([*(slopes[i] for i in used), vector])
            if pivots == list(range(rank)):
                found = {i: -row[-1] for i, row in zip(used, rows, strict=False)}
                if all(sign(found[i]) >= 0 for i in chosen):
                    yield tuple(found.get(i, sp.S.Zero) for i in range(len(program.constraints)))

    corners = distinct(list(cancelling(gradient(program.f, at))))
    if rank == len(active):
        return Multipliers(corners, True)
    has_ray = len(free) < len(equalities) or any(any(cancelling(slopes[i])) for i in signed)
    return Multipliers(corners, len(corners) == 1 and not has_ray)


def distinct(points: Sequence[Point]) -> list[Point]:
    """The points without repeats, however each is written."""
    kept: list[Point] = []
    for point in points:
        if all(any(map(compare, point, other)) for other in kept):
            kept.append(point)
    return kept


def why_global(program: Program, w: Point) -> str | None:
    """Why w is a global minimiser, if it is a KKT point and some kind of convexity proves it."""
    parts = [program.f, *(c.expr for c in program.constraints)]
    region = [c for c in program.constraints if degree(c.expr) <= 1 and c.kind != "!="]
    domain = tuple(dict.fromkeys(region + [c for e in parts for c in natural_domain(e)]))
    if not is_convex_set(domain):
        return None
    for corner in multipliers(program, w).corners:
        terms = [program.f, *(m * e for m, e in zip(corner, parts[1:], strict=True))]
        signed = [program.f, *(sign(m) * e for m, e in zip(corner, parts[1:], strict=True))]
        convex = all(is_convex(e, domain) for e in signed[1:])
        if (convex and is_convex(program.f, domain)) or is_convex(sp.Add(*terms), domain):
            return CONVEX
        if is_geometric(program.f, [e for e in signed[1:] if e != 0], domain, program.variables):
            return GEOMETRIC
        below_zero = sign(program.f, program.at(w)) < 0  # and not just by rounding
        if convex and below_zero and is_log_concave_product(-program.f, program.at(w), domain):
            return LOG_CONCAVE
    return None
