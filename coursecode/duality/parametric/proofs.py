"""Proofs that turn the answer at one sample of the parameters into a formula for a whole region."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import comb

import sympy as sp

from coursecode.duality.exact import Point, numeric, sign
from coursecode.duality.limits import UndecidedError
from coursecode.duality.parametric.case import Case, Instance
from coursecode.duality.parametric.equations import active_sets, candidates
from coursecode.duality.parametric.formulas import keeping, near, neat, signs_of, where_smooth
from coursecode.duality.parametric.optimal import (
    curvature,
    kkt_cases,
    on_equalities,
    optimality,
)
from coursecode.duality.parametric.regions import Region, holds_at
from coursecode.duality.parametric.unbounded import along_ray, recession_problem, simple_directions
from coursecode.duality.proofs.convexity import is_convex, is_nonnegative, is_positive
from coursecode.duality.proofs.epigraph import epigraph
from coursecode.duality.proofs.infimum import infimum
from coursecode.duality.proofs.interface import Proof, settle
from coursecode.duality.proofs.multipliers import CONVEX, multipliers
from coursecode.duality.results.bounds import Infimum
from coursecode.duality.statement.pieces import KINKS, has_kinks, split
from coursecode.duality.statement.program import Constraint, Program, degree, kinks, natural_domain

__all__ = ["case_at"]

MAX_FACES = 100  # of a polytope whose every face is examined


@dataclass(frozen=True)
class Found:
    """The exact answer at the sample, and the case that extends it, once one is proved."""

    best: Infimum
    case: Case | None = None

    @property
    def settled(self) -> bool:
        return self.case is not None

    def combined(self, other: "Found") -> "Found":
        return other


class CaseProof(Proof[Instance, Found]):
    """A proof that gives one case or none."""

    @abstractmethod
    def case(self, instance: Instance, best: Infimum) -> Case | None:
        """The case that holds at the sample, where the answer is ``best``."""

    def apply(self, instance: Instance, known: Found) -> Iterator[Found]:
        yield Found(known.best, self.case(instance, known.best))


def _needed(instance: Instance) -> Case:
    if (case := case_at(instance)) is None:
        raise UndecidedError("A part of the proof is missing.")
    return case


def _is_polyhedral(instance: Instance) -> bool:
    constraints = instance.program.constraints
    return all(degree(c.expr, instance.parameters) <= 1 and c.kind != "!=" for c in constraints)


def _at_most(value: sp.Expr, others: list[sp.Expr], instance: Instance) -> Region:
    """Conditions under which ``value`` is the least."""
    gaps = (neat(value - other, instance.given) for other in others if not other.is_infinite)
    return keeping((Constraint(gap, "<=") for gap in gaps), instance.at, instance.given)


class Kinks(CaseProof):
    """Remove convex kinks with extra variables. Or solve on each side of a kink, and compare."""

    def accepts(self, instance: Instance, known: Found) -> bool:
        return has_kinks(instance.program)

    def case(self, instance: Instance, best: Infimum) -> Case | None:
        program, at, given = instance
        for signs in ((), signs_of(at)):
            if not has_kinks(smooth := epigraph(program, given + signs)):
                if case := case_at(Instance(smooth, at, given + signs)):
                    w = case.w and case.w[: len(program.variables)]
                    weights = case.multipliers and case.multipliers[: len(program.constraints)]
                    return Case(signs + case.conditions, case.value, w, weights, case.reason)
                break
        cases = [_needed(instance.of(part)) for part in split(program)]
        lowest = min(cases, key=lambda case: (numeric(case.value, at), case.w is None))
        if lowest.value is -sp.oo:
            return lowest
        conditions = sum((case.conditions for case in cases), ())
        if lowest.value is not sp.oo:
            within = instance._replace(given=given + conditions)
            conditions += _at_most(lowest.value, [case.value for case in cases], within)
            if lowest.w is None:  # where another side ties, it may attain the value
                ties = (lowest.value - case.value for case in cases if case.w)
                conditions += keeping((Constraint(e, "<") for e in ties), at, within.given)
        return Case(
            conditions, lowest.value, lowest.w, reason="it is the best of the smooth pieces"
        )


class SmoothProof(CaseProof):
    """A proof for problems with no kinks."""

    @abstractmethod
    def suits(self, instance: Instance, best: Infimum) -> bool:
        """Whether the proof is for an answer like ``best``."""

    def accepts(self, instance: Instance, known: Found) -> bool:
        return not has_kinks(instance.program) and self.suits(instance, known.best)


class OptimalKKTPoint(SmoothProof):
    """The KKT point that is the minimiser at the sample, for as long as convexity proves it one."""

    def suits(self, instance: Instance, best: Infimum) -> bool:
        return best.point is not None

    def case(self, instance: Instance, best: Infimum) -> Case | None:
        return next(
            filter(None, (optimality(instance, c) for c in kkt_cases(instance, best))), None
        )


class PowerOf(SmoothProof):
    """A positive power, such as the root in a norm, is least where its base is."""

    def suits(self, instance: Instance, best: Infimum) -> bool:
        return best.point is not None

    def case(self, instance: Instance, best: Infimum) -> Case | None:
        program, _, given = instance
        constant, rest = program.f.as_independent(*program.variables, as_Add=True)
        scale, core = rest.as_independent(*program.variables, as_Add=False)
        rising = core.is_Pow and is_positive(core.exp, given) and is_positive(scale, given)
        if not (rising and is_nonnegative(core.base, given + program.constraints)):
            return None
        case = _needed(instance.of(program.minimising(core.base)))
        weights = None if any(case.multipliers or [1]) else case.multipliers
        return replace(case, value=constant + scale * case.value**core.exp, multipliers=weights)


class OnTheEdge(SmoothProof):
    """Not attained: the closed problem's minimiser presses against a strict inequality."""

    def suits(self, instance: Instance, best: Infimum) -> bool:
        return best.attained is False and not best.lower.is_infinite and _is_polyhedral(instance)

    def case(self, instance: Instance, best: Infimum) -> Case | None:
        program, at, given = instance
        strict = [i for i, c in enumerate(program.constraints) if c.kind == "<"]
        if not strict or any(c.kind != "<=" for c in natural_domain(program.f)):
            return None
        closed = _needed(instance.of(program.closure()))
        deepest = _needed(instance.of(program.deepest()))
        pressing = sum(closed.multipliers[i] for i in strict) if closed.multipliers else sp.S.Zero
        conditions = closed.conditions + deepest.conditions
        needs = [Constraint(deepest.value, "<"), Constraint(-pressing, "<")]
        if closed.reason != CONVEX:
            return None
        conditions += keeping(needs, at, given + conditions)
        return Case(
            conditions, closed.value, reason="it is the minimum on the edge, which is left out"
        )


