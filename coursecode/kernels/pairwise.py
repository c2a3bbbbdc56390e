"""The few matrices that kernels are made from: inner products, distances and counts.

Each is written here as its definition, in NumPy. For sparse or large input, the function of the
same name in :mod:`coursecode.engine.pairwise` gives the same values sooner. This is the only place
where the core calls on the engine.
"""

import sys
from collections.abc import Callable
from functools import cache, wraps
from importlib.util import find_spec
from typing import Any

import numpy as np

from coursecode.kernels.items import Array, Items, is_sparse

__all__ = [
    "absolute_difference",
    "chi_squared_term",
    "counts",
    "dot",
    "exp",
    "harmonic_mean",
    "power",
    "smaller",
    "squared_difference",
    "squared_distances",
    "sum_over_coordinates",
]

#: From this many operations, about a twentieth of a second's worth, the engine is worth loading.
_LARGE = 2**24


@cache
def _engine_is_installed() -> bool:
    try:
        return find_spec("numba") is not None
    except ImportError:
        return False


def _engine_may_take_over(cost: Callable[..., float]) -> Callable[[Any], Callable[..., Any]]:
    """Use the engine's version if it is loaded already, or if the call's ``cost`` is large."""

    def decorate(definition: Any) -> Callable[..., Any]:
        @wraps(definition)
        def choose(*arguments: Any, **options: Any) -> Any:
            engine = sys.modules.get("coursecode.engine.pairwise")
            if engine is None and cost(*arguments) >= _LARGE and _engine_is_installed():
                from coursecode.engine import pairwise as engine
            return getattr(engine, definition.__name__, definition)(*arguments, **options)

        return choose

    return decorate


def _cost_of_pairs(X: Items, Z: Items, *_: object) -> float:
    return np.inf if is_sparse(X) or is_sparse(Z) else X.size * len(Z)


@_engine_may_take_over(_cost_of_pairs)
def dot(X: Items, Z: Items) -> Array:
    """The matrix of inner products xᵢ·zⱼ."""
    return X @ Z.T


@_engine_may_take_over(_cost_of_pairs)
def sum_over_coordinates(X: Items, Z: Items, term: Callable[[Any, Any], Any]) -> Array:
    """The matrix of Σₗ term(xᵢₗ, zⱼₗ), for one of the terms below."""
    columns = zip(X.T, Z.T, strict=True)
    return np.asarray(sum(term(x[:, None], z) for x, z in columns))


@_engine_may_take_over(_cost_of_pairs)
def squared_distances(X: Items, Z: Items, unit: float) -> Array:
    """The matrix of ‖xᵢ − zⱼ‖² / unit²."""
    with np.errstate(over="ignore"):  # a distance of ∞ units is the right answer
        return sum_over_coordinates(X, Z, squared_difference) / unit / unit


@_engine_may_take_over(lambda values, degree: 16 * values.size)
def power(values: Array, degree: int) -> Array:
    """Each entry to a whole power. It may overwrite ``values``."""
    return values**degree


@_engine_may_take_over(lambda rows, columns, shape: shape[0] * shape[0] * shape[1])
def counts(rows: Array, columns: Array, shape: tuple[int, int]) -> Items:
    """The matrix that counts how often each (row, column) is listed. It may be sparse."""
    table = np.zeros(shape)
    np.add.at(table, (rows, columns), 1)
    return table


@_engine_may_take_over(lambda values: 0)
def exp(values: Array) -> Array:
    """e to the power of each entry. It overwrites ``values``, which spares a second matrix."""
    return np.exp(values, out=values)


# Every term is 0 at (0, 0), so that a sum over sparse rows may skip their empty columns.
_TINY = float(np.finfo(float).tiny)


def absolute_difference(a: Any, b: Any) -> Any:
    """|a − b|."""
    return np.abs(a - b)


def squared_difference(a: Any, b: Any) -> Any:
    """(a − b)²."""
    return (a - b) ** 2


def smaller(a: Any, b: Any) -> Any:
    """min(a, b)."""
    return np.minimum(a, b)


def harmonic_mean(a: Any, b: Any) -> Any:
    """2ab / (a + b), for a, b ≥ 0."""
    return 2 * a * b / np.maximum(a + b, _TINY)


def chi_squared_term(a: Any, b: Any) -> Any:
    """(a − b)² / (a + b), for a, b ≥ 0."""
    return (a - b) ** 2 / np.maximum(a + b, _TINY)
