"""A Gram matrix that is never held whole: a kernel, its items, and what solvers ask of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from coursecode.engine.centring import centre_of, shifted
from coursecode.engine.expansion import Expansion, expand
from coursecode.engine.lifting import explicit_dimension, is_linear, lift
from coursecode.engine.sums import finite, sums_by_expansion
from coursecode.engine.threads import slices
from coursecode.engine.tiles import AnyTiles, ProductTiles, Tiles
from coursecode.kernels import Kernel
from coursecode.kernels.items import Array, Items
from coursecode.qp.certificate import ExplicitWeights

__all__ = ["Gram"]

#: The most numbers in any copy of the data: 32 MB of them.
_LARGEST_COPY = 2**22


@dataclass(frozen=True, eq=False)
class Gram:
    """K for the engine's :class:`~coursecode.qp.QuadraticProgram`.

    If the multipliers sum to zero, moving every φ(x) by the same vector changes only b. Such a
    matrix is ``movable``, and the solvers then move its features to the origin to save digits.
    """

    kernel: Kernel
    X: Items
    movable: bool = True
    #: X may list the same items several times over, as regression does.
    copies: int = 1
    #: A Gram matrix whose items include these, and whose preparations they can share.
    parent: "Gram | None" = None

    def __len__(self) -> int:
        return self.X.shape[0]

    @cached_property
    def _centre(self) -> Array:
        return centre_of(self.X)

    def centred(self, items: Items) -> Items:
        """Items moved to the origin, if they are the features themselves and may be moved."""
        return shifted(items, self._centre) if self.movable and is_linear(self.kernel) else items

    def parts(self, count: int) -> list[slice]:
        """Runs of ``count`` rows, each small enough to copy."""
        return slices(count, _LARGEST_COPY * len(self) // max(self.X.size, 1))

    @cached_property
    def diagonal(self) -> Array:
        """|k(xᵢ, xᵢ)| for the centred items. A conditionally definite k can be negative there."""
        parts = (self.centred(self.X[part]) for part in self.parts(len(self)))
        return np.abs(np.concatenate([self.kernel.evaluate_diagonal(items) for items in parts]))

    @cached_property
    def expansion(self) -> Expansion | None:
        """The kernel as a function of an inner product, if it has that form."""
        return self.parent and self.parent.expansion or expand(self.kernel, self.X)

    def tiles(self, dtype: Any) -> Tiles:
        """A source of the values between centred items, as ``dtype`` if the kernel allows."""
        X = self.X if self.copies == 1 else self.X[: len(self) // self.copies]
        if self.expansion is None:
            return AnyTiles(self.kernel, self.centred(X))
        centre = self._centre if self.movable and is_linear(self.kernel) else self.expansion.centre
        return ProductTiles(self.expansion._replace(centre=centre), X, dtype)

    def whole(self) -> Array:
        """The matrix itself, for the centred items."""
        X = self.centred(self.X)
        return np.ascontiguousarray(self.kernel.evaluate(X, X))

    def scores(self, v: Array, w: Array | None = None, rows: Array | None = None) -> Array:
        """f(xᵢ) − b in float64: w·φ(xᵢ) if w is given, and otherwise Σⱼ vⱼ k(xⱼ, xᵢ)."""
        if w is not None:
            return lift(self.kernel, self.X if rows is None else self.X[rows]) @ w
        v = v if self.copies == 1 else v.reshape(self.copies, -1).sum(axis=0)
        items, positions = self.distinct(np.arange(len(self)) if rows is None else rows)
        support = v.nonzero()[0]
        if self.expansion:
            sums = sums_by_expansion(self.expansion, self.X, support, v[support], self.X, items)
        else:
            sums = finite(AnyTiles(self.kernel, self.X).sums(support, v[support], items))
        return sums[positions]

    def distinct(self, rows: Array) -> tuple[Array, Array]:
        """The first copies of these different rows, each once, and each row's place among them."""
        if self.copies == 1:
            return rows, np.arange(len(rows))
        firsts, used = rows % (len(self) // self.copies), np.zeros(len(self), bool)
        used[firsts] = True
        return used.nonzero()[0], (used.cumsum() - 1)[firsts]

    def explicit_weights(self, v: Array, w: Array | None = None) -> ExplicitWeights:
        """Σvᵢφ(xᵢ) over centred features, beside w (by default, that sum itself)."""
        support, centre = np.flatnonzero(v), self._centre if is_linear(self.kernel) else None
        total, size = np.zeros((2, int(explicit_dimension(self.kernel, self.X))))
        for rows in (support[part] for part in self.parts(len(support))):
            features = lift(self.kernel, self.X[rows])
            if self.movable:
                centre = centre_of(features) if centre is None else centre
                features = shifted(features, centre)
            total += features.T @ v[rows]
            size += abs(features).T @ np.abs(v[rows])
        return ExplicitWeights(total if w is None else w, total, size)

    def linear_weights(self, v: Array) -> Array | None:
        """w = Σvᵢxᵢ, if the kernel is linear."""
        return self.explicit_weights(v).w if is_linear(self.kernel) else None
