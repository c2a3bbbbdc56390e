"""Proofs that turn the answer at one sample of the parameters into a formula for a whole region."""

from dataclasses import replace

import sympy as sp

from coursecode.duality.parametric.case import Case, Instance
from coursecode.duality.parametric.formulas import keeping, near
from coursecode.duality.parametric.proofs.finite import (
    EveryFace,
    OnTheEdge,
    OptimalKKTPoint,
    RisingFromZero,
)
from coursecode.duality.parametric.proofs.infinite import Infeasible, Unbounded
from coursecode.duality.parametric.proofs.interface import Found
from coursecode.duality.parametric.proofs.reductions import Kinks, PowerOf, Rescaling
from coursecode.duality.parametric.regions import holds_at
from coursecode.duality.proofs.infimum import infimum
from coursecode.duality.proofs.interface import settle
from coursecode.duality.statement.pieces import KINKS
from coursecode.duality.statement.program import Constraint, kinks

__all__ = ["case_at"]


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


PROOFS = (
    Kinks(case_at),
    OptimalKKTPoint(case_at),
    PowerOf(case_at),
    Unbounded(case_at),
    Infeasible(case_at),
    OnTheEdge(case_at),
    Rescaling(case_at),
    EveryFace(case_at),
    RisingFromZero(case_at),
)
