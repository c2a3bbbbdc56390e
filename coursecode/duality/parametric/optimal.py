"""Cases with a minimiser: solve the KKT equations of a sample, and prove the result optimal."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np
import sympy as sp

from coursecode.duality.exact import Point, compare, sign
from coursecode.duality.limits import UndecidedError
from coursecode.duality.parametric.case import Case, Instance
from coursecode.duality.parametric.equations import Candidate, active_sets, candidates
from coursecode.duality.parametric.formulas import (
    keeping,
    neat,
    same_sign,
    signs_of,
    vanishes,
    where_smooth,
)
from coursecode.duality.parametric.regions import Region, as_intervals, holds_at
from coursecode.duality.proofs.convexity import (
    is_convex,
    is_convex_set,
    is_geometric,
    is_log_concave_product,
    is_positive,
)
from coursecode.duality.proofs.multipliers import CONVEX, GEOMETRIC, LOG_CONCAVE, multipliers
from coursecode.duality.proofs.quadratic import quadratic_form
from coursecode.duality.results.bounds import Infimum
from coursecode.duality.statement.program import Constraint, degree, natural_domain

__all__ = ["curvature", "kkt_cases", "on_equalities", "optimality"]

MAX_ACTIVE_SETS = 40  # tried at one sample; the first nearly always serves


def _likely_active(instance: Instance, w: Point) -> Iterator[tuple[int, ...]]:
    """Sets of inequalities that are tight at the sample's minimiser, and carry its multipliers."""
    program = instance.with_numbers()
    tight = [
        i
        for i, c in enumerate(program.constraints)
        if c.kind == "<=" and not sign(c.expr, program.at(w))
    ]
    for corner in multipliers(program, w).corners:
        needed = [i for i in tight if sign(corner[i])]
        for more in active_sets([i for i in tight if i not in needed], len(w) - len(needed)):
            yield tuple(sorted([*needed, *more]))


def kkt_cases(instance: Instance, best: Infimum) -> Iterator[Case]:
    """Formulas for the sample's minimiser, each with conditions under which it is a KKT point."""
    program, at, given = instance
    assert best.point is not None
    sets = list(dict.fromkeys(islice(_likely_active(instance, best.point), MAX_ACTIVE_SETS)))
    # A root may have a closed form only once the signs of the parameters are known.
    for signs, from_sample in (((), False), ((), True), (signs_of(at), False)):
        for active in sets:
            for found in candidates(program, instance.parameters, active, given + signs) or []:
                free = program.at(best.point) if from_sample else {}
                found = found.replaced({x: free.get(x, sp.S.Zero) for x in found.free})
                with suppress(UndecidedError):
                    if (
                        compare(program.f.xreplace(program.at(found.w)).xreplace(at), best.upper)
                        == 0
                    ):
                        yield _checked(instance, found, active, signs)


def _checked(
    instance: Instance, found: Candidate, active: tuple[int, ...], conditions: Region
) -> Case:
    program, at, given = instance
    if not holds_at(tuple(found.requirements(program, active)), at):
        raise UndecidedError("This is not a KKT point at the sample.")
    w, weights = (tuple(neat(x, given + conditions) for x in part) for part in found[:2])
    point = program.at(w)
    binding = [
        program.constraints[i].expr
        for i, c in enumerate(program.constraints)
        if i in active or c.kind == "=="
    ]
    smooth = [c.replaced(point) for c in where_smooth([program.f, *binding])]
    needs = [
        *where_smooth([*w, *weights]),
        *smooth,
        *Candidate(w, weights).requirements(program, active),
    ]
    conditions = as_intervals(conditions + keeping(needs, at, given + conditions), at)
    L = program.f + sum(m * c.expr for m, c in zip(weights, program.constraints, strict=True))
    equations = [*(L.diff(x) for x in program.variables), *binding]
    region = given + conditions
    if not all(vanishes(e.xreplace(point), region, instance.parameters) for e in equations):
        raise UndecidedError("The formula does not solve the equations everywhere.")
    return Case(conditions, neat(program.f.xreplace(point), region), w, weights)


