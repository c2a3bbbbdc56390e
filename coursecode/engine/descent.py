"""Run SMO on a program of any size, pausing so that the result can be judged."""

from abc import ABC, abstractmethod

import numpy as np

from coursecode.engine.acceptance import Candidate
from coursecode.engine.smo import smo
from coursecode.kernels.items import Array
from coursecode.qp import QuadraticProgram

__all__ = ["Descent", "WholeMatrix"]

#: Python sees Ctrl-C only between calls to compiled code, so no call takes more steps than this.
_LONGEST_RUN = 100_000
#: A multiplier is a trace if it is below this share of the largest, and barely moves f.
_TRACE = 1e-9


class Descent(ABC):
    """Holds v and its residuals r, and improves them on request."""

    def __init__(self, program: QuadraticProgram, tol: float) -> None:
        self.program, self.tol = program, tol
        self.v, self.r = program.start.copy(), program.linear.copy()
        #: SMO steps so far, with all other work counted as the steps that would take as long.
        self.steps = 0

    @abstractmethod
    def descend(self, goal: float, max_steps: int) -> bool:
        """Go on until the violation is at most ``goal``. False if ``max_steps`` came first."""

    def learn_from(self, failed: Candidate) -> None:  # noqa: B027
        """Work more precisely from now on, if that is possible."""

    @abstractmethod
    def _trusted_scores(self, v: Array) -> Array:
        """Kv, free of the rounding that has built up in r wherever that could matter."""

    def candidate(self) -> Candidate:
        """The present multipliers, with scores good enough to certify from."""
        gram, v = self.program.K, self._without_traces()
        w = gram.linear_weights(v)
        return Candidate(v, self._trusted_scores(v) if w is None else gram.scores(v, w), w)

    def _without_traces(self) -> Array:
        program, v, sizes = self.program, self.v.copy(), np.abs(self.v)
        # A point that is on the margin but not needed there can be left with a trace of v.
        trace = (sizes < _TRACE * sizes.max()) & (sizes < program.high - program.low)
        v[trace & (sizes * program.K.diagonal < 1e-3 * self.tol)] = 0
        return v


class WholeMatrix(Descent):
    """SMO on the whole Gram matrix, in float64."""

    def __init__(self, program: QuadraticProgram, tol: float) -> None:
        super().__init__(program, tol)
        self.K = program.K.whole()
        if program.start.any():
            self.r -= self.K @ self.v

    def descend(self, goal: float, max_steps: int) -> bool:
        while self.steps < max_steps:
            run = min(max_steps - self.steps, _LONGEST_RUN)
            taken = smo(self.K, self.v, self.r, self.program.low, self.program.high, goal, run)
            self.steps += taken
            if taken < run:
                return True
        return False

    def _trusted_scores(self, v: Array) -> Array:
        return self.K @ v
