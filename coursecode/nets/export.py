"""A fitted polynomial SVM, written as a network whose first layer is fixed."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from coursecode.display import Tabular
from coursecode.features import PolynomialFeatures
from coursecode.features.monomials import check_size
from coursecode.kernels import Linear, Polynomial
from coursecode.kernels.items import Array, dense

__all__ = ["PolynomialNetwork", "as_network"]

_SHOWN_UNITS = 30


@dataclass(frozen=True, eq=False, repr=False)
class PolynomialNetwork(Tabular):
    """f(x) = w·φ(x) + b, where each hidden unit φⱼ is a weighted monomial.

    A matrix ``w`` gives one output for each of its columns.
    """

    first_layer: PolynomialFeatures
    w: Array
    b: Any

    @property
    def units(self) -> list[str]:
        """Each hidden unit's formula."""
        return self.first_layer.get_feature_names_out().tolist()

    def hidden(self, X: Any) -> Array:
        """Φ: the hidden units' values, with a row for each input."""
        Phi = self.first_layer.transform(X)
        check_size(*Phi.shape)
        return np.asarray(dense(Phi))

    def __call__(self, X: Any) -> Array:
        return self.hidden(X) @ self.w + self.b

    def title(self) -> str:
        inputs, outputs = self.first_layer.n_features_in_, np.size(self.b)
        return f"Two-layer network, {inputs} → {len(self.w)} → {outputs}"

    def rows(self) -> list[list[str]]:
        names = [*self.units[:_SHOWN_UNITS], "bias"]
        values = np.vstack([self.w.reshape(len(self.w), -1)[:_SHOWN_UNITS], self.b])
        rows = [
            [name, *(f"{value: .4f}" for value in row)]
            for name, row in zip(names, values.round(4) + 0.0, strict=True)
        ]
        if len(self.w) > _SHOWN_UNITS:
            rows.insert(-1, [f"{len(self.w) - _SHOWN_UNITS} more", *"…" * values.shape[1]])
        return rows


def as_network(model: Any) -> PolynomialNetwork:
    """Σᵢαᵢyᵢk(xᵢ, x) + b = w·φ(x) + b, for a fitted SVM with a linear or polynomial kernel.

    With two classes, the network's output is the model's ``decision_function``. With more, it has
    an output for each of the model's ``pairs_``: the values on which the classes vote.
    The limits on size are those of :class:`~coursecode.features.PolynomialFeatures`.

    Examples
    --------
    >>> from coursecode.datasets import xor
    >>> from coursecode.kernels import Polynomial
    >>> from coursecode.nets import as_network
    >>> from coursecode.svm import SVM
    >>> as_network(SVM(kernel=Polynomial(degree=2, c=1.0)).fit(*xor()))
    Two-layer network, 2 → 6 → 1
      x₁²       0.0000
      x₂²       0.0000
      √2x₁x₂    0.7071
      √(2c)x₁   0.0000
      √(2c)x₂   0.0000
      c         0.0000
      bias      0.0000
    """
    check_is_fitted(model)
    kernel = getattr(model, "kernel_", None)
    if not isinstance(kernel, Linear | Polynomial):
        found = f"a {type(model).__name__}" if kernel is None else f"one with kernel {kernel!r}"
        raise ValueError(
            f"as_network needs a coursecode SVM with a linear or polynomial kernel, not {found}. "
            "For other kernels, model.machine_ has one hidden unit for each support vector."
        )
    if isinstance(kernel, Linear) or kernel.degree == 1:  # b absorbs the constant of x·z + c
        kernel = Polynomial(degree=1, c=0.0)
    first_layer = PolynomialFeatures(kernel.degree, kernel.c)
    first_layer.fit(np.zeros((1, model.n_features_in_)))
    if hasattr(model, "feature_names_in_"):
        first_layer.feature_names_in_ = model.feature_names_in_
    # On badly scaled data the terms of Σαᵢyᵢφ(xᵢ) cancel, so take the w that the solver kept.
    return PolynomialNetwork(first_layer, model.feature_weights_.T.copy(), model.intercept_)
