"""Support vector regression as a scikit-learn estimator (chapter 15)."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted

from coursecode.engine.solver import DEFAULT_CACHE_SIZE, solve
from coursecode.kernels.items import Array, Items
from coursecode.qp import Certificate, QuadraticProgram
from coursecode.svm.base import TrainingSet
from coursecode.svm.inputs import check_number, read_targets, read_weights
from coursecode.svm.single import SingleProgramEstimator, nearest_power_of_two

__all__ = ["SVR"]


class _Statement(NamedTuple):
    """The program for the rows of positive weight, with targets (t − centre) / unit."""

    data: TrainingSet
    rows: Array
    program: QuadraticProgram
    centre: float
    unit: float


class SVR(RegressorMixin, SingleProgramEstimator):
    """Minimise ½‖w‖² + CΣ max(0, abs(tᵢ − f(xᵢ)) − ε), where f(x) = w·φ(x) + b.

    ``fit`` returns a model that certifies within ``tol``, or raises an error that says why not.

    Parameters
    ----------
    kernel : Kernel, function, "precomputed" or None
        As for :class:`SVM`.
    C : float
        The price of each unit by which a target lies outside the tube. It must be finite.
    epsilon : float
        The tube's half-width, in the targets' units.
    tol : float
        How far f may break a KKT condition, as a share of the targets' spread, and the largest
        relative gap.
    cache_size : float
        Memory for kernel values, in MB.

    Attributes
    ----------
    kernel_, support_, support_vectors_
        As for :class:`SVM`.
    dual_coef_ : array
        One row, with the vⱼ of f(x) = Σⱼvⱼk(xⱼ, x) + b for each support vector.
    intercept_, intercept_range_ : float, tuple
        b, and the ends of the interval of optimal b.

    Examples
    --------
    >>> from coursecode.kernels import Linear
    >>> from coursecode.svm import SVR
    >>> X, t = [[0], [1], [2]], [0, 1, 2]
    >>> model = SVR(kernel=Linear(), C=10, epsilon=0.5).fit(X, t)
    >>> model.coef_.round(6), round(model.intercept_, 6), model.certify(X, t).ok
    (array([0.5]), 0.5, True)
    """

    def __init__(
        self,
        kernel: Any = None,
        C: float = 1.0,
        epsilon: float = 0.1,
        tol: float = 1e-3,
        cache_size: float = DEFAULT_CACHE_SIZE,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.epsilon = epsilon
        self.tol = tol
        self.cache_size = cache_size

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Solve the dual. A weight of 0 drops a row, and a weight of 2 counts it twice."""
        check_number("C", self.C, lambda C: 0 < C < math.inf, "positive and finite")
        check_number("epsilon", self.epsilon, lambda e: 0 <= e < math.inf, "zero or positive")
        return self._fit_or_keep(X, y, sample_weight)

    def _statement(self, X: Items, y: Any, sample_weight: Any) -> _Statement:
        """Each row has two multipliers: one for lying above the tube, and one for lying below."""
        t, weights = read_targets(y, X.shape[0]), read_weights(sample_weight, X.shape[0])
        data, rows = self._training_set(X, weights), np.flatnonzero(weights)
        centre = float(np.median(t[rows]))
        t = t[rows] - centre
        # The median, so that a wild target does not loosen the tolerance for all the others.
        unit = nearest_power_of_two(np.median(np.abs(t[t != 0]))) if t.any() else 1.0
        C, zero = self.C * weights[rows] / unit, np.zeros(len(rows))
        program = QuadraticProgram(
            K=data.gram(rows, copies=2),
            linear=np.r_[t - self.epsilon, t + self.epsilon] / unit,
            low=np.r_[zero, -C],
            high=np.r_[C, zero],
            total=0.0,
            start=np.r_[zero, zero],
        )
        return _Statement(data, rows, program, centre, unit)

    def _fit(self, X: Items, y: Any, sample_weight: Any) -> None:
        data, rows, program, centre, unit = self._statement(X, y, sample_weight)
        optimum = solve(program, self.tol, self.cache_size).scaled(unit)
        v = np.zeros(X.shape[0])
        v[rows] = optimum.v.reshape(2, -1).sum(axis=0)
        self._keep(X, data, v, optimum.w)
        self.intercept_ = centre + optimum.b
        self.intercept_range_ = centre + optimum.b_range[0], centre + optimum.b_range[1]

    def predict(self, X: Any) -> Array:
        """f(x) for each row."""
        return self._scores(X) + self.intercept_

    def certify(
        self, X: Any, y: Any, sample_weight: Any = None, tol: float | None = None
    ) -> Certificate:
        """Recompute both objectives and the KKT conditions from the training data."""
        check_is_fitted(self)
        X = self._read_training_rows(X)
        data, rows, program, centre, unit = self._statement(X, y, sample_weight)
        v = self._coefficients()[rows]
        both = np.r_[np.maximum(v, 0), np.minimum(v, 0)]
        return self._certificate(data, program, unit, both, self.intercept_ - centre, tol)
