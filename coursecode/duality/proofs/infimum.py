"""The infimum of any problem: simplify it, split it, then try each proof in turn."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import sympy as sp

from coursecode.duality.exact import Point, ascending, compare, sign, substituted, tidy
from coursecode.duality.limits import UndecidedError, remembered
from coursecode.duality.proofs.convexity import is_nonnegative, is_positive
from coursecode.duality.proofs.curves import falling_curve
from coursecode.duality.proofs.epigraph import epigraph
from coursecode.duality.proofs.interface import Proof, settle
from coursecode.duality.proofs.multipliers import why_global
from coursecode.duality.proofs.polynomial import best_candidate, bounded_sublevel
from coursecode.duality.proofs.quadratic import convex_qp, is_convex_qp, level_equations
from coursecode.duality.proofs.univariate import one_variable
from coursecode.duality.results.bounds import INFEASIBLE, Infimum
from coursecode.duality.search.points import local_minima, simple_points
from coursecode.duality.statement.pieces import has_kinks, split
from coursecode.duality.statement.program import Constraint, Program, degree

__all__ = ["separate", "infimum"]


def _open_set(program: Program) -> tuple[Constraint, ...]:
    return tuple(c for c in program.constraints if c.kind == "<" and degree(c.expr) == 1)


def _simplified(c: Constraint, open_set: tuple[Constraint, ...]) -> Constraint:
    """Drop the factors that are positive on the open set: w₁²/w₂ ≤ 0 becomes w₁² ≤ 0."""
    if c in open_set or not c.expr.is_Mul:
        return c
    return c._replace(expr=sp.Mul(*(e for e in c.expr.args if not is_positive(e, open_set))))


def _eliminated(program: Program) -> Infimum | None:
    """Remove a variable by an equality in which it is linear, with a slope that is never zero."""
    open_set = _open_set(program)
    for h in program.of_kind("=="):
        for i, w in reversed(list(enumerate(program.variables))):
            slope = h.diff(w)
            if degree(h) == sp.oo or slope.has(w) or not is_positive(slope**2, open_set):
                continue
            if degree(h) > 1 and (len(program.variables) > 2 or not open_set):
                continue  # this would raise the degree of what remains
            step = {w: sp.expand(-h.xreplace({w: sp.S.Zero}) / slope)}
            others = [c for c in program.constraints if c != (h, "==")]
            others.sort(key=lambda c: c not in open_set or c.expr.has(w))
            guards = [Constraint(slope, "!=")] * bool(slope.free_symbols)
            constraints = (*guards, *(c._replace(expr=substituted(c.expr, step)) for c in others))
            rest = program.variables[:i] + program.variables[i + 1 :]
            smaller = Program(substituted(program.f, step), constraints, rest)
            result = infimum(smaller)
            if (point := result.point) is None:
                return result
            removed = tidy(step[w].xreplace(smaller.at(point)))
            return replace(result, point=(*point[:i], removed, *point[i:]))
    return None


def separate(program: Program) -> tuple[sp.Expr, list[Program]]:
    """A constant, and problems with no variable in common, that add up to this one."""
    variables = set(program.variables)
    terms = list(sp.Add.make_args(program.f))
    for _ in range(3):  # α(a + b) becomes αa + αb
        split = (t.as_independent(*variables, as_Add=False) for t in terms)
        terms = [scale * part for scale, core in split for part in sp.Add.make_args(core)]
    groups = [{w} for w in program.variables]
    for expr in [*terms, *(c.expr for c in program.constraints)]:
        if used := expr.free_symbols & variables:
            joined = set().union(*(group for group in groups if group & used))
            groups = [group for group in groups if not group & used] + [joined]
    return sp.Add(*(t for t in terms if not t.free_symbols & variables)), [
        Program(
            sp.Add(*(t for t in terms if t.free_symbols & group)),
            tuple(c for c in program.constraints if c.expr.free_symbols & group),
            tuple(w for w in program.variables if w in group),
        )
        for group in groups
    ]


def _separated(program: Program, constant: sp.Expr, parts: list[Program]) -> Infimum:
    results = [infimum(part) for part in parts]
    if any(r.lower is sp.oo for r in results):
        return INFEASIBLE
    lower = tidy(sum((r.lower for r in results), constant))
    if any(r.upper is sp.oo for r in results):
        return Infimum(lower, reason="some of the variables are undecided")
    upper = tidy(sum((r.upper for r in results), constant))
    at: dict[sp.Symbol, sp.Expr] = {}
    for part, result in zip(parts, results, strict=True):
        at |= part.at(result.point) if result.point else {}
    point = tuple(map(at.get, program.variables)) if len(at) == len(program.variables) else None
    attained = [r.attained for r in results]
    if upper is not -sp.oo and None in attained:
        return Infimum(lower, upper, point, reason="the variables separate")
    return Infimum.equal_to(upper, point, "minimising over each group of variables separately")


def _is_small_polynomial(program: Program) -> bool:
    """Whether Gröbner bases are likely to be quicker than a numerical search."""
    n = len(program.variables)  # each strict constraint costs one more
    return program.degree() < sp.oo and n <= 3 and n + len(program.of_kind("<")) <= 4


class Epigraph(Proof[Program, Infimum]):
    """Remove convex kinks with extra variables."""

    def accepts(self, program: Program, known: Infimum) -> bool:
        return has_kinks(program) and not has_kinks(epigraph(program))

    def apply(self, program: Program, known: Infimum) -> Iterator[Infimum]:
        found = infimum(epigraph(program))
        point = found.point and found.point[: len(program.variables)]
        yield replace(found, point=point, upper=program.value(point) if point else found.upper)


class EachPiece(Proof[Program, Infimum]):
    """Solve on each side of a kink, and take the lowest."""

    def accepts(self, program: Program, known: Infimum) -> bool:
        return has_kinks(program)

    def apply(self, program: Program, known: Infimum) -> Iterator[Infimum]:
        results = [infimum(part) for part in split(program)]
        lower = ascending(r.lower for r in results)[0]
        upper = ascending(r.upper for r in results)[0]
        point = next((r.point for r in results if r.point and not compare(r.upper, upper)), None)
        lowest = [r for r in results if compare(r.lower, upper) <= 0]
        if compare(lower, upper) or (point is None and not all(r.settled for r in lowest)):
            yield Infimum(lower, upper, point)
        else:
            reason = (
                lowest[0].reason if upper.is_infinite else "it is the best of the smooth pieces"
            )
            yield Infimum.equal_to(upper, point, reason)


class OpenPolyhedron(Proof[Program, Infimum]):
    """Strict linear inequalities, if they can be met, leave a quadratic program's infimum alone."""

    def accepts(self, program: Program, known: Infimum) -> bool:
        return is_convex_qp(program.closure())

    def apply(self, program: Program, known: Infimum) -> Iterator[Infimum]:
        if (deepest := convex_qp(program.deepest())).point is None or deepest.upper >= 0:
            yield INFEASIBLE
        elif (closed := convex_qp(program.closure())).point is None:
            yield closed
        else:
            level = (Constraint(e, "==") for e in level_equations(program, closed.point))
            best = convex_qp(program.minimising(0, *level).deepest())
            point = best.point[:-1] if best.point and best.upper < 0 else None
            yield Infimum.equal_to(closed.lower, point, closed.reason)


