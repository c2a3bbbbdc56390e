"""The three shapes that a closure rule takes. The rules themselves are in ``closure``."""

from abc import abstractmethod
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np

from coursecode.kernels.base import Kernel
from coursecode.kernels.items import Array, Items, as_items

__all__ = ["Entrywise", "Pair", "Rule", "Unary"]


@dataclass(frozen=True, repr=False)
class Rule(Kernel):
    """A kernel built from others. It prints as the expression that builds it."""

    def __post_init__(self) -> None:
        for part in self.parts:
            if not isinstance(part, Kernel):
                raise TypeError(f"Expected a kernel, but got {part!r:.60}. Wrap it in Custom.")

    @property
    def parts(self) -> tuple[Kernel, ...]:
        return tuple(getattr(self, field.name) for field in fields(self) if field.type is Kernel)

    def __repr__(self) -> str:
        return self.expression(
            *(f"({part!r})" if self._encloses(part) else repr(part) for part in self.parts)
        )

    def _encloses(self, part: Kernel) -> bool:
        """Whether a part needs brackets. Powers of powers do: ** groups from the right."""
        return part.precedence < self.precedence or part.precedence == self.precedence == 3


def factor(kernel: Kernel, x: str, z: str) -> str:
    """A kernel's formula as one factor of a product."""
    return rf"\left({kernel.latex(x, z)}\right)"


@dataclass(frozen=True, repr=False)
class Pair(Rule):
    """Two kernels, joined entry by entry."""

    left: Kernel
    right: Kernel
    join: ClassVar[np.ufunc]

    def prepare(self, X: Any) -> Items:
        items = X if self.numeric else as_items(X)
        for part in self.parts:
            prepared = part.prepare(items)
            items = prepared if self.numeric else items
        return items

    def evaluate(self, X: Items, Z: Items) -> Array:
        # Where one part takes any items, they stay as they came, and each part reads its own.
        return self._joined(*(k.evaluate(X, Z) if self.numeric else k(X, Z) for k in self.parts))

    def evaluate_diagonal(self, X: Items) -> Array:
        return self._joined(self.left.diagonal(X), self.right.diagonal(X))

    def _joined(self, left: Array, right: Array) -> Array:
        with self.refusing_overflow():
            return self.join(left, right, out=left)


@dataclass(frozen=True, repr=False)
class Unary(Rule):
    """A kernel built from one other, on the same items."""

    kernel: Kernel

    def prepare(self, X: Any) -> Items:
        return self.kernel.prepare(X)


@dataclass(frozen=True, repr=False)
class Entrywise(Unary):
    """g(k(x, z)), where g is a power series with non-negative coefficients."""

    @abstractmethod
    def apply(self, values: Array) -> Array:
        """g of each entry. It may overwrite them."""

    @abstractmethod
    def slope(self, t: float) -> float:
        """g′(t)."""

    @property
    def strictly_positive(self) -> bool:
        # Unless g is constant, its series holds a positive multiple of a power of the kernel.
        with np.errstate(over="ignore"):
            return self.kernel.strictly_positive and bool(self.slope(1.0) > 0)

    def evaluate(self, X: Items, Z: Items) -> Array:
        return self._checked_apply(self.kernel.evaluate(X, Z))

    def evaluate_diagonal(self, X: Items) -> Array:
        return self._checked_apply(self.kernel.evaluate_diagonal(X))

    def _checked_apply(self, values: Array) -> Array:
        """:meth:`apply`, with an overflow turned into an error that names this kernel."""
        with self.refusing_overflow():
            return self.apply(values)
