"""Proofs that no point is feasible, or that f falls without limit."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy as sp

from coursecode.duality.exact import Point
from coursecode.duality.limits import UndecidedError
from coursecode.duality.parametric.case import Case, Instance
from coursecode.duality.parametric.formulas import keeping
from coursecode.duality.parametric.optimal import curvature, on_equalities
from coursecode.duality.parametric.proofs.interface import SmoothProof, is_polyhedral
from coursecode.duality.parametric.regions import Region
from coursecode.duality.parametric.unbounded import along_ray, recession_problem, simple_directions
from coursecode.duality.proofs.infimum import infimum
from coursecode.duality.results.bounds import Infimum
from coursecode.duality.statement.program import Constraint, Program, degree, natural_domain

__all__ = ["Infeasible", "Unbounded"]


class Infeasible(SmoothProof):
    """The least possible violation of the constraints is positive."""

    def suits(self, instance: Instance, best: Infimum) -> bool:
        return best.lower is sp.oo

    def case(self, instance: Instance, best: Infimum) -> Case | None:
        program, at, given = instance
        if not sp.Tuple(*program.functions()[1:]).has(*at, sp.nan):
            return Case((), sp.oo, reason="no point is feasible")
        if (
            is_polyhedral(instance)
            and infimum(instance.with_numbers().closure().minimising(0)).point
        ):
            deepest = self.needed(instance.of(program.deepest()))  # only a strict inequality fails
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
        least = self.needed(instance.of(relaxed))
        positive = keeping([Constraint(-least.value, "<")], at, given + least.conditions)
        return Case(least.conditions + positive, sp.oo, reason="no point is feasible")


class Unbounded(SmoothProof):
    """A direction in which a quadratic falls, or a feasible ray along which f does."""

    def suits(self, instance: Instance, best: Infimum) -> bool:
        return best.upper is -sp.oo

    def case(self, instance: Instance, best: Infimum) -> Case | None:
        program = instance.program
        quadratic = is_polyhedral(instance) and degree(program.f, instance.parameters) <= 2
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
        if quadratic and (found := self.needed(instance.of(recession_problem(program)))).w:
            needs += found.conditions
            case = along_ray(instance._replace(given=instance.given + needs), start, found.w)
            return replace(case, conditions=needs + case.conditions)
        return None

    def _starts(self, instance: Instance) -> Iterator[tuple[Point, Region]]:
        program = instance.program
        yield from (((x,) * len(program.variables), ()) for x in (sp.S.Zero, sp.S.One))
        nearest = self.case_at(
            instance.of(program.minimising(sum(w**2 for w in program.variables)))
        )
        if nearest and nearest.w:
            yield nearest.w, nearest.conditions
