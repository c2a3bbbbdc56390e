"""Eigenvalues and eigenfunctions of the integral operator (Tψ)(x) = ∫ k(x, z) ψ(z) dμ(z)."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.polynomial.legendre import legvander

from coursecode.display import Tabular
from coursecode.kernels.items import Array
from coursecode.mercer.directed import rounding_spread
from coursecode.mercer.leading import leading_eigenpairs
from coursecode.mercer.measures import Density, Normal, Sample, gauss_rule
from coursecode.mercer.values import Candidate, listed, values

__all__ = ["Spectrum", "spectrum"]

_BASIS_SIZES = (24, 48, 96, 192, 256)
_MOST_EIGENVALUES = 100
_LARGEST_SAMPLE = 5000
# Fractions of the largest eigenvalue: round-off, a negative value that counts, a warning.
_ZERO, _NEGATIVE, _ACCURACY = 1e-13, 1e-7, 1e-5
_ASYMMETRY = 1e-6  # of the largest value of k: what float32 could cause
_LARGE_SWING = 0.37  # of the largest value; not a round share, so that no symmetry causes a tie


@dataclass(frozen=True, repr=False, eq=False)
class Spectrum(Tabular):
    """The first terms of k(x, z) = Σ aⱼ ψⱼ(x) ψⱼ(z), with the ψⱼ orthonormal under μ.

    Attributes
    ----------
    eigenvalues
        The aⱼ, largest in size first. Those lost in round-off are exactly 0.
    error
        An estimate of the largest error in an eigenvalue: its change at the last refinement,
        and if one is negative, the round-off in k as well.
    measure
        The measure μ.
    """

    eigenvalues: Array
    error: float
    measure: Density | Sample
    _images: Callable[[list[Any]], Array]  # items ↦ the matrix of (Tψⱼ)(xᵢ)

    @property
    def indefinite(self) -> bool:
        """Whether one of these eigenvalues is negative beyond its error, so k is no kernel."""
        allowance = 10 * self.error + _NEGATIVE * abs(self.eigenvalues[0])
        return bool(self.eigenvalues.min() < -allowance)

    def eigenfunctions(self, X: Any) -> Array:
        """ψⱼ(xᵢ) = (Tψⱼ)(xᵢ) / aⱼ: a row for each item, a column for each non-zero aⱼ.

        Each ψⱼ is positive at its first large swing. A repeated eigenvalue gets an arbitrary
        orthonormal basis of its eigenspace.
        """
        kept = self.eigenvalues != 0
        return self._images(listed(X))[:, kept] / self.eigenvalues[kept]

    def features(self, X: Any) -> Array:
        """Φ with entries √aⱼ ψⱼ(xᵢ), so that Φ Φᵀ is the truncated expansion of K."""
        if self.indefinite:
            raise ValueError(
                f"k has the negative eigenvalue {self.eigenvalues.min():.3g}, "
                "so it is not a kernel and has no feature map."
            )
        a = self.eigenvalues[self.eigenvalues != 0]
        return self.eigenfunctions(X) * np.sqrt(a.clip(min=0))

    def title(self) -> str:
        verdict = ": one is negative, so this is not a kernel" if self.indefinite else ""
        return f"Eigenvalues under {self.measure}{verdict}"

    def rows(self) -> list[tuple[str, str]]:
        unit = abs(self.eigenvalues[0]) or 1.0
        digits = 9 - int(np.floor(np.log10(unit)))  # further digits differ between CPUs
        shown = np.round(self.eigenvalues, digits) + 0.0
        return [(f"a{j}", f"{a:.6g}") for j, a in enumerate(shown, start=1)]


def spectrum(k: Candidate, measure: Density | Sample, count: int = 10) -> Spectrum:
    """Solve ∫ k(x, z) ψ(z) dμ(z) = a ψ(x) for the eigenvalues a of largest size.

    The operator is written in a basis of polynomials, which grows until the eigenvalues settle;
    a warning says if they do not. Integrals are split at z = x, where kernels such as
    min(x, z) have a corner.

    Parameters
    ----------
    k
        A symmetric :class:`~coursecode.kernels.Kernel` or function of two items.
    measure
        An :class:`Interval`, :class:`Normal`, :class:`Circle`, or a :class:`Sample` of up to
        5,000 items.
    count
        How many eigenvalues: at most 100, except under a sample, which has one for each item.

    Examples
    --------
    >>> from coursecode.mercer import Interval, spectrum
    >>> spectrum(min, Interval(0, 1), count=2)  # 4/π² and 4/9π²
    Eigenvalues under Interval(low=0, high=1)
      a1  0.405285
      a2  0.0450316
    """
    if not isinstance(count, Integral) or count < 1:
        raise ValueError(f"count must be a whole number, at least 1, but got {count!r}.")
    if isinstance(measure, Sample):
        return _under_sample(k, measure, count)
    if not isinstance(measure, Density):
        raise TypeError("The measure must be an Interval, Normal, Circle or Sample(items).")
    if count > _MOST_EIGENVALUES:
        raise ValueError(f"Ask for at most {_MOST_EIGENVALUES} eigenvalues, not {count}.")
    return _under_density(k, measure, count)


def _symmetric_gram(k: Candidate, items: list[Any]) -> Array:
    K = values(k, items, items)
    excess = np.abs(K - K.T) - _ASYMMETRY * np.abs(K).max()
    if excess.max() > 0:
        error = _round_off(k, items, K)
        excess -= error + error.T
    i, j = np.unravel_index(excess.argmax(), K.shape)
    if excess[i, j] > 0:
        raise ValueError(
            f"k is not symmetric, so it has no Mercer expansion: k(x, z) = {K[i, j]:.7g} but "
            f"k(z, x) = {K[j, i]:.7g} at x = {items[i]}, z = {items[j]}."
        )
    return K


def _round_off(k: Candidate, items: list[Any], K: Array) -> Array:
    spread = rounding_spread(k, items, K)
    return np.zeros_like(K) if spread is None else spread


def _with_round_off(found: Spectrum, k: Candidate, items: list[Any], weights: Array) -> Spectrum:
    """Widen the error before accusing k. No eigenvalue moves further than the L² error in k."""
    if not found.indefinite:
        return found
    squares = _round_off(k, items, values(k, items, items)) ** 2
    return replace(found, error=found.error + float(np.sqrt(weights @ squares @ weights)))


def _leading(A: Array, count: int) -> tuple[Array, Array]:
    """The eigenpairs of largest size, with round-off set to 0."""
    a, vectors = leading_eigenpairs((A + A.T) / 2, count)
    return np.where(np.abs(a) > _ZERO * abs(a[0]), a, 0.0), vectors


def _signs(columns: Array) -> Array:
    """The sign of each column at its first large entry."""
    first = (np.abs(columns) > _LARGE_SWING * np.abs(columns).max(axis=0)).argmax(axis=0)
    return np.sign(columns[first, np.arange(columns.shape[1])])


def _under_sample(k: Candidate, sample: Sample, count: int) -> Spectrum:
    n = len(sample.items)
    if n > _LARGEST_SAMPLE:
        raise ValueError(f"A sample may hold {_LARGEST_SAMPLE} items, not {n}. Take a subset.")
    a, vectors = _leading(_symmetric_gram(k, sample.items) / n, count)
    weighted = vectors * _signs(vectors) / np.sqrt(n)  # ψⱼ(xᵢ) / n
    found = Spectrum(a, 0.0, sample, lambda X: values(k, X, sample.items) @ weighted)
    return _with_round_off(found, k, sample.items, np.full(n, 1 / n))


def _basis(measure: Density, t: Array, size: int) -> Array:
    """√density times the basis functions: Legendre polynomials, orthonormal for dt."""
    low, high = measure.ends
    norms = np.sqrt((2 * np.arange(size) + 1) / (high - low))
    return legvander(2 * (t - low) / (high - low) - 1, size - 1) * norms


def _apply(k: Candidate, measure: Density, X: list[Any], size: int) -> Array:
    """(T eⱼ)(xᵢ) for each basis function eⱼ."""
    low, high = measure.ends
    n = size + size // 2
    images = []
    for start in range(0, len(X), 16):  # a few rows at a time bounds the memory
        nodes, rows = [], []
        for x in X[start : start + 16]:
            corner = measure.position(x)
            t, w = np.hstack([gauss_rule(low, corner, n), gauss_rule(corner, high, n)])
            nodes.append(t)
            rows.append(values(k, [x], measure.points(t)) * w * np.sqrt(measure.density(t)))
        images.append(
            np.einsum("it,itj->ij", np.vstack(rows), _basis(measure, np.array(nodes), size))
        )
    return np.vstack(images)


def _under_density(k: Candidate, measure: Density, count: int) -> Spectrum:
    t, _ = gauss_rule(*measure.ends, 24)
    mass = np.abs(_symmetric_gram(k, measure.points(t)).diagonal()) * measure.density(t)
    if isinstance(measure, Normal) and mass[[0, -1]].max() > _ACCURACY * mass.max():
        raise ValueError("k(x, x) grows too fast for this normal measure. Try a smaller std.")

    previous = np.full(count, np.inf)
    for size in (size for size in _BASIS_SIZES if size >= count):
        t, w = gauss_rule(*measure.ends, size + size // 2)
        basis = _basis(measure, t, size)
        weights = w * np.sqrt(measure.density(t))
        a, vectors = _leading(
            basis.T * weights @ _apply(k, measure, measure.points(t), size), count
        )
        change = np.abs(np.abs(a) - previous)
        if (change <= 1e-7 * np.abs(a) + 10 * _ZERO * abs(a[0])).all():
            break
        previous = np.abs(a)
    if change.max() > _ACCURACY * abs(a[0]):
        warnings.warn(
            f"The eigenvalues have not settled, and may be wrong by {change.max():.1g} or more: "
            "k is too rough or too narrow for this measure.",
            RuntimeWarning,
            stacklevel=3,
        )
    vectors = vectors * _signs(basis @ vectors)
    found = Spectrum(
        a, float(change.max()), measure, lambda X: _apply(k, measure, X, size) @ vectors
    )
    return _with_round_off(found, k, measure.points(t), w * measure.density(t))
