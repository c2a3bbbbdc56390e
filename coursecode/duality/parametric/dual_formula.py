"""The dual function in closed form: an infimum whose parameters include the multipliers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import sympy as sp

from coursecode.duality import limits
from coursecode.duality.exact import Point, compare, is_unwieldy, numeric
from coursecode.duality.limits import UndecidedError, attempt, remembered
from coursecode.duality.parametric.case import Case
from coursecode.duality.parametric.cover import cover, merged
from coursecode.duality.parametric.formulas import factored, signed_symbols
from coursecode.duality.parametric.regions import Region, holds_at, is_empty, shortened
from coursecode.duality.proofs.convexity import is_convex, is_nonnegative, is_positive
from coursecode.duality.proofs.curves import dual_ceiling
from coursecode.duality.proofs.infimum import infimum, separate
from coursecode.duality.proofs.quadratic import Array, quadratic_form
from coursecode.duality.statement.model import Model
from coursecode.duality.statement.pieces import has_kinks
from coursecode.duality.statement.program import Constraint, Program, Symbols, degree

__all__ = ["InfimumFormula", "dual_formula", "infimum_formula"]

SLOPE = sp.Dummy("s", real=True)
TIDY_SECONDS = 1.0


@dataclass(frozen=True)
class InfimumFormula:
    """An infimum in ``symbols``: a sum of terms, each given by cases and −∞ outside them."""

    terms: list[list[Case]]
    symbols: Symbols

    def __call__(self, point: Point) -> float:
        at = dict(zip(self.symbols, point, strict=True))
        values = []
        for cases in self.terms:
            holding = (case.value for case in cases if holds_at(case.conditions, at))
            if (value := next(holding, None)) is None:
                return -np.inf
            values.append(value)
        return float(numeric(sp.Add(*values, evaluate=False), at))

    def expression(self, names: Mapping[sp.Symbol, sp.Expr], side: int = 1) -> sp.Expr:
        """The formula in other symbols, multiplied by ``side``, which is 1 or −1."""

        def piecewise(cases: list[Case]) -> sp.Expr:
            pairs = [
                (
                    side * case.value.xreplace(names),
                    sp.And(*(c.relation(names) for c in case.conditions)),
                )
                for case in cases
            ]
            if pairs and pairs[0][1] is sp.true:
                return pairs[0][0]
            return (
                sp.Piecewise(*pairs, (-side * sp.oo, True), evaluate=False)
                if pairs
                else -side * sp.oo
            )

        return sp.Add(*map(piecewise, self.terms))


def _joined(terms: list[list[Case]]) -> list[list[Case]]:
    """The terms that have only one case, as one term."""
    single = [cases[0] for cases in terms if len(cases) == 1]
    conditions = tuple(dict.fromkeys(c for case in single for c in case.conditions))
    one = Case(conditions, sp.Add(*(case.value for case in single)))
    return [[one], *(cases for cases in terms if len(cases) != 1)]


def _unsettled(conditions: list[Constraint], given: Region) -> Region | None:
    """The conditions that do not evidently hold, or None if one of them evidently fails."""
    signed = signed_symbols(set().union(*(c.expr.free_symbols for c in conditions)), given)
    truths = [sp.Rel(c.expr.xreplace(signed), 0, c.kind) for c in conditions]
    if any(truth is sp.false for truth in truths):
        return None
    return tuple(c for c, truth in zip(conditions, truths, strict=True) if truth is not sp.true)


def _squares(M: Array, minor: sp.Expr, when: Region, given: Region) -> Iterator[Case]:
    """Minimise over one variable at a time. ``minor`` is the product of the pivots so far."""
    if len(M) == 1:
        yield Case(when, sp.Add(*map(factored, sp.Add.make_args(M[0, 0]))))
        return
    pivot, *row = map(sp.cancel, M[0])
    next_minor = sp.cancel(minor * pivot)
    positive = [Constraint(-next_minor.as_content_primitive()[1], "<")]
    if (curved := _unsettled(positive, given)) is not None:
        yield from _squares(
            M[1:, 1:] - np.outer(row, row) / pivot, next_minor, when + curved, given
        )
    zeros = [Constraint(sp.numer(e).as_content_primitive()[1], "==") for e in (pivot, *row)]
    if (flat := _unsettled(zeros, given)) is not None:
        yield from _squares(M[1:, 1:], minor, when + flat, given)


def _finite_cases(block: Program, given: Region) -> list[Case]:
    used = set().union(*(e.free_symbols for e in block.functions())) - set(block.variables)
    for _ in given:  # and the symbols that the assumptions tie to those
        used = used.union(*(c.expr.free_symbols for c in given if c.expr.free_symbols & used))
    given = tuple(c for c in given if c.expr.free_symbols & used)
    cases = cover(block, tuple(sorted(used, key=sp.default_sort_key)), given)
    if any(case.value in (sp.nan, sp.oo) for case in cases):
        raise UndecidedError("A case is not decided.")
    return merged([c for c in cases if c.value is not -sp.oo], given, lambda case: case.value)


def _scales_with_its_variables(block: Program, given: Region) -> bool:
    """Whether the set is w ≥ 0, and each term of f multiplies positive powers that add to 1."""
    if set(block.constraints) != {Constraint(-w, "<=") for w in block.variables}:
        return False
    for term in sp.Add.make_args(block.f):
        core = term.as_independent(*block.variables, as_Add=False)[1]
        bases, powers = zip(*(e.as_base_exp() for e in sp.Mul.make_args(core)), strict=True)
        if not set(bases) <= set(block.variables) or sp.expand(sum(powers)) != 1:
            return False
        if any(p.has(*block.variables) or not is_positive(p, given) for p in powers):
            return False
    return True


def _zero_if_never_negative(block: Program, given: Region) -> list[Case]:
    """If f(tw) = t f(w), then the infimum is f(0) = 0, or else −∞ because f is negative somewhere.

    As f is continuous, it is enough to look where the last variable is 1.
    """
    *others, last = block.variables
    bounds = tuple(c for c in block.constraints if not c.expr.has(last))
    section = Program(block.f.xreplace({last: sp.S.One}), bounds, tuple(others))
    return [
        Case((*case.conditions, Constraint(-case.value, "<=")), sp.S.Zero)
        for case in _finite_cases(section, given)
    ]


def _cases(block: Program, symbols: Symbols, given: Region, thorough: bool) -> list[Case]:
    if not block.constraints and degree(block.f, symbols) <= 2:
        return list(_squares(quadratic_form(block.f, block.variables), sp.S.One, (), given))
    w = block.variables[0]
    terms = sp.Add.make_args(block.f)
    linear = sp.Add(*(term for term in terms if degree(term, symbols) == 1))
    curved, slope = block.f - linear, linear.diff(w)
    if is_unwieldy(block.f) or not (
        thorough or len(block.variables) == 1 and not curved.has(*symbols, sp.nan)
    ):
        raise UndecidedError("The Lagrangian is neither quadratic nor separable.")
    if not (
        has_kinks(block)
        or is_convex(curved, given + block.constraints, symbols)
        or thorough
        and degree(curved, symbols) <= 2
    ):
        raise UndecidedError("The Lagrangian may not be convex.")
    if len(block.variables) > 1 and _scales_with_its_variables(block, given):
        return _zero_if_never_negative(block, given)
    if len(block.variables) > 1 or len(slope.free_symbols) < 2:
        return _finite_cases(block, given)
    # One new parameter stands for the whole slope, as in a conjugate.
    step = {SLOPE: sp.expand(slope)}
    cases = []
    for case in _finite_cases(block.minimising(curved + SLOPE * w), given):
        conditions = tuple(c.replaced(step) for c in case.conditions)
        if not is_empty(given + conditions):
            value = case.value.xreplace(step) + sp.expand(linear - slope * w)
            cases.append(replace(case, conditions=shortened(conditions, given), value=value))
    return cases


def infimum_formula(
    program: Program, symbols: Symbols, given: Region, thorough: bool = True
) -> InfimumFormula:
    """The infimum over a set that is not empty, as a formula in the other ``symbols``.

    Unless it is ``thorough``, only quick methods are tried. Raises UndecidedError if they fail.
    """
    constant, parts = separate(program)
    terms = [[Case((), constant)], *(_cases(part, symbols, given, thorough) for part in parts)]

    def tidy() -> list[list[Case]]:
        first, *rest = _joined([_tidied(cases, given) for cases in terms])
        return [_tidied(first, given), *rest]

    return InfimumFormula((thorough and attempt(tidy, TIDY_SECONDS)) or _joined(terms), symbols)


def _tidied(cases: list[Case], given: Region) -> list[Case]:
    possible = (case for case in cases if not is_empty(given + case.conditions))
    short = [replace(case, conditions=shortened(case.conditions, given)) for case in possible]
    return merged(short, given, lambda case: case.value)


@remembered
def dual_formula(model: Model, thorough: bool) -> InfimumFormula | None:
    """θ_D for α ≥ 0, in the multipliers and then the parameters, or None if none is found."""
    return attempt(
        lambda: _dual_formula(model, thorough), limits.CALL_SECONDS if thorough else None
    )


def _dual_formula(model: Model, thorough: bool) -> InfimumFormula:
    weights = sp.symbols(f"m:{len(model.g + model.h)}", cls=sp.Dummy, real=True)
    symbols = (*weights, *model.parameters)
    given = (*model.assumptions, *(Constraint(-alpha, "<=") for alpha in weights[: len(model.g)]))
    if not thorough and model.parameters:
        raise UndecidedError("Parameters need the thorough methods.")
    try:
        return infimum_formula(model.relaxed(weights), symbols, given, thorough)
    except UndecidedError:
        if model.parameters:
            raise
        if (ceiling := dual_ceiling(model)) is -sp.oo:
            return InfimumFormula([[]], symbols)
        rising = not model.h and all(is_nonnegative(g, model.domain) for g in model.g)
        lowest = infimum(model.unconstrained()).lower if rising and ceiling is not sp.oo else None
        if lowest is not None and compare(lowest, ceiling) == 0:
            return InfimumFormula([[Case((), ceiling)]], symbols)
        raise
