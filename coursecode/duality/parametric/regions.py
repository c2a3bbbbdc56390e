"""Sets of values of the parameters, each given by conditions that must all hold."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

import numpy as np
import sympy as sp

from coursecode.duality.exact import compare, compiled, sign
from coursecode.duality.limits import UndecidedError, attempt, remembered
from coursecode.duality.proofs.convexity import is_nonnegative, is_positive
from coursecode.duality.proofs.infimum import infimum
from coursecode.duality.proofs.univariate import monotone_pieces
from coursecode.duality.results.bounds import INFEASIBLE, Infimum
from coursecode.duality.search.points import simple_points
from coursecode.duality.statement.program import (
    Constraint,
    Program,
    Symbols,
    degree,
    natural_domain,
)

__all__ = [
    "Region",
    "ParameterValues",
    "as_intervals",
    "examples",
    "holds_at",
    "implies",
    "is_empty",
    "opened",
    "outside",
    "samples",
    "shortened",
    "simplest",
    "union",
]

Region = tuple[Constraint, ...]
ParameterValues = dict[sp.Symbol, sp.Expr]

DRAWS = 3000
EMPTY_SECONDS = 1.0  # for one proof that a region is empty; a solution needs dozens
PRIMES = (
    7,
    11,
    13,
    17,
    19,
    23,
    29,
    31,
)  # denominators that are rare in problems, and quick in SymPy


def _symbols(region: Region) -> Symbols:
    return tuple(
        sorted(set().union(*(c.expr.free_symbols for c in region)), key=sp.default_sort_key)
    )


def holds_at(region: Region, at: ParameterValues) -> bool:
    """Whether the values meet every condition. An undefined condition is not met."""
    with suppress(UndecidedError):
        return all(c.allows(sign(c.expr, at)) for c in region)
    return False


@lru_cache(maxsize=16)
def _draws(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Numerators and denominators of random points. Later points range over more scales."""
    rng = np.random.default_rng(0)
    spread = np.linspace(0.7, 3, DRAWS)[:, None]
    signs = np.where(rng.random((DRAWS, count)) < rng.random((DRAWS, 1)) ** 2, -1, 1)
    denominators = (
        np.resize(PRIMES, count) * np.where(np.arange(DRAWS) < DRAWS // 2, 1, 37)[:, None]
    )
    sizes = np.exp(spread * rng.normal(size=(DRAWS, count))).clip(max=1e4)
    numerators = np.ceil(sizes * denominators)
    return signs * (numerators + (numerators % denominators == 0)), denominators


@lru_cache(maxsize=512)
def _signs_at_draws(expr: sp.Expr, symbols: Symbols) -> np.ndarray:
    numerators, denominators = _draws(len(symbols))
    with np.errstate(all="ignore"):
        return np.sign(compiled(symbols, [expr])(*(numerators / denominators).T)[0]) * np.ones(
            DRAWS
        )


def _drawn(region: Region, symbols: Symbols) -> Iterator[ParameterValues]:
    inside = np.ones(DRAWS, dtype=bool)
    for c in region:
        inside &= np.isin(_signs_at_draws(c.expr, symbols), [s for s in (-1, 0, 1) if c.allows(s)])
    numerators, denominators = _draws(len(symbols))
    rows = np.stack([numerators, denominators], axis=-1)[inside][:600].tolist()
    for row in dict.fromkeys(tuple(map(tuple, row)) for row in rows):
        at = {u: sp.Rational(int(p), int(q)) for u, (p, q) in zip(symbols, row, strict=True)}
        if holds_at(region, at):
            yield at


def _by_factors(c: Constraint, region: Region) -> Constraint:
    """What a negative product says of its factors: a/(b − 1) < 0 gives b − 1 < 0, where a > 0."""
    others = tuple(d for d in region if d != c)
    powers = (e.as_base_exp() for e in sp.Mul.make_args(c.expr) if not is_positive(e, others))
    return c._replace(expr=sp.Mul(*(e if p.is_odd and p.is_number else e**p for e, p in powers)))


@remembered
def _search(region: Region, symbols: Symbols) -> Infimum:
    """The infimum of 0 over the region: +∞ if it is empty, and otherwise with a point of it."""
    for c in region:
        never = {"<": is_nonnegative, "<=": is_positive, "==": is_positive}.get(c.kind)
        if degree(c.expr) > 1 and never and never(c.expr, tuple(d for d in region if d != c)):
            return INFEASIBLE
    # With a new symbol for each term that is not linear, a linear program may refute it.
    implied = [_by_factors(c, region) for c in region if c.kind == "<" and c.expr.is_Mul]
    expanded = [c._replace(expr=sp.expand(c.expr)) for c in dict.fromkeys([*region, *implied])]
    terms = (t.as_coeff_Mul()[1] for c in expanded for t in sp.Add.make_args(c.expr))
    names = {t: sp.Dummy(real=True) for t in terms if degree(t) > 1}
    if names and len(symbols) > 1:

        def linear(e: sp.Expr) -> sp.Expr:
            return sp.Add(
                *(a * names.get(t, t) for a, t in (x.as_coeff_Mul() for x in sp.Add.make_args(e)))
            )

        relaxed = tuple(c._replace(expr=linear(c.expr)) for c in expanded if c.kind != "!=")
        if infimum(Program(sp.S.Zero, relaxed, (*symbols, *names.values()))).lower is sp.oo:
            return INFEASIBLE
    return attempt(lambda: infimum(Program(sp.S.Zero, region, symbols)), EMPTY_SECONDS) or Infimum()


def is_empty(region: Region) -> bool:
    """True only if no values meet the conditions."""
    if not (symbols := _symbols(region)):
        return not holds_at(region, {})
    if any(c.negated() in region for c in region):
        return True
    return next(_drawn(region, symbols), None) is None and _search(region, symbols).lower is sp.oo


def implies(region: Region, c: Constraint) -> bool:
    """True only if c holds throughout the region."""
    return c in region or all(is_empty((*region, side)) for side in c.negated().without_gaps())


def samples(region: Region, symbols: Symbols) -> Iterator[ParameterValues]:
    """Points of an open region, chosen so that no coincidence is likely at them."""
    yield from _drawn(region, symbols)
    if (point := _search(region, symbols).point) and all(x.is_Rational for x in point):
        for k in range(1, 17):  # the region is too small or too far away to be drawn
            at = {
                u: x + sp.Rational(1, 10**k * int(q))
                for u, x, q in zip(symbols, point, _draws(len(symbols))[1][0], strict=True)
            }
            if holds_at(region, at):
                yield at


def examples(region: Region, symbols: Symbols) -> Iterator[ParameterValues]:
    """Points of any region, round ones first, to show to a reader."""
    if not symbols:
        yield from [{}] * holds_at(region, {})
        return
    program = Program(sp.S.Zero, region, symbols)
    with suppress(UndecidedError):
        yield from map(program.at, islice(simple_points(program, 50), 12))
    yield from islice(_drawn(region, symbols), 12)
    if point := _search(region, symbols).point:
        yield program.at(point)


def outside(region: Region, conditions: Region) -> list[Region]:
    """The part of the region where some condition fails, as regions of < and = only."""
    if is_empty(region + conditions):
        return [region]
    parts = []
    for i, c in enumerate(conditions):
        for side in c.negated().without_gaps():
            parts += opened((*region, *conditions[:i], side))
    return parts


def opened(region: Region) -> list[Region]:
    """The region cut into parts that have only < and =, leaving out the empty ones."""
    if is_empty(region):
        return []
    for i, c in enumerate(region):
        if c.kind in ("<=", "!="):
            sides = (
                c.without_gaps() if c.kind == "!=" else [c._replace(kind=k) for k in ("<", "==")]
            )
            return [
                part for side in sides for part in opened((*region[:i], side, *region[i + 1 :]))
            ]
    return [tuple(dict.fromkeys(region))]


def as_intervals(region: Region, at: ParameterValues) -> Region:
    """Replace the conditions on a single parameter by the interval of them that holds ``at``."""
    for u in _symbols(region):
        own = tuple(c for c in region if c.expr.free_symbols == {u})
        if any(degree(c.expr) > 1 or c.kind == "!=" for c in own):
            bounds = attempt(lambda: _interval(own, u, at[u]), EMPTY_SECONDS)  # noqa: B023
            region = region if bounds is None else (*bounds, *(c for c in region if c not in own))
    return region


def _interval(conditions: Region, u: sp.Symbol, x: sp.Expr) -> Region | None:
    _, pieces = monotone_pieces(Program(sp.S.Zero, conditions, (u,)))
    joined: list[tuple[sp.Expr, sp.Expr]] = []
    for a, b in pieces:
        if joined and compare(joined[-1][1], a) == 0 and holds_at(conditions, {u: a}):
            a = joined.pop()[0]
        joined.append((a, b))
    for a, b in joined:
        if compare(a, x) < 0 < compare(b, x):
            ends = [(side, end) for side, end in ((-1, a), (1, b)) if not end.is_infinite]
            return tuple(
                Constraint(s * (u - end), "<=" if holds_at(conditions, {u: end}) else "<")
                for s, end in ends
            )
    return None


def simplest(region: Region, given: Region) -> Region:
    """The region as an interval, if it has one parameter and is one. Otherwise as it is."""
    symbols = _symbols(region)
    for at in (
        islice(samples(given + region, symbols), 1)
        if len(symbols) == 1 and _symbols(given + region) == symbols
        else ()
    ):
        interval = as_intervals(given + region, at)
        if all(implies(given + region, c) for c in interval):
            return interval
    return region


def shortened(conditions: Iterable[Constraint], given: Region) -> Region:
    """The conditions without those that the others imply, where ``given`` holds."""
    kept = list(dict.fromkeys(conditions))
    for c in sorted(kept, key=lambda c: -sp.count_ops(c.expr)):
        rest = [d for d in kept if d != c]
        # A condition may be what keeps a later one defined.
        needed = any(
            degree(d.expr) == sp.oo
            and d.expr.has(*c.expr.free_symbols)
            and not _is_defined(d, rest, given)
            for d in rest
        )
        if not needed and implies((*given, *rest), c):
            kept = rest
    return tuple(kept)


def _is_defined(c: Constraint, others: list[Constraint], given: Region) -> bool:
    known = (*given, *others[: others.index(c)])
    return all(implies(known, need) for need in natural_domain(c.expr))


def union(a: Region, b: Region, given: Region) -> Region | None:
    """The two regions as one, if their own conditions can describe it."""
    both = (*(c for c in a if _keeps(b, c, given)), *(c for c in b if _keeps(a, c, given)))
    weakened = [c._replace(kind="<=") for c in a + b if c.kind == "<" and c not in both]
    both += tuple(c for c in weakened if _keeps(a, c, given) and _keeps(b, c, given))
    both = tuple(dict.fromkeys(both))
    neither = (
        (*given, *both, *a[:i], c.negated(), *b[:j], d.negated())
        for i, c in enumerate(a)
        for j, d in enumerate(b)
    )
    defined = all(_is_defined(c, list(both), given) for c in both)
    return shortened(both, given) if defined and all(map(is_empty, neither)) else None


def _keeps(region: Region, c: Constraint, given: Region) -> bool:
    return all(implies(given + region, need) for need in [*natural_domain(c.expr), c])
