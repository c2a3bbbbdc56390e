"""A convex quadratic program solved exactly.

The KKT conditions (chapter 4) of  min ½xᵀQx + cᵀx  with  Ax ≤ b, x ≥ 0  ask for u ≥ 0 and
s = Mu + q ≥ 0 with uᵢsᵢ = 0, where u holds x and the multipliers. Lemke's method finds which sᵢ are
0, and those equations are then solved in exact numbers.
"""

import sympy as sp

from coursecode.duality.lemke import lemke
from coursecode.paper.arithmetic import for_pivoting, sign, solve_linear

__all__ = ["minimise"]


def minimise(
    Q: sp.Matrix, c: sp.Matrix, E: sp.Matrix, e: sp.Matrix, C: sp.Expr
) -> list[sp.Expr] | None:
    """An x that minimises ½xᵀQx + cᵀx with Ex = e and 0 ≤ x ≤ C, or None if there is none."""
    n = Q.rows
    A, b = E.col_join(-E), e.col_join(-e)
    if C.is_finite:
        A, b = A.col_join(sp.eye(n)), b.col_join(C * sp.ones(n, 1))
    M = Q.row_join(A.T).col_join((-A).row_join(sp.zeros(A.rows)))
    q = c.col_join(b)
    table = for_pivoting(M.row_join(q))
    if (free := lemke(table[:, :-1], table[:, -1], sign)) is None:
        return None
    # A variable at C is known already, which keeps the exact equations few.
    capped = [i for i in range(n) if C.is_finite and M.rows - n + i in free]
    unknown = [i for i in sorted(free) if i not in capped and i < n + 2 * E.rows]
    u = dict.fromkeys(capped, C)
    if unknown:
        known = sum((C * M[unknown, i] for i in capped), q[unknown, 0])
        u |= zip(unknown, solve_linear(M[unknown, unknown], -known), strict=True)
    return [u.get(i, sp.S.Zero) for i in range(n)]
