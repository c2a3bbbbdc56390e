"""Proofs that a function is convex, or keeps one sign, on a domain.

The rules are those of Boyd and Vandenberghe, Convex Optimization, section 3.2. Where there are
``parameters``, convex means convex in the other symbols, for every value that the domain allows.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, pairwise

import numpy as np
import sympy as sp

from coursecode.duality.exact import is_unwieldy, sign, substituted
from coursecode.duality.limits import UndecidedError
from coursecode.duality.proofs.quadratic import is_psd, quadratic_form
from coursecode.duality.statement.model import Model
from coursecode.duality.statement.pieces import Pieces, pieces_of
from coursecode.duality.statement.program import Constraint, Symbols, degree, kinks

__all__ = [
    "bends_down",
    "convex_pieces",
    "is_convex",
    "is_convex_problem",
    "is_convex_set",
    "is_geometric",
    "is_log_concave_product",
    "is_nonnegative",
    "is_positive",
]

Domain = tuple[Constraint, ...]
MAX_HESSIAN = 4  # variables: the number of principal minors doubles with each


@lru_cache(maxsize=256)
def _chart(domain: Domain) -> dict[sp.Symbol, sp.Expr]:
    """A change of variables that tells SymPy the affine inequalities: w > 2 gives w = 2 + t."""
    chart: dict[sp.Symbol, sp.Expr] = {}
    for c in sorted(domain, key=lambda c: (len(c.expr.free_symbols), c.kind != "<")):
        if c.kind in ("<", "<=") and degree(c.expr) == 1:
            step = _chart_step(sp.expand(c.expr.xreplace(chart)), c.kind)
            chart = step | {v: e.xreplace(step) for v, e in chart.items()}
    return chart


def _chart_step(expr: sp.Expr, kind: str) -> dict[sp.Symbol, sp.Expr]:
    slack = sp.Dummy(positive=True) if kind == "<" else sp.Dummy(nonnegative=True)
    symbols = sorted(expr.free_symbols, key=sp.default_sort_key)
    for w in symbols:
        if not w.is_nonnegative and (slope := expr.diff(w)).is_number:
            return {w: sp.expand(w - (expr + slack) / slope)}
    if len(symbols) == 1 and degree(expr) == 1:  # a second bound on a symbol that has a sign
        (w,), slope = symbols, expr.diff(*symbols)
        if (end := sp.expand(w - expr / slope)).is_positive:
            if slope < 0:
                return {w: end + slack}
            if w.is_positive or kind == "<":
                return {w: end / (1 + slack) if w.is_positive else end * w / (1 + w)}
    return {}


def _evidently(expr: sp.Expr, domain: Domain, quality: str) -> bool:
    expr = sp.S(expr).xreplace(_chart(domain))
    ways = [sp.S]
    if not (expr.is_Atom or is_unwieldy(expr) or expr.has(sp.Piecewise)):
        ways += [sp.expand] if degree(expr) <= 1 else [sp.expand, sp.factor]
    return any(getattr(way(expr), quality) for way in ways)


def is_positive(expr: sp.Expr, domain: Domain) -> bool:
    """True only if expr > 0 throughout the domain."""
    return Constraint(-expr, "<") in domain or _evidently(expr, domain, "is_positive")


def is_nonnegative(expr: sp.Expr, domain: Domain) -> bool:
    """True only if expr ≥ 0 throughout the domain."""
    if Constraint(-expr, "<=") in domain or Constraint(-expr, "<") in domain:
        return True
    if degree(expr) == 2 and is_psd(quadratic_form(expr, list(expr.free_symbols))):
        return True
    return _evidently(expr, domain, "is_nonnegative")


def convex_pieces(f: sp.Expr, domain: Domain, parameters: Symbols) -> Pieces | None:
    """The pieces of a ``Piecewise`` of one affine argument, if it is proved convex."""

    def known_sign(e: sp.Expr) -> int:
        if (e := sp.expand(e)).is_number:
            return sign(e)
        for side in (1, -1):
            if is_positive(side * e, domain):
                return side
        raise UndecidedError(f"The sign of {e} depends on the parameters.")

    try:
        z, _, ends, formulas = found = pieces_of(f, parameters, known_sign)
    except UndecidedError:
        return None
    bends = (
        (b - a).diff(z).xreplace({z: end})
        for end, (a, b) in zip(ends, pairwise(formulas), strict=True)
    )
    within = (domain + tuple(found.bounds(k, z)) for k in range(len(formulas)))
    convex = all(is_convex(e, d, parameters) for e, d in zip(formulas, within, strict=True))
    return found if convex and all(is_nonnegative(bend, domain) for bend in bends) else None


def _by_composition(f: sp.Expr, domain: Domain, parameters: Symbols) -> bool:
    """The rules for sums, maxima, exponentials, logarithms, norms and powers."""

    def convex(e: sp.Expr) -> bool:
        return is_convex(e, domain, parameters)

    scale, core = f.as_independent(*f.free_symbols - set(parameters), as_Add=False)
    if core.is_Add:
        return all(convex(scale * term) for term in core.args)
    up = is_nonnegative(scale, domain)
    if not (up or is_nonnegative(-scale, domain)):
        return False
    side = 1 if up else -1
    if isinstance(core, sp.Piecewise):
        return convex_pieces(sp.piecewise_fold(side * core), domain, parameters) is not None
    if isinstance(core, sp.Max if up else sp.Min):
        return all(convex(side * arg) for arg in core.args)
    if isinstance(core, sp.exp if up else sp.log):
        return convex(side * core.args[0])
    if isinstance(core, sp.Abs):
        return up and degree(core.args[0], parameters) == 1
    if isinstance(core, sp.log):  # a sum of log-convex functions is log-convex
        parts = [
            t.as_independent(*core.free_symbols - set(parameters), as_Add=False)
            for t in sp.Add.make_args(core.args[0])
        ]
        factors = [e for _, term in parts for e in sp.Mul.make_args(term) if e != 1]
        positive = all(is_positive(weight, domain) for weight, _ in parts)
        return positive and all(isinstance(e, sp.exp) and convex(e.args[0]) for e in factors)
    powers = [part.as_base_exp() for part in sp.Mul.make_args(core)]
    if any(degree(power, parameters) for _, power in powers):
        return False
    if not up:
        return _is_geometric_mean(powers, domain, parameters)
    if all(is_positive(-power, domain) for _, power in powers):
        return all(is_positive(base, domain) and convex(-base) for base, _ in powers)
    if not core.is_Pow:
        return False
    base, power = core.args
    if power == sp.S.Half and degree(base) == 2:
        return is_psd(quadratic_form(base, list(base.free_symbols)))
    if power.is_even and power > 0 and degree(base, parameters) == 1:
        return True
    return is_nonnegative(power - 1, domain) and is_nonnegative(base, domain) and convex(base)


def _is_geometric_mean(
    powers: list[tuple[sp.Expr, sp.Expr]], domain: Domain, parameters: Symbols
) -> bool:
    """A product of non-negative concave functions, with positive powers that sum to at most 1."""
    factors = [(part, power) for base, power in powers for part in sp.Mul.make_args(base)]
    total = sum(power for part, power in factors if degree(part, parameters))
    return is_nonnegative(sp.S(1 - total), domain) and all(
        is_positive(power, domain)
        and is_positive(1 - power, domain)
        and is_nonnegative(part, domain)
        and is_convex(-part, domain, parameters)
        for part, power in factors
    )


def _by_hessian(f: sp.Expr, domain: Domain, parameters: Symbols) -> bool:
    """Every principal minor of the Hessian is non-negative."""
    variables = list(f.free_symbols - set(parameters))
    smooth = (is_positive(k**2, domain) for k in kinks(f) if degree(k, parameters))
    if len(variables) > MAX_HESSIAN or not all(smooth):
        return False
    H = sp.hessian(f, variables)
    return not H.has(sp.DiracDelta, sp.sign, sp.Heaviside) and all(
        is_nonnegative(H.extract(rows, rows).det(method="berkowitz"), domain)
        for size in range(1, len(variables) + 1)
        for rows in map(list, combinations(range(len(variables)), size))
    )


@lru_cache(maxsize=1024)
def is_convex(f: sp.Expr, domain: Domain, parameters: Symbols = ()) -> bool:
    """True only if f is convex on the domain, which is convex and on which f is defined."""
    if degree(f, parameters) <= 1:
        return True
    if degree(f, parameters) == 2:
        Q = quadratic_form(f, list(f.free_symbols - set(parameters)))[:-1, :-1]
        if not sp.Matrix(Q).free_symbols:
            return is_psd(Q)
    return _by_composition(f, domain, parameters) or _by_hessian(f, domain, parameters)


def is_convex_set(domain: Domain, parameters: Symbols = ()) -> bool:
    """True only if the constraints describe a convex set."""
    affine = tuple(c for c in domain if degree(c.expr, parameters) <= (0 if c.kind == "!=" else 1))
    known = affine
    for c in domain:
        if c in affine:
            continue
        # A constraint that the others imply changes nothing.
        implied = is_positive(-c.expr, affine) and c.kind != "=="
        implied = implied or (c.kind == "!=" and is_positive(c.expr, affine))
        implied = implied or (c.kind == "<=" and is_nonnegative(-c.expr, affine))
        if not (implied or (c.kind in ("<", "<=") and is_convex(c.expr, known, parameters))):
            return False
        known += (c,)
    return True


def is_convex_problem(model: Model) -> bool:
    """True only if the domain, f and every g are convex, and every h is affine."""
    domain = model.assumptions + model.domain
    return (
        all(degree(h, model.parameters) <= 1 for h in model.h)
        and is_convex_set(domain, model.parameters)
        and all(is_convex(e, domain, model.parameters) for e in (model.f, *model.g))
    )


def is_geometric(
    f: sp.Expr, binding: Sequence[sp.Expr], domain: Domain, variables: Symbols
) -> bool:
    """True only if minimising f with each ``binding`` ≤ 0 is convex in the logarithms of w.

    That holds if every variable is positive, f is a sum of positive monomials and a constant, and
    each constraint bounds such a sum by one monomial (Boyd and Vandenberghe, section 4.5).
    """

    def positive_terms(e: sp.Expr) -> list[bool | None]:
        found = []
        for term in sp.Add.make_args(sp.expand_mul(e)):
            scale, core = term.as_independent(*variables, as_Add=False)
            powers = (factor.as_base_exp() for factor in sp.Mul.make_args(core) if factor != 1)
            monomial = all(
                base in variables and not power.has(*variables) for base, power in powers
            )
            signs = (side > 0 for side in (1, -1) if monomial and is_positive(side * scale, domain))
            found.append(next(signs, None))
        return found

    def keeps_from_zero(e: sp.Expr, w: sp.Symbol) -> bool:
        return is_nonnegative(w, domain) and is_positive(e.xreplace({w: sp.S.Zero}), domain)

    return (
        all(
            is_positive(w, domain) or any(keeps_from_zero(e, w) for e in binding) for w in variables
        )
        and all(positive_terms(f.as_independent(*variables, as_Add=True)[1]))
        and all(
            None not in signs and signs.count(False) == 1 for signs in map(positive_terms, binding)
        )
    )


def is_log_concave_product(
    f: sp.Expr, at: dict[sp.Symbol, sp.Expr], domain: Domain, parameters: Symbols = ()
) -> bool:
    """True only if f is a product of positive powers of concave functions, all positive ``at``.

    There f and log f have the same KKT points, and log f is concave.
    """
    scale, core = f.as_independent(*at, as_Add=False)
    return is_positive(scale, domain) and all(
        degree(power, parameters) == 0
        and is_positive(power, domain)
        and is_nonnegative(base, domain)
        and is_convex(-base, domain, parameters)
        and is_positive(base.xreplace(at), domain)
        for base, power in (e.as_base_exp() for e in sp.Mul.make_args(core))
    )


def bends_down(f: sp.Expr, at: dict[sp.Symbol, sp.Expr], variables: Sequence[sp.Symbol]) -> bool:
    """Whether the Hessian of f has a negative eigenvalue at a point where f is smooth."""
    if any(k.xreplace(at) == 0 for k in kinks(f)):
        return False
    return not is_psd(np.array(sp.hessian(f, variables).applyfunc(lambda e: substituted(e, at))))
