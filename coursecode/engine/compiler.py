"""Compile a function with numba, which keeps the result in ``__pycache__``.

numba compiles a function afresh for each literal that it is given. So compiled code passes
``np.int64(0)`` where Python would pass 0.
"""

from collections.abc import Callable
from typing import Any

from numba import njit

__all__ = ["compiled", "inlined"]

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(*liberties: str) -> Callable[[Any], Any]:
    """A decorator. ``liberties`` are the fast-math flags that the function can bear."""
    options: dict[str, Any] = _OPTIONS | {"fastmath": set(liberties)}

    def decorate(function: Any) -> Any:
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:  # there is nowhere to write the cache, so each process compiles
            return njit(**options)(function)

    return decorate


def inlined(function: Any) -> Any:
    """A decorator for a part of compiled functions. Python itself cannot call the result."""
    options: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
    return njit(**options)(function)
