"""Exact numbers: their signs, their simplest forms, and linear equations in them.

Fractions are compared exactly. Numbers such as √2 and exp(−1/2) are compared to 150 digits, and
the equations that those comparisons select are then solved exactly.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from sympy.polys.matrices import DomainMatrix

from coursecode.kernels.items import Array

__all__ = ["for_pivoting", "independent_rows", "sign", "simplest", "solve_linear"]

_PRECISE = mpmath.MPContext()
_PRECISE.dps = 300
_NEGLIGIBLE = _PRECISE.mpf(10) ** -150
_MOST_TERMS = 1000  # that the equations' determinant could have, if it is not a fraction
_MOST_TERMS_FOUND = 40  # that it does have. With more, reducing the answer takes many seconds
_ROOTS_OF_UNITY = 251  # a prime, so that few terms merge when their powers wrap around
_ROUND_OFF = 1e-12  # far above the error in a matrix of floats whose rows are of size 1
_TOO_LONG = (
    "The kernel's values are not fractions, and the exact answer would fill pages. "
    "Use fewer points. In Python, coursecode.svm.SVM gives an answer in decimals."
)
_MOST_ROOTS_CLEARED = 3  # from a denominator


@lru_cache(maxsize=10_000)
def _precise(x: sp.Expr) -> Any:
    if x.is_Add or x.is_Mul:
        return (_PRECISE.fsum if x.is_Add else _PRECISE.fprod)(map(_precise, x.args))
    if x.is_Pow and x.exp.is_Integer:
        return _precise(x.base) ** int(x.exp)
    return _PRECISE.mpf(x.p) / x.q if x.is_Rational else _PRECISE.mpf(str(x.evalf(_PRECISE.dps)))


def sign(x: Any) -> int:
    """−1, 0 or 1."""
    if isinstance(x, sp.Expr):
        x = x.p if x.is_Rational else _precise(x)
    negligible = 0 if isinstance(x, int | Fraction) else _NEGLIGIBLE
    return (x > negligible) - (x < -negligible)


def for_pivoting(M: Any) -> Array:
    """The matrix in numbers that are quick to work with: fractions, or else long decimals."""
    M = sp.Matrix(M)
    rational = all(x.is_Rational for x in M)
    converted = {x: Fraction(x.p, x.q) if rational else _precise(x) for x in set(M)}
    return np.array([converted[x] for x in M], dtype=object).reshape(M.shape)


def independent_rows(M: sp.Matrix) -> list[int]:
    """The rows that are not combinations of earlier ones."""
    A, kept = for_pivoting(M), []
    for i, row in enumerate(A):
        for j in [j for j, entry in enumerate(row) if sign(entry)][:1]:
            A[i + 1 :] -= np.outer(A[i + 1 :, j] / row[j], row)
            kept.append(i)
    return kept


def _as_polynomials(numbers: list[sp.Expr]) -> tuple[Callable[..., Any], dict[Any, Any]]:
    """A rewriting with a symbol for each irrational part, and the value of each symbol.

    Exponentials of fractions all become powers of one symbol.
    """
    exponents = [e.exp for x in numbers for e in x.atoms(sp.exp) if e.exp.is_Rational]
    exponents += [sp.S.One] * any(x.atoms(type(sp.E)) for x in numbers)
    unit = sp.Rational(math.gcd(*(e.p for e in exponents)), math.lcm(*(e.q for e in exponents)))
    symbols: dict[sp.Expr, sp.Dummy] = {}

    def rewritten(x: sp.Expr) -> sp.Expr:
        base, exponent = x.as_base_exp()
        if base is sp.E and exponent.is_Rational:
            return symbols.setdefault(sp.exp(-unit), sp.Dummy()) ** (-exponent / unit)
        if x.is_Add or x.is_Mul or x.is_Pow and x.exp.is_Integer:
            return x.func(*map(rewritten, x.args))
        return x if x.is_Rational else symbols.setdefault(x, sp.Dummy())

    return rewritten, symbols


def simplest(x: sp.Expr) -> sp.Expr:
    """The number as one quotient in lowest terms, with few roots in its denominator."""
    if x.is_Rational or not sign(x):
        return x if x.is_Rational else sp.S.Zero
    rewritten, symbols = _as_polynomials([x])
    formula = rewritten(x)
    ring = sp.ring(list(symbols.values()), sp.QQ)[0]
    numerator, denominator = map(ring.from_expr, formula.as_numer_denom())
    values = {symbol: value for value, symbol in symbols.items()}
    top, bottom = (
        sp.expand_mul(p.as_expr().xreplace(values)) for p in numerator.cancel(denominator)
    )
    if len(symbols) <= _MOST_ROOTS_CLEARED and all((v**2).is_Rational for v in symbols):
        return sp.expand(top * sp.radsimp(1 / bottom))
    return (-top) / (-bottom) if sign(bottom) < 0 else top / bottom


def _terms_at_least(A: DomainMatrix) -> int:
    """A quick lower bound on the number of terms in the determinant of a matrix of polynomials.

    Put a power of t for each symbol, which can only merge terms. The determinant's values at the
    roots of unity then have its coefficients as their Fourier transform.
    """
    coefficients, number = np.zeros((*A.shape, _ROOTS_OF_UNITY)), A.domain.domain.to_sympy
    for i, row in enumerate(A.to_list()):
        size = number(sum(polynomial.l1_norm() for polynomial in row))
        for j, polynomial in enumerate(row):
            for powers, coefficient in polynomial.terms():
                place = sum(power * 7**k for k, power in enumerate(powers)) % _ROOTS_OF_UNITY
                coefficients[i, j, place] += float(number(coefficient) / size)
    values = np.fft.fft(coefficients).transpose(2, 0, 1)
    # A determinant is as large as the product of the singular values, which bounds its error.
    sizes = np.linalg.svd(values, compute_uv=False)
    error = ((sizes + _ROUND_OFF).prod(axis=1) - sizes.prod(axis=1)).max()
    return int(np.count_nonzero(np.abs(np.fft.ifft(np.linalg.det(values))) > error))


def solve_linear(A: sp.Matrix, b: sp.Matrix) -> list[sp.Expr]:
    """The x with Ax = b, for an invertible A."""
    system = A.row_join(b)
    rewritten, symbols = _as_polynomials(list(system))
    system = system.applyfunc(rewritten)
    if symbols:
        parts = [part for x in system for part in sp.fraction(sp.together(x))]
        degree = A.rows * max(sp.total_degree(part, *symbols.values()) for part in parts)
        if math.comb(degree + len(symbols), len(symbols)) > _MOST_TERMS:
            raise ValueError(_TOO_LONG)
    _, whole = DomainMatrix.from_Matrix(system).to_field().clear_denoms_rowwise(convert=True)
    if whole.domain.is_PolynomialRing and _terms_at_least(whole[:, :-1]) > _MOST_TERMS_FOUND:
        raise ValueError(_TOO_LONG)
    top, bottom = whole[:, :-1].solve_den(whole[:, -1:])
    if symbols and len(sp.Add.make_args(whole.domain.to_sympy(bottom))) > _MOST_TERMS_FOUND:
        raise ValueError(_TOO_LONG)
    values = {symbol: value for value, symbol in symbols.items()}
    bottom = whole.domain.to_sympy(bottom)
    return [simplest((x / bottom).xreplace(values)) for x in top.to_Matrix()]