class TurningPoints(Proof[Program, Infimum]):
    """In one variable, compare every turning point, end point and limit."""

    def accepts(self, program: Program, known: Infimum) -> bool:
        return len(program.variables) == 1

    def apply(self, program: Program, known: Infimum) -> Iterator[Infimum]:
        yield one_variable(program)


class ConstantObjective(Proof[Program, Infimum]):
    """Any feasible point minimises a constant."""

    def accepts(self, program: Program, known: Infimum) -> bool:
        return program.f.is_number

    def apply(self, program: Program, known: Infimum) -> Iterator[Infimum]:
        yield Infimum(program.f, reason="f is constant")
        yield Infimum.at_best(program, islice(simple_points(program), 1))


@dataclass
class FritzJohnPoints(Proof[Program, Infimum]):
    """List every point that could be a minimiser. Small problems try this ``early``."""

    early: bool

    def accepts(self, program: Program, known: Infimum) -> bool:
        return self.early == _is_small_polynomial(program)

    def apply(self, program: Program, known: Infimum) -> Iterator[Infimum]:
        yield (best := best_candidate(program))
        if self.early and best.point:
            yield _certified(program, best.point)


@dataclass
class ConvexLagrangian(Proof[Program, Infimum]):
    """Search for a KKT point whose Lagrangian is convex. Large problems try this ``early``."""

    early: bool

    def accepts(self, program: Program, known: Infimum) -> bool:
        return self.early != _is_small_polynomial(program)

    def apply(self, program: Program, known: Infimum) -> Iterator[Infimum]:
        return (_certified(program, w) for w in local_minima(program))