class RisingFromZero(SmoothProof):
    """On x ≥ 0 or x > 0, a sum of positive powers of x with no negative weight is least at 0."""

    def suits(self, instance: Instance, best: Infimum) -> bool:
        x, *others = instance.program.variables
        kinds = instance.program.constraints
        return (
            not others
            and {c.expr for c in kinds} == {-x}
            and {c.kind for c in kinds} <= {"<", "<="}
        )

    def case(self, instance: Instance, best: Infimum) -> Case | None:
        program, at, given = instance
        (x,) = program.variables
        constant, rest = program.f.as_independent(x, as_Add=True)
        conditions: Region = ()
        for term in sp.Add.make_args(rest):
            weight, core = term.as_independent(x, as_Add=False)
            base, power = core.as_base_exp()
            if base != x or power.has(x) or not is_positive(power, given):
                return None
            conditions += keeping([Constraint(-weight, "<")], at, given)
        w = None if program.of_kind("<") else (sp.S.Zero,)
        return Case(conditions, constant, w, reason="every term rises from x = 0")


class Infeasible(SmoothProof):
    """The least possible violation of the constraints is positive."""

    def suits(self, instance: Instance, best: Infimum) -> bool:
        return best.lower is sp.oo

    def case(self, instance: Instance, best: Infimum) -> Case | None:
        program, at, given = instance
        if not sp.Tuple(*program.functions()[1:]).has(*at, sp.nan):
            return Case((), sp.oo, reason="no point is feasible")
        if (
            _is_polyhedral(instance)
            and infimum(instance.with_numbers().closure().minimising(0)).point
        ):
            deepest = _needed(instance.of(program.deepest()))  # only a strict inequality fails
            fails = keeping([Constraint(-deepest.value, "<=")], at, given + deepest.conditions)
            return Case(deepest.conditions + fails, sp.oo, reason="no point is feasible")
        s = sp.Dummy(real=True)
        defined = [c for e in program.functions()[1:] for c in natural_domain(e)]
        exprs = [*program.of_kind("<=", "<", "=="), *(-h for h in program.of_kind("==")), sp.S.Zero]
        relaxed = Program(
            s, (*defined, *(Constraint(e - s, "<=") for e in exprs)), (*program.variables, s)
        )
        if infimum(instance.of(relaxed).with_numbers()).lower is sp.oo:
            return None
        least = _needed(instance.of(relaxed))
        positive = keeping([Constraint(-least.value, "<")], at, given + least.conditions)
        return Case(least.conditions + positive, sp.oo, reason="no point is feasible")


