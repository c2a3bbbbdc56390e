"""Solve the SVM's dual exactly, and find out whether its solution is the only one."""

import math
from typing import Any

import numpy as np
import sympy as sp

from coursecode.duality.limits import CALL_SECONDS, TooLargeError, attempt
from coursecode.kernels import Linear
from coursecode.paper.arithmetic import independent_rows, sign, simplest
from coursecode.paper.problem import ExactProblem
from coursecode.paper.quadratic import minimise
from coursecode.paper.solution import ExactSolution
from coursecode.paper.steps import meeting_of_hulls
from coursecode.qp import NotSeparableError
from coursecode.working import Working

__all__ = ["HullsMeetError", "solve_exactly"]

_LINEAR = Linear()


class HullsMeetError(NotSeparableError):
    """A :class:`NotSeparableError` with exact weights, and with working that shows why."""

    def __init__(self, problem: ExactProblem, weights: list[sp.Expr]) -> None:
        rows = [i for i, weight in enumerate(weights) if weight != 0]
        point = None
        if problem.linear:
            positive = [w * int(label > 0) for w, label in zip(weights, problem.y, strict=True)]
            point = np.array([*map(simplest, sp.Matrix(problem.points).T * sp.Matrix(positive))])
        super().__init__(rows, [weights[i] for i in rows], point)
        self.args = (problem, weights)

    def working(self) -> Working:
        """The point that lies in the convex hulls of both classes."""
        return meeting_of_hulls(self.args[0], self.args[1], self.point)

    def __str__(self) -> str:
        return str(self.working())


def solve_exactly(X: Any, y: Any, kernel: Any = _LINEAR, C: Any = math.inf) -> ExactSolution:
    """Solve a small SVM in exact arithmetic, with a hard margin or a soft one.

    The dual is that of chapters 5 and 10. If it has many solutions, the α returned is the shortest,
    so that it does not depend on the order of the points. Import this from ``coursecode.svm``, or
    from ``coursecode.paper``, which needs no scikit-learn.

    Parameters
    ----------
    X
        At most 30 points, as rows or as text such as ``"(0, 1), (1/2, √2)"``. A flat list is
        points on a line. The float 0.1 is read as 1/10, and the float 1/3 as a third.
    y
        Two classes. If they are not ±1, the label that sorts last is +1.
    kernel
        A :class:`~coursecode.kernels.Kernel`, a formula such as ``"(1 + x·z)^2"``, a function
        whose values are simple fractions, or ``"precomputed"`` if X is the Gram matrix. Values
        such as √2 and exp(−1/2) stay exact, and their signs are judged to 150 digits.
    C
        The price of slack. The default gives a hard margin.

    Raises
    ------
    NotSeparableError
        If no hard margin exists. Its ``working()`` shows where the classes' convex hulls meet.

    Examples
    --------
    >>> from coursecode.paper import solve_exactly
    >>> solution = solve_exactly([[0, 0], [2, 0], [0, 3]], [-1, 1, 1])
    >>> solution.alpha, solution.w, solution.b, solution.margin
    ((13/18, 1/2, 2/9), (1, 2/3), -1, 3*sqrt(13)/13)
    >>> solve_exactly("(0, 0), (0, 1), (2, 0), (2, 1)", "- - + +").unique
    False
    """
    solution = attempt(lambda: _solved(ExactProblem.read(X, y, kernel, C)), CALL_SECONDS)
    if solution is None:
        raise TooLargeError(
            "These numbers are too long to work with exactly. Round them, or use fewer points. "
            "In Python, coursecode.svm.SVM gives an answer in decimals."
        )
    return solution


def _solved(problem: ExactProblem) -> ExactSolution:
    n, labels = len(problem.y), sp.Matrix([problem.y])
    alpha = minimise(problem.Q, -sp.ones(n, 1), labels, sp.zeros(1, 1), problem.C)
    if alpha is None:  # the dual is unbounded, so look for the nearest points of the two hulls
        classes = sp.Matrix([[int(label == side) for label in problem.y] for side in (1, -1)])
        weights = minimise(problem.Q, sp.zeros(n, 1), classes, sp.ones(2, 1), sp.oo)
        raise HullsMeetError(problem, weights or [])
    return _among_all_solutions(ExactSolution(problem, tuple(alpha), None))


def _among_all_solutions(first: ExactSolution) -> ExactSolution:
    """The shortest optimal α, and another one if there is another.

    All solutions have the same w. So they differ only on the margin, in ways that keep w and Σαᵢyᵢ.
    """
    problem, C = first.problem, first.problem.C
    rows = [i for i, margin in enumerate(first.functional_margins) if not sign(margin - 1)]
    E = sp.Matrix([problem.y]).col_join(problem.Q)[:, rows]
    E = E[independent_rows(E), :] if rows else E
    if E.rows >= len(rows):
        return first
    n, e = len(rows), E * sp.Matrix([first.alpha[i] for i in rows])

    def best(Q: sp.Matrix, c: list[int]) -> tuple[sp.Expr, ...]:
        found = dict(
            zip(rows, minimise(Q, sp.Matrix(c), E, e.applyfunc(simplest), C) or [], strict=True)
        )
        return tuple(found.get(i, a) for i, a in enumerate(first.alpha))

    alpha = best(sp.eye(n), [0] * n)
    # Either the αᵢ inside the box can move among themselves, or some αᵢ can leave an end of it.
    at_end = [-1 if alpha[i] == 0 else int(C.is_finite and not sign(alpha[i] - C)) for i in rows]
    inside = [j for j in range(n) if not at_end[j]]
    spare = set(range(len(inside))) - set(independent_rows(E[:, inside].T) if inside else [])
    other = best(sp.zeros(n), [int(j == inside[min(spare)]) for j in range(n)] if spare else at_end)
    differs = any(sign(a - b) for a, b in zip(alpha, other, strict=True))
    return ExactSolution(problem, alpha, other if differs else None)