class ConstraintsAlone(Proof[Program, Infimum]):
    """The constraints alone may be easier than the whole problem."""

    def accepts(self, program: Program, known: Infimum) -> bool:
        return known.upper is sp.oo and not program.f.is_number

    def apply(self, program: Program, known: Infimum) -> Iterator[Infimum]:
        found = infimum(program.minimising(0))
        yield (
            found if found.lower is sp.oo else Infimum.at_best(program, filter(None, [found.point]))
        )


class Elimination(Proof[Program, Infimum]):
    """Solve an equality for one variable."""

    def apply(self, program: Program, known: Infimum) -> Iterator[Infimum]:
        yield _eliminated(program) or Infimum()


class DroppedTerms(Proof[Program, Infimum]):
    """A lower bound: drop the terms that are never negative, and constraints that couple."""

    def apply(self, program: Program, known: Infimum) -> Iterator[Infimum]:
        simple = tuple(c for c in program.constraints if len(c.expr.free_symbols) == 1)
        single = sp.Add(*(t for t in sp.Add.make_args(program.f) if len(t.free_symbols) <= 1))
        constant = program.f.as_independent(*program.variables, as_Add=True)[0]
        if not is_nonnegative(program.f - single, program.constraints):
            if is_nonnegative(program.f - constant, program.constraints):
                yield Infimum(constant, reason="f is never below it")
        elif len(program.variables) > 1:
            lower = infimum(Program(single, simple, program.variables)).lower
            yield Infimum(lower, reason="f is never below it")


class FallingCurve(Proof[Program, Infimum]):
    """An upper bound: the limit of f along a curve that ends up feasible."""

    def apply(self, program: Program, known: Infimum) -> Iterator[Infimum]:
        yield falling_curve(program, known)


class Compactness(Proof[Program, Infimum]):
    """The best candidate is the minimiser if the points at least as good are bounded."""

    def accepts(self, program: Program, known: Infimum) -> bool:
        return known.point is not None

    def apply(self, program: Program, known: Infimum) -> Iterator[Infimum]:
        yield bounded_sublevel(program)


class Attainment(Proof[Program, Infimum]):
    """The value is known, so ask whether any feasible point reaches it."""

    def accepts(self, program: Program, known: Infimum) -> bool:
        return known.value is not None and not program.f.is_number

    def apply(self, program: Program, known: Infimum) -> Iterator[Infimum]:
        excess = program.f - known.lower
        if is_positive(excess, program.constraints):
            yield replace(known, attained=False)
        reaching = infimum(program.minimising(0, Constraint(excess, "<=")))
        attained = False if reaching.lower is sp.oo else reaching.attained
        yield replace(known, point=reaching.point, attained=attained)


def _certified(program: Program, w: Point) -> Infimum:
    """The minimum, if the feasible point w can be proved global. Otherwise an upper bound."""
    with suppress(UndecidedError):  # w is at a kink, but it is still feasible
        if reason := why_global(program, w):
            return Infimum.equal_to(program.value(w), w, reason)
    return Infimum.at_best(program, [w])


PROOFS = (
    TurningPoints(),
    OpenPolyhedron(),
    Epigraph(),
    EachPiece(),
    ConstantObjective(),
    FritzJohnPoints(early=True),
    ConvexLagrangian(early=True),
    ConstraintsAlone(),
    Elimination(),
    DroppedTerms(),
    FallingCurve(),
    ConvexLagrangian(early=False),
    FritzJohnPoints(early=False),
    Compactness(),
    Attainment(),
)


@remembered
def infimum(program: Program) -> Infimum:
    """All that can be proved about the infimum of f over the feasible set."""
    if not all(c.allows(sign(c.expr)) for c in program.constraints if not c.expr.free_symbols):
        return INFEASIBLE
    if not program.variables:
        return Infimum.equal_to(tidy(program.f), (), "only one point is feasible")
    program = replace(
        program,
        constraints=tuple(dict.fromkeys(c for c in program.constraints if c.expr.free_symbols)),
    )
    if (degree(program.f) <= 2 and not program.constraints) or is_convex_qp(program):
        return convex_qp(program)
    simpler = tuple(_simplified(c, _open_set(program)) for c in program.constraints)
    if simpler != program.constraints:
        return infimum(replace(program, constraints=simpler))
    constant, parts = separate(program)
    if len(parts) > 1:
        return _separated(program, constant, parts)
    # Substitution can hide convexity, so it goes first only where another method will follow.
    early = len(program.variables) <= 2 or program.degree() < sp.oo
    if early and (result := _eliminated(program)) is not None:
        return result
    piecewise = any(e.has(sp.Piecewise) for e in program.functions())
    return settle(program, Infimum(), (Epigraph(), EachPiece()) if piecewise else PROOFS)