class Unbounded(SmoothProof):
    """A direction in which a quadratic falls, or a feasible ray along which f does."""

    def suits(self, instance: Instance, best: Infimum) -> bool:
        return best.upper is -sp.oo

    def case(self, instance: Instance, best: Infimum) -> Case | None:
        program = instance.program
        quadratic = _is_polyhedral(instance) and degree(program.f, instance.parameters) <= 2
        if quadratic and not program.of_kind("<=", "<"):
            reduced, valid = on_equalities(instance, program.f)
            conditions = valid + curvature(instance, reduced)[1]
            return Case(conditions, -sp.oo, reason="the quadratic falls without limit along a line")
        for start, needs in self._starts(instance):
            for direction in simple_directions(instance, start):
                with suppress(UndecidedError):
                    case = along_ray(
                        instance._replace(given=instance.given + needs), start, direction
                    )
                    return replace(case, conditions=needs + case.conditions)
        if quadratic and (found := _needed(instance.of(recession_problem(program)))).w:
            needs += found.conditions
            case = along_ray(instance._replace(given=instance.given + needs), start, found.w)
            return replace(case, conditions=needs + case.conditions)
        return None

    def _starts(self, instance: Instance) -> Iterator[tuple[Point, Region]]:
        program = instance.program
        yield from (((x,) * len(program.variables), ()) for x in (sp.S.Zero, sp.S.One))
        nearest = case_at(instance.of(program.minimising(sum(w**2 for w in program.variables))))
        if nearest and nearest.w:
            yield nearest.w, nearest.conditions


class Rescaling(CaseProof):
    """If a change of units can make every parameter ±1, one problem in numbers answers for all."""

    def case(self, instance: Instance, best: Infimum) -> Case | None:
        program, at, _ = instance
        used = [u for u in at if sp.Tuple(*program.functions()).has(u)]
        symbols = [*program.variables, *used]
        powers = [
            [_powers(term, symbols) for term in sp.Add.make_args(sp.expand(e))]
            for e in program.functions()
        ]
        # The unknowns are the power of each parameter in the unit of each variable.
        n, units = len(program.variables), []
        k = sp.Matrix(sp.symbols(f"k:{n}", cls=sp.Dummy))
        for j in range(len(used)):
            full = k.col_join(sp.eye(len(used))[:, j])
            balance = [(row - rows[0]).dot(full) for rows in powers for row in rows]
            if not (solutions := list(sp.linsolve([*balance, sp.S.Zero], list(k)))):
                return None
            units.append(
                full.xreplace(dict(zip(k, solutions[0], strict=True))).xreplace(dict.fromkeys(k, 0))
            )

        def unit(row: sp.Matrix) -> sp.Expr:
            return sp.Mul(
                *((sign(at[u]) * u) ** row.dot(e) for u, e in zip(used, units, strict=True))
            )

        ones = instance._replace(at={u: sp.Integer(sign(at[u])) for u in used}).with_numbers()
        if not (found := infimum(ones)).settled:
            return None
        w = found.point and tuple(
            x * unit(sp.eye(len(symbols))[:, i]) for i, x in enumerate(found.point)
        )
        weights = None
        with suppress(UndecidedError):
            for corner in multipliers(ones, found.point).corners[:1] if found.point else []:
                weights = tuple(
                    m * unit(powers[0][0] - rows[0])
                    for m, rows in zip(corner, powers[1:], strict=True)
                )
        value = found.lower if found.lower.is_infinite else found.lower * unit(powers[0][0])
        reason = f"a change of units removes the parameters; then {found.reason}"
        return Case(signs_of({u: at[u] for u in used}), value, w, weights, reason)


