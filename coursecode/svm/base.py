"""What the three estimators share: their kernel, their data, and fitting without losing a model."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags

from coursecode.engine.expansion import WIDE
from coursecode.engine.gram import Gram
from coursecode.engine.precomputed import Precomputed
from coursecode.engine.threads import share_the_cores
from coursecode.kernels import Gaussian, Kernel
from coursecode.kernels.items import Array, Items, dense
from coursecode.svm.bandwidth import default_sigma
from coursecode.svm.definiteness import (
    TESTED_ROWS,
    checked_matrix,
    is_semidefinite,
    symmetric,
)
from coursecode.svm.inputs import as_kernel, check_settings, read_rows, same_items

__all__ = ["KernelEstimator", "TrainingSet"]

#: Sparse data with at most this many entries, zeros included, are quicker dense: 64 MB of them.
_SMALL_ENOUGH_FOR_DENSE = 8e6


@dataclass(frozen=True)
class TrainingSet:
    """The kernel and items as the solver sees them. For a matrix, the items are row numbers."""

    kernel: Kernel
    X: Items
    #: Whether the multipliers will sum to zero, as in :class:`~coursecode.engine.gram.Gram`.
    movable: bool
    #: Whether K is known to be positive semidefinite, by a theorem or by a test of all of it.
    verified: bool

    @classmethod
    def of(cls, kernel: Kernel | str, X: Items, weights: Array, movable: bool) -> Self:
        """Raise if the rows of positive weight show that this is not a kernel."""
        n = X.shape[0]
        if isinstance(kernel, str):
            if X.shape[1] != n:
                raise ValueError(f"A precomputed kernel must be a square matrix, not {X.shape}.")
            kernel, X = Precomputed(symmetric(dense(X), np.arange(n))), np.arange(n)
        elif (
            sparse.issparse(X)
            and X.shape[1] <= WIDE
            and math.prod(X.shape) <= _SMALL_ENOUGH_FOR_DENSE
        ):
            X = X.toarray()
        if kernel.proved:
            return cls(kernel, X, movable, verified=True)
        rows = np.flatnonzero(weights)
        K = checked_matrix(kernel, X, rows)
        verified = is_semidefinite(K, conditionally=movable) and len(K) == len(rows)
        if len(K) == len(
            rows
        ):  # every value is known now, so the function need not be called again
            kernel, X = Precomputed(K), np.cumsum(weights > 0) - 1
        return cls(kernel, X, movable, verified)

    def items(self, rows: Array) -> Items:
        """Some of the items. All of them, in order, are not copied."""
        everything = len(rows) == self.X.shape[0] and (rows[1:] > rows[:-1]).all()
        if everything:
            return self.X
        return self.X[rows] if sparse.issparse(self.X) else self.X.take(rows, axis=0)

    def gram(self, rows: Array, copies: int = 1) -> Gram:
        """K for some of the rows, listed so many times over."""
        return Gram(self.kernel, self.items(np.tile(rows, copies)), self.movable, copies)

    def test_support(self, support: Array) -> None:
        """If only some rows were tested, test the support vectors too, since they matter most."""
        if not self.verified and self.X.shape[0] > TESTED_ROWS and len(support) > 1:
            is_semidefinite(checked_matrix(self.kernel, self.X, support), self.movable)


class KernelEstimator(BaseEstimator):
    """A model f(x) = Σⱼvⱼk(xⱼ, x) + b, whose ``fit`` certifies within ``tol`` or raises."""

    kernel: Any
    tol: float
    cache_size: float
    #: Whether the multipliers sum to zero.
    _movable: ClassVar[bool] = True

    def _fit(self, X: Items, y: Any, sample_weight: Any) -> None:
        """Fit to prepared items. ``kernel_`` is set, except that it is None for the default."""
        raise NotImplementedError

    def _fit_or_keep(self, X: Any, y: Any, sample_weight: Any) -> Self:
        """Fit. If that fails or is interrupted, the earlier model is left whole."""
        check_settings(self.tol, self.cache_size)
        before = self.__dict__
        self.__dict__ = {name: value for name, value in before.items() if name[-1] != "_"}
        try:
            with share_the_cores():
                self.kernel_ = as_kernel(self.kernel, X)
                self._fit(read_rows(self, X, self.kernel_, fitting=True), y, sample_weight)
        except BaseException:
            self.__dict__ = before
            raise
        return self

    def _training_set(self, X: Items, weights: Array) -> TrainingSet:
        """The data for the solver. In ``fit``, this also settles the default kernel."""
        self.kernel_ = self.kernel_ or Gaussian(sigma=default_sigma(X, weights))
        return TrainingSet.of(self.kernel_, X, weights, self._movable)

    def _keep_support(self, X: Items, data: TrainingSet, support: Array) -> None:
        data.test_support(support)
        self.support_, self._n_rows = support, X.shape[0]
        self.support_vectors_ = support if isinstance(self.kernel_, str) else X[support]

    def _read_training_rows(self, X: Any) -> Items:
        """X, if it can be the data that were given to ``fit``."""
        X = read_rows(self, X, self.kernel_, fitting=False)
        if X.shape[0] != self._n_rows or not (
            isinstance(self.kernel_, str) or same_items(X[self.support_], self.support_vectors_)
        ):
            raise ValueError("certify needs the rows and labels that were given to fit.")
        return X

    def set_params(self, **params: Any) -> Self:
        """As in scikit-learn. ``kernel__sigma=2`` puts a changed copy in the kernel's place."""
        nested = {name[8:]: params.pop(name) for name in [*params] if name.startswith("kernel__")}
        super().set_params(**params)
        if nested:
            if not isinstance(self.kernel, Kernel | None):
                raise ValueError(f"kernel={self.kernel!r} has no parameters to set.")
            self.kernel = (self.kernel or Gaussian()).with_params(**nested)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = isinstance(self.kernel, str)
        return tags
