"""The SVM as a scikit-learn estimator."""

from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from coursecode.engine.solver import DEFAULT_CACHE_SIZE
from coursecode.engine.threads import slices
from coursecode.kernels.items import Array, Items, dense
from coursecode.machine import KernelMachine
from coursecode.qp import Certificate
from coursecode.svm.base import KernelEstimator
from coursecode.svm.certificates import Certificates
from coursecode.svm.decision import DecisionFunctions
from coursecode.svm.inputs import check_number, read_rows
from coursecode.svm.labels import Labels, as_labels, tally
from coursecode.svm.pairs import Pairs, signed_multipliers
from coursecode.svm.progress import Progress

__all__ = ["SVM"]


class SVM(ClassifierMixin, KernelEstimator):
    """Minimise ½‖w‖² + CΣξᵢ subject to yᵢ(w·φ(xᵢ) + b) ≥ 1 − ξᵢ and ξᵢ ≥ 0.

    ``fit`` returns a model that certifies within ``tol``, or raises an error that says why not.
    With two classes, y = +1 stands for ``classes_[1]``. With more, each pair of classes has an SVM
    and they vote; every attribute below from ``alpha_`` on then has a row for each of ``pairs_``.

    Parameters
    ----------
    kernel : Kernel, function, "precomputed" or None
        None is a Gaussian whose 2σ² is the sum of the features' variances. A function takes two
        items, as for :class:`~coursecode.kernels.Custom`, or two tables, as in scikit-learn.
    C : float
        The price of slack. ``math.inf`` gives a hard margin.
    tol : float
        How far a functional margin may break a KKT condition, and the largest relative gap.
    cache_size : float
        Memory for kernel values, in MB.
    class_weight : dict, "balanced" or None
        Multiplies C for each class, as ``sample_weight`` does for each row: ``{"ill": 5}``.
    solver : "smo" or "cvxpy"
        "smo" turns to Newton's method where that is better. "cvxpy" is the slow reference.
    progress : bool
        Whether to show a progress bar.

    Attributes
    ----------
    kernel_ : Kernel or "precomputed"
        The kernel that was used.
    support_, support_vectors_ : array
        The training rows with α > 0: their positions, and the rows themselves (the positions
        again for a precomputed kernel).
    pairs_ : list
        The pairs of classes, each as (negative, positive).
    alpha_ : array
        α itself: non-negative, one for every training row. Sparse for more than two classes.
    intercept_, intercept_range_ : float, tuple
        b, and the ends of the interval of optimal b, which is usually a single point.
    n_support_ : array
        How many support vectors each of ``classes_`` has.

    Examples
    --------
    >>> import math
    >>> from coursecode.kernels import Linear
    >>> from coursecode.svm import SVM
    >>> X, y = [[1, 1], [3, 2], [5, 5]], ["no", "yes", "yes"]
    >>> model = SVM(kernel=Linear(), C=math.inf).fit(X, y)
    >>> model.alpha_.round(6), model.coef_.round(6), round(model.intercept_, 6)
    (array([0.4, 0.4, 0. ]), array([0.8, 0.4]), -2.2)
    >>> model.certify(X, y).ok
    True

    With ``class_weight``, a mistake on the rare class costs more.

    >>> X, y = [[0], [1], [2], [3], [2.5]], ["well", "well", "well", "well", "ill"]
    >>> SVM(kernel=Linear()).fit(X, y).predict([[2.5]]).tolist()
    ['well']
    >>> SVM(kernel=Linear(), class_weight={"ill": 5}).fit(X, y).predict([[2.5]]).tolist()
    ['ill']
    """

    def __init__(
        self,
        kernel: Any = None,
        C: float = 1.0,
        tol: float = 1e-3,
        cache_size: float = DEFAULT_CACHE_SIZE,
        class_weight: dict[Any, float] | str | None = None,
        solver: str = "smo",
        progress: bool = False,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.solver = solver
        self.progress = progress

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Solve the dual. A weight of 0 drops a row, and a weight of 2 counts it twice."""
        check_number("C", self.C, lambda C: C > 0, "positive, or math.inf for a hard margin")
        if self.solver not in ("smo", "cvxpy"):
            raise ValueError(f'solver must be "smo" or "cvxpy", not {self.solver!r}.')
        return self._fit_or_keep(X, y, sample_weight)

    def _fit(self, X: Items, y: Any, sample_weight: Any) -> None:
        labels = Labels.read(y, X.shape[0], sample_weight, self.class_weight)
        data = self._training_set(X, labels.weights)
        self.classes_, self._first_rows = labels.classes, labels.first_rows
        self.pairs_ = list(combinations(self.classes_.tolist(), 2))

        with Progress(len(self.pairs_), self.tol, self.progress) as bar:
            fits = Pairs(data, labels, self.C).solve(self.solver, self.tol, self.cache_size, bar)

        v, support = signed_multipliers(fits, X.shape[0])
        self._keep_support(X, data, support)
        self.n_support_ = np.bincount(labels.codes[support], minlength=len(self.classes_))
        self.alpha_ = self._one_or_all(abs(v))
        self.intercept_ = self._one_or_all([fit.b for fit in fits])
        self.intercept_range_ = self._one_or_all([fit.b_range for fit in fits])
        self._rough_margins = [fit.margin for fit in fits]
        w = [fit.w for fit in fits]
        self._functions = DecisionFunctions(self.kernel_, self.support_vectors_, v[:, support], w)

    def decision_function(self, X: Any) -> Array:
        """f(x) for two classes. For more, a score for each class, the highest of which wins."""
        check_is_fitted(self)
        X = read_rows(self, X, self.kernel_, fitting=False)
        if len(self.pairs_) == 1:
            return self._functions(X)[:, 0] + self.intercept_
        parts = slices(X.shape[0], 2**22 // len(self.pairs_))  # 32 MB of values at a time
        by_pair = (self._functions(X[part]) + self.intercept_ for part in parts)
        return np.vstack([tally(values, self._first_rows) for values in by_pair])

    def predict(self, X: Any) -> Array:
        """The class of each row."""
        scores = self.decision_function(X)
        return self.classes_[scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0) * 1]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows that are predicted correctly."""
        predicted = self.predict(X)
        right = predicted.astype(object) == as_labels(y, len(predicted)).astype(object)
        return float(np.average(right, weights=sample_weight))

    def certify(
        self, X: Any, y: Any, sample_weight: Any = None, tol: float | None = None
    ) -> Certificate | Certificates:
        """Recompute both objectives and the KKT conditions from the training data."""
        check_is_fitted(self)
        X = self._read_training_rows(X)
        labels = Labels.read(y, X.shape[0], sample_weight, self.class_weight)
        if labels.classes.tolist() != self.classes_.tolist():
            raise ValueError("certify needs the rows and labels that were given to fit.")
        data = self._training_set(X, labels.weights)
        alphas = self.alpha_ if len(self.pairs_) > 1 else self.alpha_[None]
        pairs, results = Pairs(data, labels, self.C), {}
        for k, classes in enumerate(self.pairs_):
            alpha, b = dense(alphas[[k]])[0], float(np.ravel(self.intercept_)[k])
            found = pairs[k].certify(alpha, b, self._functions.kept_weights(k), tol or self.tol)
            results[classes] = replace(found, conditional=not data.verified)
        return Certificates(results) if len(results) > 1 else results[self.pairs_[0]]

    @cached_property
    def margin_(self) -> float | Array:
        """1/‖w‖, measured in feature space. It is infinite if the optimum is w = 0."""
        check_is_fitted(self)
        margins = enumerate(self._rough_margins)
        return self._one_or_all([self._functions.margin(k, rough) for k, rough in margins])

    @property
    def dual_coef_(self) -> Array:
        """αⱼyⱼ, with a row for each of ``pairs_`` and a column for each support vector.

        With two classes this is scikit-learn's, except that ``support_`` is in the rows' order.
        """
        check_is_fitted(self)
        return dense(self._functions.v)

    @property
    def coef_(self) -> Array:
        """w, for the linear kernel."""
        check_is_fitted(self)
        return self._one_or_all(self._functions.coefficients())

    @property
    def feature_weights_(self) -> Array:
        """w, with f(x) = w·φ(x) + b, for the linear kernel or a polynomial one.

        φ(x) is x itself for degree 1, and ``features.polynomial_features`` otherwise.
        """
        check_is_fitted(self)
        return self._one_or_all(self._functions.feature_weights())

    @property
    def machine_(self) -> KernelMachine:
        """The model as Σⱼαⱼyⱼk(xⱼ, x) + b over its support vectors."""
        check_is_fitted(self)
        return self._functions.machine(self.intercept_)

    def _one_or_all(self, per_pair: Any) -> Any:
        if len(self.pairs_) == 1:
            return per_pair[0]
        return per_pair if sparse.issparse(per_pair) else np.asarray(per_pair)
