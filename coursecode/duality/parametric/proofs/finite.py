"""Proofs of a finite infimum, at a KKT point, on an edge or on some face."""

from math import comb

import sympy as sp

from coursecode.duality.exact import numeric
from coursecode.duality.parametric.case import Case, Instance
from coursecode.duality.parametric.equations import active_sets, candidates
from coursecode.duality.parametric.formulas import keeping, neat, where_smooth
from coursecode.duality.parametric.optimal import kkt_cases, optimality
from coursecode.duality.parametric.proofs.interface import SmoothProof, at_most, is_polyhedral
from coursecode.duality.parametric.regions import Region, holds_at
from coursecode.duality.proofs.convexity import is_convex, is_positive
from coursecode.duality.proofs.multipliers import CONVEX
from coursecode.duality.results.bounds import Infimum
from coursecode.duality.statement.program import Constraint, degree, natural_domain

__all__ = ["EveryFace", "OnTheEdge", "OptimalKKTPoint", "RisingFromZero"]

MAX_FACES = 100  # of a polytope whose every face is examined


class OptimalKKTPoint(SmoothProof):
    """The KKT point that is the minimiser at the sample, for as long as convexity proves it one."""

    def suits(self, instance: Instance, best: Infimum) -> bool:
        return best.point is not None

    def case(self, instance: Instance, best: Infimum) -> Case | None:
        return next(
            filter(None, (optimality(instance, c) for c in kkt_cases(instance, best))), None
        )


class OnTheEdge(SmoothProof):
    """Not attained: the closed problem's minimiser presses against a strict inequality."""

    def suits(self, instance: Instance, best: Infimum) -> bool:
        return best.attained is False and not best.lower.is_infinite and is_polyhedral(instance)

    def case(self, instance: Instance, best: Infimum) -> Case | None:
        program, at, given = instance
        strict = [i for i, c in enumerate(program.constraints) if c.kind == "<"]
        if not strict or any(c.kind != "<=" for c in natural_domain(program.f)):
            return None
        closed = self.needed(instance.of(program.closure()))
        deepest = self.needed(instance.of(program.deepest()))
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


class EveryFace(SmoothProof):
    """On a bounded polytope, a quadratic is least at the one stationary point of some face.

    A concave function is least at a vertex.
    """

    def suits(self, instance: Instance, best: Infimum) -> bool:
        return (
            best.point is not None and is_polyhedral(instance) and not instance.program.of_kind("<")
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
            if (end := self.needed(instance.of(program.minimising(axis)))).w is None:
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
        conditions += at_most(
            values[w], list(values.values()), instance._replace(given=given + conditions)
        )
        reason = (
            "the feasible set is a bounded polytope, and this is the best of all the candidates"
        )
        return Case(conditions, neat(values[w], given + conditions), w, reason=reason)
