"""Proofs that pass to a simpler problem: one without kinks, a power or parameters."""

from contextlib import suppress
from dataclasses import replace

import sympy as sp

from coursecode.duality.exact import numeric, sign
from coursecode.duality.limits import UndecidedError
from coursecode.duality.parametric.case import Case, Instance
from coursecode.duality.parametric.formulas import keeping, signs_of
from coursecode.duality.parametric.proofs.interface import CaseProof, Found, SmoothProof, at_most
from coursecode.duality.proofs.convexity import is_nonnegative, is_positive
from coursecode.duality.proofs.epigraph import epigraph
from coursecode.duality.proofs.infimum import infimum
from coursecode.duality.proofs.multipliers import multipliers
from coursecode.duality.results.bounds import Infimum
from coursecode.duality.statement.pieces import KINKS, has_kinks, split
from coursecode.duality.statement.program import Constraint

__all__ = ["Kinks", "PowerOf", "Rescaling"]


class Kinks(CaseProof):
    """Remove convex kinks with extra variables. Or solve on each side of a kink, and compare."""

    def accepts(self, instance: Instance, known: Found) -> bool:
        return has_kinks(instance.program)

    def case(self, instance: Instance, best: Infimum) -> Case | None:
        program, at, given = instance
        for signs in ((), signs_of(at)):
            if not has_kinks(smooth := epigraph(program, given + signs)):
                if case := self.case_at(Instance(smooth, at, given + signs)):
                    w = case.w and case.w[: len(program.variables)]
                    weights = case.multipliers and case.multipliers[: len(program.constraints)]
                    return Case(signs + case.conditions, case.value, w, weights, case.reason)
                break
        cases = [self.needed(instance.of(part)) for part in split(program)]
        lowest = min(cases, key=lambda case: (numeric(case.value, at), case.w is None))
        if lowest.value is -sp.oo:
            return lowest
        conditions = sum((case.conditions for case in cases), ())
        if lowest.value is not sp.oo:
            within = instance._replace(given=given + conditions)
            conditions += at_most(lowest.value, [case.value for case in cases], within)
            if lowest.w is None:  # where another side ties, it may attain the value
                ties = (lowest.value - case.value for case in cases if case.w)
                conditions += keeping((Constraint(e, "<") for e in ties), at, within.given)
        return Case(
            conditions, lowest.value, lowest.w, reason="it is the best of the smooth pieces"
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
        case = self.needed(instance.of(program.minimising(core.base)))
        weights = None if any(case.multipliers or [1]) else case.multipliers
        return replace(case, value=constant + scale * case.value**core.exp, multipliers=weights)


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
