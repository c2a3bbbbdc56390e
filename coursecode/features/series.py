"""The feature maps of chapter 6, which come from expanding a kernel in powers of x·z."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import OneToOneFeatureMixin

from coursecode.features.base import FeatureMap
from coursecode.features.monomials import (
    check_size,
    exponents,
    monomials,
    polynomial_dimension,
    polynomial_features,
)
from coursecode.kernels import Gaussian, Polynomial
from coursecode.kernels.items import Array, Items, squared_norms
from coursecode.kernels.parameters import whole

__all__ = ["PolynomialFeatures", "TaylorFeatures"]

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _power(base: str, exponent: int) -> str:
    return "" if exponent == 0 else base + (str(exponent).translate(_RAISED) * (exponent > 1))


def _factorial(monomial: Counter[int]) -> int:
    return math.prod(map(math.factorial, monomial.values()))


def _monomial(monomial: Counter[int], names: Sequence[str], gap: str) -> str:
    return gap.join(_power(names[j], monomial[j]) for j in sorted(monomial))


def _inputs(feature_map: FeatureMap, given: Any) -> tuple[list[str], str]:
    """The inputs' names (x₁, x₂, … if they have none), and what to write between two."""
    names = OneToOneFeatureMixin.get_feature_names_out(feature_map, given)
    if given is None and not hasattr(feature_map, "feature_names_in_"):
        return [f"x{j + 1}".translate(_LOWERED) for j in range(len(names))], ""
    return list(map(str, names)), " "


class PolynomialFeatures(FeatureMap):
    """The map φ with φ(x)·φ(z) = (x·z + c)^degree exactly.

    It refuses more than 2 million features, 250 million numbers in all, or degree 500. In the
    features of sparse rows, the zeros do not count.

    Examples
    --------
    >>> from coursecode.features import PolynomialFeatures
    >>> phi = PolynomialFeatures(degree=2, c=1.0).fit([[1, 1]])
    >>> print(*phi.get_feature_names_out())
    x₁² x₂² √2x₁x₂ √(2c)x₁ √(2c)x₂ c
    >>> phi.transform([[1, 1]]).round(3)
    array([[1.   , 1.   , 1.414, 1.414, 1.414, 1.   ]])
    """

    def __init__(self, degree: int = 2, c: float = 1.0) -> None:
        self.degree = degree
        self.c = c

    @property
    def kernel(self) -> Polynomial:
        """The kernel that Φ Φᵀ equals."""
        return Polynomial(self.degree, self.c)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Note the number of inputs."""
        d = self._rows(X, fitting=True).shape[1]
        check_size(1, polynomial_dimension(d, self.degree, self.c), self.degree)
        return self

    def transform(self, X: Any) -> Items:
        """Φ, with the highest degree first. It is a sparse array if X is sparse."""
        return polynomial_features(self._rows(X, fitting=False), self.degree, self.c)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Each feature's formula."""
        (inputs, gap), p = _inputs(self, input_features), self.kernel.degree
        blocks, names = exponents(len(inputs), p), []
        for q in range(p, -1, -1) if self.c else [p]:
            for monomial in blocks[q]:
                count = math.perm(p, q) // _factorial(monomial)
                square = (str(count) if count > 1 else "") + _power("c", p - q)
                if count == 1 and (p - q) % 2 == 0:
                    weight = _power("c", (p - q) // 2)
                else:
                    weight = f"√{square}" if q == p or square == "c" else f"√({square})"
                names.append(f"{weight}{gap}{_monomial(monomial, inputs, gap)}".strip() or "1")
        return np.array(names, dtype=object)


class TaylorFeatures(FeatureMap):
    """The Gaussian's features up to a degree: exp(−‖x‖²/2σ²) (x/σ)ᵐ / √(m₁! ⋯ m_d!).

    Then φ(x)·φ(z) = exp(−‖x‖²/2σ²) exp(−‖z‖²/2σ²) Σⱼ (x·z)ʲ / (σ²ʲ j!), for j = 0..degree.
    The series is about the origin, and needs a degree well above ‖x‖²/σ², so centre the data.
    The limits on size are those of :class:`PolynomialFeatures`.

    Examples
    --------
    >>> from coursecode.features import TaylorFeatures
    >>> Phi = TaylorFeatures(sigma=2.0, degree=8).fit_transform([[1.0], [3.0]])
    >>> print(round(Phi[0] @ Phi[1], 4))
    0.6065
    """

    def __init__(self, sigma: float = 1.0, degree: int = 4) -> None:
        self.sigma = sigma
        self.degree = degree

    @property
    def kernel(self) -> Gaussian:
        """The kernel that Φ Φᵀ approaches as the degree grows."""
        return Gaussian(self.sigma)

    def _checked(self) -> tuple[float, int]:
        p = whole("degree", self.degree, "it is the last power that the series keeps")
        check_size(1, math.comb(self.n_features_in_ + p, p), p)
        return self.kernel.sigma, p

    def fit(self, X: Any, y: Any = None) -> Self:
        """Note the number of inputs."""
        self._rows(X, fitting=True)
        self._checked()
        return self

    def transform(self, X: Any) -> Items:
        """Φ, with the lowest degree first. It is a sparse array if X is sparse."""
        X = self._rows(X, fitting=False)
        sigma, p = self._checked()
        first = np.exp(-squared_norms(X / sigma) / 2)
        return monomials(X, first, [1 / sigma] * p, dict.fromkeys(range(p + 1), 1.0))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Each feature's formula, without the factor exp(−‖x‖²/2σ²) that they all share."""
        inputs, gap = _inputs(self, input_features)
        names = []
        for q, block in enumerate(exponents(len(inputs), self._checked()[1])):
            for monomial in block:
                count, scale = _factorial(monomial), _power("σ", q)
                divisor = f"(√{count}{scale})" if count > 1 else scale
                names.append(f"{_monomial(monomial, inputs, gap)}/{divisor}" if q else "1")
        return np.array(names, dtype=object)
