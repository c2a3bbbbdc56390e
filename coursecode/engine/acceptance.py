"""Judge any solver's multipliers by the certificate."""

from dataclasses import replace
from typing import NamedTuple

from coursecode.engine.rounding import float64_noise
from coursecode.kernels.items import Array
from coursecode.qp import Certificate, Optimum, QuadraticProgram
from coursecode.qp.certificate import assess
from coursecode.qp.finishing import finished

__all__ = ["SHARE_OF_TOL", "Candidate", "accept", "certify"]

#: The share of ``tol`` that a solver may use. :func:`certify` sums in another order, and so rounds
#: differently.
SHARE_OF_TOL = 0.9


class Candidate(NamedTuple):
    """A solver's multipliers, their scores f(xᵢ) − b, and w if the model will predict with it."""

    v: Array
    scores: Array
    w: Array | None


def accept(program: QuadraticProgram, candidate: Candidate, tol: float) -> Optimum | None:
    """The optimum that a candidate gives, if it certifies on its own scores."""
    v, scores, w = candidate
    gram, noise = program.K, float64_noise(program.K, v, w)
    if not noise < tol / 2 or ((v < program.low) | (v > program.high)).any():
        return None
    for optimum in finished(program, v, scores, w, gram.diagonal, noise):
        weights = None if w is None else gram.explicit_weights(optimum.v, optimum.w)
        if assess(program, optimum.v, optimum.b, optimum.scores, SHARE_OF_TOL * tol, weights).ok:
            return optimum
    return None


def certify(
    program: QuadraticProgram, v: Array, b: float, w: Array | None, tol: float
) -> Certificate:
    """Judge a solution from the data alone."""
    gram = program.K
    w = gram.linear_weights(v) if w is None else w
    weights = None if w is None else gram.explicit_weights(v, w)
    certificate = assess(program, v, b, gram.scores(v, w), tol, weights)
    return replace(certificate, conditional=not gram.kernel.proved)
