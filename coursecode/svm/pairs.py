"""One SVM for each pair of classes: its problem, and its answer in terms of the whole data set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import sparse

from coursecode.engine.expansion import is_wide
from coursecode.engine.gram import Gram
from coursecode.engine.lifting import is_linear
from coursecode.engine.many_pairs import QuickPairs
from coursecode.engine.solver import solve
from coursecode.engine.threads import each
from coursecode.kernels.items import Array, Items
from coursecode.qp import Certificate, DualProblem, NotSeparableError, Solution
from coursecode.svm.base import TrainingSet
from coursecode.svm.labels import Labels
from coursecode.svm.problems import certify
from coursecode.svm.progress import Progress
from coursecode.svm.reference import solve_dual

__all__ = ["FittedPair", "Pairs", "signed_multipliers"]


class FittedPair(NamedTuple):
    """The support vectors' rows and their αy, with b, the margin, and w if the solver gave it."""

    support: Array
    v: Array
    b: float
    b_range: tuple[float, float]
    margin: float
    w: Items | None


@dataclass(frozen=True)
class Pair:
    """The problem for two classes, and where its rows and columns are in the data."""

    problem: DualProblem
    gram: Gram
    rows: Array
    #: For a linear kernel on wide sparse rows, the columns that they use; otherwise None.
    columns: Array | None
    width: int

    def solve(
        self,
        solver: str,
        tol: float,
        cache_size: float,
        report: Callable[[float], None],
        share: float,
        start: Array | None,
    ) -> FittedPair:
        """Solve it, from α = 0 or from ``start``, with this share of the memory.

        The first row's class is −1 to the solver, so that names change nothing.
        """
        sign = -self.problem.y[0]
        problem = self.problem if sign > 0 else replace(self.problem, y=-self.problem.y)
        try:
            if solver == "cvxpy":
                found = solve_dual(problem, tol)
            else:
                program = problem.program(self.gram)
                program = program if start is None else replace(program, start=start * problem.y)
                found = Solution.of(solve(program, tol, cache_size, report, share))
        except NotSeparableError as error:
            point = error.point if self.columns is None else self._widened(error.point).toarray()[0]
            raise NotSeparableError(self.rows[error.rows], error.weights, point) from None
        support = np.flatnonzero(found.alpha)
        v = found.alpha[support] * self.problem.y[support]
        first, last = sorted(float(sign * end) for end in found.b_range)
        w = None if found.w is None else self._widened(sign * found.w)
        return FittedPair(
            self.rows[support], v, float(sign * found.b), (first, last), found.margin, w
        )

    def certify(self, alpha: Array, b: float, w: Array | None, tol: float) -> Certificate:
        """Judge α and w, which are given for all the data's rows and columns."""
        w = w if w is None or self.columns is None else w[self.columns]
        return certify(self.problem, Solution(alpha[self.rows], b, (b, b), w), tol)

    def _widened(self, vector: Items) -> Items:
        """A vector over this pair's columns, as a sparse row over all of them."""
        if self.columns is None:
            return vector
        return sparse.csr_array((vector, self.columns, [0, len(vector)]), shape=(1, self.width))


class Pairs:
    """Every pair of classes. Each is made when it is asked for, since it copies its rows."""

    def __init__(self, data: TrainingSet, labels: Labels, C: float) -> None:
        self.data, self.labels, self.C = data, labels, C
        self.classes = list(combinations(range(len(labels.classes)), 2))
        self.whole = Gram(data.kernel, data.X) if len(self.classes) > 1 else None

    def __getitem__(self, index: int) -> Pair:
        kernel, (rows, y) = self.data.kernel, self.labels.pair(*self.classes[index])
        X, columns, width = self.data.items(rows), None, self.data.X.shape[-1]
        if is_linear(kernel) and is_wide(X):
            # w is zero in the other columns, and with hashed features they are nearly all.
            # Column 0 is always kept, so that rows of zeros have one.
            columns, renumbered = np.unique(np.append(X.indices, 0), return_inverse=True)
            X = sparse.csr_array(
                (X.data, renumbered[:-1], X.indptr), shape=(len(rows), len(columns))
            )
        problem = DualProblem(kernel, X, y, self.C * self.labels.weights[rows])
        return Pair(problem, Gram(kernel, X, parent=self.whole), rows, columns, width)

    def solve(self, solver: str, tol: float, cache_size: float, bar: Progress) -> list[FittedPair]:
        """Solve them all. If there are many, several are solved at once and share the cache."""
        quick = None
        if self.whole and solver == "smo":
            quick = QuickPairs.of(
                self.whole, self.labels.rows_of, self.C * self.labels.weights, tol
            )

        def solve_one(index: int, share: float, check: Callable[[], None]) -> FittedPair:
            def report(violation: float) -> None:
                check()
                bar.report(violation)

            found = quick.solve(*self.classes[index], share * cache_size) if quick else None
            if found and found.certified:
                fit = FittedPair(found.support, found.v, found.b, found.b_range, found.margin, None)
            else:
                pair = self[index]
                start = found.alpha_of(pair.rows) if found else None
                fit = pair.solve(solver, tol, cache_size, report, share, start)
            bar.next_pair()
            return fit

        # A linear kernel leads to Newton's method, whose short calls would wait for each other.
        threaded = self.data.kernel.numeric and not is_linear(self.data.kernel) and solver == "smo"
        return each(solve_one, len(self.classes), threaded=threaded)


def signed_multipliers(fits: Sequence[FittedPair], n: int) -> tuple[Items, Array]:
    """αy with a row for each pair, sparse if there are several, and the rows that any pair uses."""
    if len(fits) == 1:
        v = np.zeros((1, n))
        v[0, fits[0].support] = fits[0].v
        return v, fits[0].support
    rows = np.concatenate([fit.support for fit in fits])
    starts = np.cumsum([0, *(len(fit.support) for fit in fits)])
    entries = np.concatenate([fit.v for fit in fits]), rows, starts
    return sparse.csr_array(entries, shape=(len(fits), n)), np.unique(rows)
