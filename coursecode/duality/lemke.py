"""Lemke's pivoting method, which solves the KKT conditions of a convex quadratic program.

Those conditions (chapter 4) ask for u ≥ 0 and s = Mu + q ≥ 0 with every uᵢsᵢ = 0. Lemke's method
adds one number t to every sᵢ so that u = 0 will do, and then pivots until t is 0. If M is positive
semidefinite, it either finds a solution or shows that there is none.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

__all__ = ["lemke"]

Array = NDArray[np.object_]
Sign = Callable[[Any], int]


def _exact_sign(x: Any) -> int:
    return 1 if x > 0 else -1 if x < 0 else 0


def lemke(M: Array, q: Array, sign: Sign = _exact_sign) -> dict[int, Any] | None:
    """The uᵢ for which sᵢ = 0 at a solution, or None if there is none. The other uᵢ are 0.

    The entries are all fractions, or else long decimals with a ``sign`` that allows for rounding.
    """
    n = len(q)
    if all(sign(entry) >= 0 for entry in q):
        return {}
    # The columns are q, then s, then u, then t. Each row gives one basic variable.
    tableau = np.column_stack([q, np.eye(n, dtype=int), -M, np.full(n, -1)])
    basis, t = list(range(1, n + 1)), 2 * n + 1
    if whole := hasattr(q[0], "denominator"):
        tableau = np.array([_in_whole_numbers(row) for row in tableau], dtype=object)
    else:
        tableau = tableau + 0 * q[0]  # the same type throughout
    entering, row = t, _least(tableau[:, : n + 1], -tableau[:, t], sign)
    while True:
        _pivot(tableau, row, entering, whole)
        leaving, basis[row] = basis[row], entering
        if leaving == t:
            rows = zip(tableau, basis, strict=True)
            return {j - n - 1: _ratio(row[0], row[j]) for row, j in rows if j > n}
        entering = leaving + n if leaving <= n else leaving - n  # the partner of what left
        blocking = [i for i in range(n) if sign(tableau[i, entering]) > 0]
        if not blocking:
            return None
        row = blocking[_least(tableau[blocking, : n + 1], tableau[blocking, entering], sign)]


def _in_whole_numbers(row: Array) -> list[int]:
    """The same equation without its denominators. Whole numbers are far quicker than fractions."""
    common = math.lcm(*(int(x.denominator) for x in row))
    return [int(x.numerator) * (common // int(x.denominator)) for x in row]


def _ratio(a: Any, b: Any) -> Any:
    return Fraction(a, b) if isinstance(a, int) else a / b


def _pivot(tableau: Array, row: int, column: int, whole: bool) -> None:
    """Make one entry positive, and use its row to clear the rest of its column."""
    if whole:
        tableau[row] *= _exact_sign(tableau[row, column])
    else:
        tableau[row] /= tableau[row, column]
    used = np.flatnonzero(tableau[row])
    for other in set(np.flatnonzero(tableau[:, column])) - {row}:
        # The array goes first: mpmath would write all of it into an error that is then ignored.
        multiple = tableau[row, used] * tableau[other, column]
        if whole:
            tableau[other] *= tableau[row, column]
        tableau[other, used] -= multiple
        if whole:
            tableau[other] //= math.gcd(*tableau[other])


def _least(rows: Array, divisors: Array, sign: Sign) -> int:
    """The row that comes first in dictionary order, once divided. This prevents cycling."""
    tied = list(range(len(rows)))
    for column in rows.T:
        if not column[tied].any():
            continue
        ratios = [_ratio(column[i], divisors[i]) for i in tied]
        lowest = min(ratios)
        tied = [i for i, ratio in zip(tied, ratios, strict=True) if not sign(ratio - lowest)]
        if len(tied) == 1:
            break
    return tied[0]
