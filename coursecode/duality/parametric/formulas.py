"""Formulas in the parameters: their signs near a sample, identities, and tidy forms."""

from collections.abc import Iterable
from itertools import islice

import sympy as sp

from coursecode.duality.exact import is_unwieldy, resolved, sign
from coursecode.duality.limits import UndecidedError, attempt
from coursecode.duality.parametric.regions import ParameterValues, Region, holds_at, samples
from coursecode.duality.proofs.convexity import is_nonnegative, is_positive
from coursecode.duality.statement.program import Constraint, Symbols, degree, kinks, natural_domain

__all__ = [
    "factored",
    "keeping",
    "near",
    "neat",
    "same_sign",
    "signed_symbols",
    "signs_of",
    "unsigned",
    "vanishes",
    "where_smooth",
]

SIMPLIFY_SECONDS = 1.0
SHORT = 4  # operations, in a formula that is not worth simplifying
MANY = 6  # symbols
IDENTITY_SAMPLES = 12


def signed_symbols(symbols: Iterable[sp.Symbol], region: Region) -> dict[sp.Symbol, sp.Expr]:
    """Stand-ins that carry the signs that the region gives, so that SymPy can use them."""
    found = {}
    for u in symbols:
        for side in (1, -1):
            if is_positive(side * u, region):
                found[u] = side * sp.Symbol(u.name, positive=True)
            elif is_nonnegative(side * u, region):
                found[u] = side * sp.Symbol(u.name, nonnegative=True)
    return found


def unsigned(expr: sp.Expr, signed: dict[sp.Symbol, sp.Expr]) -> sp.Expr:
    """Undo ``signed_symbols``."""
    return expr.xreplace({e.as_coeff_Mul()[1]: e.as_coeff_Mul()[0] * u for u, e in signed.items()})


def factored(expr: sp.Expr) -> sp.Expr:
    """SymPy's ``factor``, which would take long to find that a long linear sum has no factors."""
    linear = all(degree(e.as_base_exp()[0]) <= 1 for e in sp.Mul.make_args(expr))
    return (sp.factor_terms if linear and len(expr.free_symbols) > MANY else sp.factor)(expr)


def neat(expr: sp.Expr, region: Region) -> sp.Expr:
    """The shortest of a few forms that equal ``expr`` throughout the region."""
    if expr.is_Atom or is_unwieldy(expr):
        return expr
    if expr.is_rational_function() and not expr.is_number:
        expr = sp.cancel(sp.together(expr))
        return min(sp.expand(expr), factored(expr), key=sp.count_ops)
    signed = signed_symbols(expr.free_symbols, region)
    apart = expr.replace(
        lambda e: isinstance(e, sp.log) or (e.is_Pow and not e.exp.is_Integer),
        lambda e: _apart(e, region),
    )
    expr, apart = expr.xreplace(signed), apart.xreplace(signed)
    forms = [sp.expand(apart), expr, apart]
    if not expr.has(sp.exp, sp.log):
        forms += [sp.factor(apart), sp.factor_terms(sp.powsimp(apart))]
    else:
        forms.append(sp.powsimp(forms[0], combine="exp"))
    forms += (cancelled := _cancelled_in_roots(apart))
    logs = sorted(forms[0].atoms(sp.log), key=sp.default_sort_key)
    forms += [sp.collect(forms[0], logs, sp.factor)] if logs else []
    if (
        not cancelled
        and sp.count_ops(min(forms, key=_length)) > SHORT
        and (simple := attempt(lambda: sp.simplify(apart), SIMPLIFY_SECONDS)) is not None
    ):
        forms.append(simple)
    usable = [e for e in forms if not e.has(sp.I, sp.sign, sp.Piecewise) or e is expr]
    return unsigned(min(usable, key=_length), signed)


def _cancelled_in_roots(expr: sp.Expr) -> list[sp.Expr]:
    """A quotient in lowest terms, if it is one of polynomials in square roots of positive symbols.

    This turns (a − √a√b)/(a − b) into √a/(√a + √b), whose sign is evident.
    """
    under = {p.base for p in expr.atoms(sp.Pow) if p.base.is_Symbol and p.base.is_positive}
    roots = {u: sp.Dummy(positive=True) for u in sorted(under, key=str)}
    plain = expr.xreplace({u: root**2 for u, root in roots.items()})
    if not roots or not plain.is_rational_function():
        return []
    return [sp.factor(plain).xreplace({root: sp.sqrt(u) for u, root in roots.items()})]