def _powers(term: sp.Expr, symbols: list[sp.Symbol]) -> sp.Matrix:
    """The degree to which the term is homogeneous in each symbol."""
    powers = sp.Matrix([sp.cancel(x * term.diff(x) / term) if term != 0 else 0 for x in symbols])
    if not all(p.is_Rational for p in powers) or term.has(*KINKS):
        raise UndecidedError("This is not a sum of monomials.")
    return powers


class EveryFace(SmoothProof):
    """On a bounded polytope, a quadratic is least at the one stationary point of some face.

    A concave function is least at a vertex.
    """

    def suits(self, instance: Instance, best: Infimum) -> bool:
        return (
            best.point is not None
            and _is_polyhedral(instance)
            and not instance.program.of_kind("<")
        )

    def case(self, instance: Instance, best: Infimum) -> Case | None:
        program, at, given = instance
        faces = program
        if degree(program.f, instance.parameters) > 2:
            if not is_convex(-program.f, given + program.constraints, instance.parameters):
                return None
            faces = program.minimising(0)
        n, sides = (
            len(program.variables),
            [i for i, c in enumerate(program.constraints) if c.kind == "<="],
        )
        if sum(comb(len(sides), k) for k in range(n + 1)) > MAX_FACES:
            return None
        conditions: Region = ()
        for axis in (s * w for w in program.variables for s in (1, -1)):
            if (end := _needed(instance.of(program.minimising(axis)))).w is None:
                return None
            conditions += end.conditions
        feasible = []
        for active in active_sets(sides, n):
            for found in candidates(faces, instance.parameters, active, given) or []:
                if not sp.Tuple(*found.w).has(*found.free, sp.nan):
                    conditions += keeping(where_smooth(found.w), at, given)
                    needs = [
                        c._replace(expr=sp.cancel(c.expr.xreplace(program.at(found.w))))
                        for c in program.constraints
                    ]
                    broken = [c.negated() for c in needs if not holds_at((c,), at)]
                    conditions += keeping(broken[:1] or needs, at, given)
                    feasible += [] if broken else [found.w]
        values = {w: program.f.xreplace(program.at(w)) for w in feasible}
        w = min(values, key=lambda w: numeric(values[w], at))
        conditions += _at_most(
            values[w], list(values.values()), instance._replace(given=given + conditions)
        )
        reason = (
            "the feasible set is a bounded polytope, and this is the best of all the candidates"
        )
        return Case(conditions, neat(values[w], given + conditions), w, reason=reason)


PROOFS = (
    Kinks(),
    OptimalKKTPoint(),
    PowerOf(),
    Unbounded(),
    Infeasible(),
    OnTheEdge(),
    Rescaling(),
    EveryFace(),
    RisingFromZero(),
)


def case_at(instance: Instance) -> Case | None:
    """A proved case that holds at the sample, or None."""
    program, at, given = instance
    # A kink in the parameters alone, such as |a|, follows one formula near the sample.
    parts = {e for f in program.functions() for e in f.atoms(*KINKS) if e.free_symbols <= set(at)}
    edges = keeping((Constraint(k, "!=") for e in parts for k in kinks(e)), at, given)
    program = program.replaced(lambda e: e.xreplace({part: near(part, at) for part in parts}))
    # So does a constraint on the parameters alone.
    fixed = [c for c in program.constraints if not c.expr.has(*program.variables)]
    if broken := [c for c in fixed if not holds_at((c,), at)]:
        return Case(
            edges + keeping([broken[0].negated()], at, given), sp.oo, reason="no point is feasible"
        )
    instance = Instance(program, at, given + edges)
    if not (best := infimum(instance.with_numbers())).settled:
        return None
    case = settle(instance, Found(best), PROOFS).case
    return case and replace(case, conditions=tuple(dict.fromkeys(edges + case.conditions)))
