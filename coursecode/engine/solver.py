"""Choose a method, and accept nothing from it that the certificate does not.

SMO is quick on most programs and crawls on some. Newton's method takes about the same time on all,
but that time grows with the square of the kernel's rank. So they take turns, each allowed about the
other's cost, until one gives a solution that certifies. Work is counted in steps and not in
seconds, so that a busy machine gets the same answer.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from coursecode.engine.acceptance import Candidate, accept
from coursecode.engine.coordinates import Coordinates, explicit_coordinates, factored_coordinates
from coursecode.engine.crossover import cross_over
from coursecode.engine.descent import Descent, WholeMatrix
from coursecode.engine.interior_point import interior_points
from coursecode.engine.lifting import explicit_dimension, is_linear
from coursecode.engine.one_call import STEPS_PER_ROW, in_one_call
from coursecode.engine.rounding import NEARLY_FLAT
from coursecode.engine.separability import refuse_coinciding, refuse_meeting_hulls
from coursecode.engine.sums import OVERFLOW
from coursecode.engine.threads import share_the_cores
from coursecode.engine.working_set import WorkingSets
from coursecode.qp import (
    ConvergenceError,
    NotSeparableError,
    Optimum,
    QuadraticProgram,
    solve_small,
)
from coursecode.qp.svm_dual import MAX_WHOLE_ROWS

__all__ = ["DEFAULT_CACHE_SIZE", "solve"]

#: In MB. More is seldom quicker, and this much leaves space to work within Binder's 1 GB.
DEFAULT_CACHE_SIZE = 200
#: Up to this many rows, and with no expansion, the whole Gram matrix is quicker than working sets.
_WHOLE_ROWS = 800
#: Up to this many rows, the short cut saves too little to repay compiling it.
_FEWEST_FOR_ONE_CALL = 400
#: Where Newton's method is quick, it has only the steps that a handful of support vectors need.
_STEPS_IF_EASY = 200
#: Programs this small are solved to full precision, since it costs next to nothing.
_EXACT_ROWS, _EXACT_TOL = 150, 1e-11
#: If the KKT conditions hold but the gap is too large, SMO's goal is cut by these factors. The
#: first is slight, because that is usually a near miss.
_FIRST_CUT, _LATER_CUT = 0.9, 0.25
#: The largest rank that Newton's method may take on, turn by turn.
_RANKS = (256, 512, 1024, 2048)
#: The bytes that Newton's method may use on top of the cache's.
_NEWTON_MEMORY = 200e6
#: From this relative gap on, Newton's method has usually found which multipliers are free.
_CROSSOVER_GAP = 1e-6
#: The active-set method costs the cube of the number of free multipliers, so it stops at this many.
_MOST_FREE = 300
#: The squares of larger kernel values overflow.
_LARGEST_VALUE = 1e150

Report = Callable[[float], None]


def solve(
    program: QuadraticProgram,
    tol: float = 1e-3,
    cache_size: float = DEFAULT_CACHE_SIZE,
    report: Report = lambda violation: None,
    share: float = 1.0,
) -> Optimum:
    """An optimum that certifies within ``tol``. ``program.K`` is a :class:`~.gram.Gram`.

    It uses about ``cache_size`` MB, and tells ``report`` from time to time how far there is to go.
    If several programs are solved at once, this one has only a ``share`` of the memory.
    """
    with share_the_cores(), np.errstate(all="ignore"):  # whatever overflows will not certify
        if not program.K.diagonal.max() < _LARGEST_VALUE:
            raise OverflowError(OVERFLOW)
        refuse_coinciding(program)
        return _Search(program, tol, 1e6 * cache_size, share, report).run()


class _Search:
    """The turns that the methods take on one program."""

    def __init__(
        self, program: QuadraticProgram, tol: float, budget: float, share: float, report: Report
    ) -> None:
        self.program, self.tol, self.report = program, tol, report
        self.gram, self.n = program.K, len(program.K)
        self.dimension = explicit_dimension(self.gram.kernel, self.gram.X)
        self.affordable_rank = int(share * (budget + _NEWTON_MEMORY) // (9 * self.n))
        self.budget = share * budget
        #: The kinds of coordinates in which Newton's method has failed.
        self.tried: set[str] = set()
        #: Where SMO is to go on from, and its state once it has.
        self.start = program.start
        self.descent: Descent | None = None

    def run(self) -> Optimum:
        if optimum := self._in_one_call():
            return optimum
        step_limit = math.inf
        for steps, rank in self._turns():
            if optimum := self._by_smo(int(min(steps, step_limit))):
                return optimum
            if optimum := self._by_newton(rank):
                return optimum
            if self.tried and step_limit == math.inf:
                # What has defeated Newton's method seldom yields to SMO, so give it one more turn.
                step_limit = max(2 * steps, self._patience())
                if optimum := self._by_active_set():
                    return optimum
        raise ConvergenceError(_diagnosis(self.program, self.tol))

    def _turns(self) -> Iterator[tuple[int, int]]:
        """SMO's allowance of steps so far, and then Newton's of rank, which takes about as long."""
        n, dimension = self.n, self.dimension
        if self._is_tall_and_thin():
            yield 0, _RANKS[-1]
        for rank in _RANKS:
            # Measured: at rank r, Newton's method costs as much as 20 + r²/400 SMO steps a row.
            steps = int(max(n, 100) * (20 + min(rank, n, dimension) ** 2 / 400))
            yield steps, rank
        yield max(4 * steps, self._patience()), 0

    def _is_tall_and_thin(self) -> bool:
        """Whether Newton's method is the quicker from the start."""
        mostly_zero = sparse.issparse(self.gram.X) and self.dimension > 128  # a help only to SMO
        is_tall = self.n >= max(400, 10 * self.dimension)
        return is_linear(self.gram.kernel) and is_tall and not mostly_zero

    def _patience(self) -> int:
        """The SMO steps that any program is allowed before we give up."""
        return 2000 * max(self.n, 100)

    def _in_one_call(self) -> Optimum | None:
        if self.n <= _FEWEST_FOR_ONE_CALL:
            return None
        steps = _STEPS_IF_EASY if self._is_tall_and_thin() else STEPS_PER_ROW * self.n
        self.start, candidate = in_one_call(self.program, self.tol, self.budget, steps)
        return accept(self.program, candidate, self.tol) if candidate else None

    def _new_descent(self) -> Descent:
        program = replace(self.program, start=self.start)
        most_rows = _FEWEST_FOR_ONE_CALL if self.gram.expansion else _WHOLE_ROWS
        if self.n <= most_rows and 8 * self.n**2 <= self.budget:
            return WholeMatrix(program, self.tol)
        return WorkingSets(program, self.tol, self.budget, self.report)

    def _by_smo(self, max_steps: int) -> Optimum | None:
        if not max_steps:
            return None
        exact = self.n <= _EXACT_ROWS and not self.tried
        goal = min(self.tol, _EXACT_TOL) if exact else self.tol
        self.descent = descent = self.descent or self._new_descent()
        while goal > 1e-15 and descent.descend(goal, max_steps):
            candidate = descent.candidate()
            if optimum := accept(self.program, candidate, self.tol):
                return self._exact_if_flat(optimum)
            descent.learn_from(candidate)
            goal *= _FIRST_CUT if goal == self.tol else _LATER_CUT
        return None

    def _exact_if_flat(self, optimum: Optimum) -> Optimum:
        """If f varies by little more than tol, then w may be all error, and the true w zero."""
        flat = optimum.v.any() and np.ptp(optimum.scores) < NEARLY_FLAT * self.tol
        if flat and not self.gram.kernel.strictly_positive:
            return self._by_newton(_RANKS[0]) or optimum
        return optimum

    def _by_newton(self, max_rank: int) -> Optimum | None:
        if (space := self._untried_coordinates(min(max_rank, self.affordable_rank))) is None:
            return None
        program = self.program
        refuse_meeting_hulls(program, space.A)
        for point in interior_points(program, space.A):
            self.report(point.gap)
            if point.gap < _CROSSOVER_GAP:
                for v, w in cross_over(program, space.A, point.u, point.v, point.heading):
                    if optimum := accept(program, space.candidate(self.gram, v, w), self.tol):
                        return optimum
        self.tried.add("explicit" if space.explicit else "factored")
        return None

    def _untried_coordinates(self, max_rank: int) -> Coordinates | None:
        """A kernel's own features round less. A factor of K is quicker if they far outnumber n."""
        if "explicit" in self.tried or not max_rank:
            return None
        if self.dimension <= max_rank and (self.tried or self.dimension <= max(300, 4 * self.n)):
            return explicit_coordinates(self.gram)
        return None if self.tried else factored_coordinates(self.gram, max_rank)

    def _by_active_set(self) -> Optimum | None:
        """The core's method. It takes K as it is, so it copes if rounding made K indefinite."""
        program, v = self.program, self.descent.v if self.descent else self.start
        free = np.count_nonzero((v > program.low) & (v < program.high))
        if self.n > MAX_WHOLE_ROWS or free > _MOST_FREE:
            return None
        try:
            v = solve_small(replace(program, K=self.gram.whole(), start=v), self.tol / 1000).v
        except (ConvergenceError, NotSeparableError):  # its evidence is too coarse to pass on
            return None
        w = self.gram.linear_weights(v)
        return accept(program, Candidate(v, self.gram.scores(v, w), w), self.tol)


def _diagnosis(program: QuadraticProgram, tol: float) -> str:
    size = np.abs(program.K.kernel.evaluate_diagonal(program.K.X)).max()
    if program.hard:
        cause = "the margin is very thin, if there is one. Use a finite C"
    elif (product := size * (program.high - program.low).max()) * 1e-12 < tol and tol < 1e-6:
        cause = "float64 has too few digits for so small a tol. Raise tol"
    else:
        cause = (
            f"C times the largest kernel value is {product:.1g}, which makes the problem "
            "ill-conditioned. Scale the features and centre them (StandardScaler), or lower C"
        )
    return f"No solution could be certified within tol={tol:g}: {cause}."