def _apart(call: sp.Expr, region: Region) -> sp.Expr:
    """The logarithm or root of a quotient, as that of its top and of its bottom."""
    if call.is_Pow and call.base.is_Pow and is_positive(call.base.base, region):
        return call.base.base ** (call.base.exp * call.exp)
    top, bottom = sp.factor(call.args[0]).as_numer_denom()
    side = next((s for s in (1, -1) if is_positive(s * bottom, region)), None)
    if side is None:
        return call
    top, bottom = (min(sp.expand(side * e), side * e, key=sp.count_ops) for e in (top, bottom))
    return (
        sp.log(top) - sp.log(bottom)
        if isinstance(call, sp.log)
        else top**call.exp / bottom**call.exp
    )


def _length(expr: sp.Expr) -> int:
    """Readers prefer x log x to log(x^x)."""
    towers = [p for e in expr.atoms(sp.log) for p in e.atoms(sp.Pow) if p.exp.free_symbols]
    quotients = [e for e in expr.atoms(sp.log) if sp.denom(e.args[0]).is_Add]
    return sp.count_ops(expr) + 10 * len(towers) + 2 * len(quotients)


def _without_root(expr: sp.Expr, given: Region) -> sp.Expr:
    """An expression of the same sign: a√b − c has that of a²b − c² when a and c are positive."""
    for root in (p for p in expr.atoms(sp.Pow) if p.exp == sp.S.Half and p.free_symbols):
        rest, term = expr.as_independent(root, as_Add=True)
        for side in (1, -1):
            if (
                rest != 0
                and is_positive(-side * rest, given)
                and is_nonnegative(side * term / root, given)
            ):
                return side * sp.expand(term**2 - rest**2)
    return expr


def same_sign(
    expr: sp.Expr, at: ParameterValues, given: Region, strictly: bool = True
) -> list[Constraint]:
    """Simple conditions, true at the sample, under which ``expr`` has the sign that it has there.

    Unless ``strictly``, it may also be zero. It must be defined wherever these are used.
    """
    if not expr.free_symbols:
        return []
    product = expr if is_unwieldy(expr) else sp.factor(expr)
    conditions = []
    for factor in sp.Mul.make_args(product):
        base, power = factor.args if factor.is_Pow and factor.exp.is_Integer else (factor, 1)
        strict = strictly or power < 0
        if not base.free_symbols or (power % 2 == 0 and not strict):
            continue
        if (side := sign(base, at)) == 0:
            if strict:
                raise UndecidedError("The sample is on an edge.")
            return [Constraint(expr, "==")]
        if not (is_positive if strict else is_nonnegative)(side * base, given):
            base = base.base if base.is_Pow and base.exp.is_positive and side > 0 else base
            conditions.append(
                Constraint(-side * _without_root(base, given), "<" if strict else "<=")
            )
    return conditions


def keeping(constraints: Iterable[Constraint], at: ParameterValues, given: Region) -> Region:
    """Conditions, true at the sample, under which the constraints are defined and hold."""
    found: Region = ()
    for c in constraints:
        for need in [*natural_domain(c.expr), c]:
            if not holds_at((need,), at):
                raise UndecidedError("A condition fails at the sample.")
            found += tuple(same_sign(need.expr, at, given + found, need.kind in ("<", "!=")))
    return tuple(dict.fromkeys(found))


def where_smooth(exprs: Iterable[sp.Expr]) -> list[Constraint]:
    """Constraints under which the expressions are defined and have no kink."""
    return [
        c for e in exprs for c in [*natural_domain(e), *(Constraint(k, "!=") for k in kinks(e))]
    ]


def signs_of(at: ParameterValues) -> Region:
    """The conditions that every parameter has the sign that it has at the sample."""
    return tuple(Constraint(-sign(x) * u, "<") for u, x in at.items())


def near(expr: sp.Expr, at: ParameterValues) -> sp.Expr:
    """The formula that ``expr`` follows near the sample, if it has only parameters."""
    return resolved(expr, lambda e: sign(e, at)) if expr.free_symbols <= set(at) else expr


def vanishes(expr: sp.Expr, region: Region, parameters: Symbols) -> bool:
    """Whether an expression that is analytic in an open region is zero throughout it.

    A quotient of polynomials is judged exactly. Any other is trusted to be zero if it is zero,
    to 90 digits, at a dozen random points.
    """
    if degree(expr) < sp.oo or expr.is_rational_function():
        expr = sp.cancel(sp.together(expr))
        irrational = any(x.is_number for x in expr.atoms(sp.Pow, sp.Function, sp.Float))
        if expr == 0 or not irrational:
            return expr == 0
    points = list(islice(samples(region, parameters), IDENTITY_SAMPLES))
    return len(points) > 3 and all(holds_at((Constraint(expr, "=="),), at) for at in points)