def on_equalities(instance: Instance, f: sp.Expr) -> tuple[sp.Expr, Region]:
    """f with the affine equalities used to remove variables, and where that is valid."""
    program, at, given = instance
    conditions: Region = ()
    remaining = [h for h in program.of_kind("==") if degree(h, instance.parameters) <= 1]
    while remaining:
        h = sp.expand(remaining.pop())
        slopes = {x: slope for x in program.variables if (slope := sp.cancel(h.diff(x))) != 0}
        if not slopes:
            if sp.cancel(h) != 0:
                raise UndecidedError("The equalities may contradict each other.")
            continue
        x = min(slopes, key=lambda x: sp.count_ops(slopes[x]) + len(slopes[x].free_symbols))
        conditions += keeping([Constraint(slopes[x], "!=")], at, given)
        step = {x: -h.xreplace({x: sp.S.Zero}) / slopes[x]}
        f, remaining = f.xreplace(step), [e.xreplace(step) for e in remaining]
    return f, conditions


def curvature(instance: Instance, f: sp.Expr) -> tuple[bool, Region]:
    """Whether a quadratic is bounded below at the sample, and conditions that keep it so.

    Complete the square, one variable at a time.
    """
    program, at, given = instance
    M = quadratic_form(sp.expand(f), program.variables)
    conditions: list[Constraint] = []
    while len(M) > 1:
        pivot, *row = map(sp.cancel, M[0])
        decisive = next((e for e in [pivot, *row] if e != 0), None)
        if decisive is not None:
            conditions += same_sign(decisive, at, given)
            if pivot == 0 or sign(pivot, at) < 0:
                return False, tuple(conditions)
        M = M[1:, 1:] - (0 if pivot == 0 else np.outer(row, row) / pivot)
    return True, tuple(conditions)


def optimality(instance: Instance, case: Case) -> Case | None:
    """The case, narrowed if need be, with a proof that its KKT point is a global minimiser."""
    program, at, given = instance
    parameters = instance.parameters
    weighted = list(zip(case.multipliers or (), program.constraints, strict=True))
    flat = [c for c in program.constraints if degree(c.expr, parameters) <= 1 and c.kind != "!="]
    defined = [c for e in program.functions() for c in natural_domain(e)]
    L = program.f + sum(m * c.expr for m, c in weighted)
    for signs in ((), signs_of(at)):
        domain = tuple(dict.fromkeys((*given, *case.conditions, *signs, *flat, *defined)))
        if not is_convex_set(domain, parameters):
            continue
        terms = (c.expr if c.kind == "<=" else m * c.expr for m, c in weighted if m != 0)
        convex_constraints = all(is_convex(e, domain, parameters) for e in terms)
        narrowed = replace(case, conditions=case.conditions + signs)
        if (convex_constraints and is_convex(program.f, domain, parameters)) or is_convex(
            L, domain, parameters
        ):
            return replace(narrowed, reason=CONVEX)
        if convex_constraints and is_log_concave_product(
            -program.f, program.at(case.w or ()), domain, parameters
        ):
            return replace(narrowed, reason=LOG_CONCAVE)
        pulls = [(m, c.expr) for m, c in weighted if m != 0]
        binding = [s * e for m, e in pulls for s in (1, -1) if is_positive(s * m, domain)]
        if len(binding) == len(pulls) and is_geometric(
            program.f, binding, domain, program.variables
        ):
            return replace(narrowed, reason=GEOMETRIC)
        if degree(L, parameters) <= 2:
            reduced, valid = on_equalities(instance, L)
            bounded, conditions = curvature(instance, reduced)
            reason = CONVEX + " along the linear equalities" * (reduced != L)
            if bounded:
                return replace(case, conditions=case.conditions + valid + conditions, reason=reason)
    return None
