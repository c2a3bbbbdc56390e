"""What every feature map is: a scikit-learn transformer that has a kernel."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from coursecode.kernels.items import Items, as_rows, is_sparse

__all__ = ["FeatureMap"]


class FeatureMap(TransformerMixin, BaseEstimator):
    """``transform(X)`` is Φ, the matrix whose rows are φ(xᵢ)."""

    def _rows(self, X: Any, *, fitting: bool) -> Items:
        """Rows of numbers, with the columns that ``fit`` saw."""
        if not fitting:
            check_is_fitted(self)
        # as_rows checks these far sooner than scikit-learn, which first looks for a DataFrame.
        plain = (type(X) is np.ndarray or is_sparse(X)) and X.dtype == float and X.ndim == 2
        checks: dict[str, Any] = {"accept_sparse": True, "ensure_all_finite": False}
        if plain and 0 not in X.shape:
            checks = {"skip_check_array": True}
        return as_rows(validate_data(self, X, reset=fitting, **checks))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
