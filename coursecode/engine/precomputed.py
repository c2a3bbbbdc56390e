"""A kernel whose values the user has worked out already."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from coursecode.kernels import Kernel
from coursecode.kernels.items import Array, Items

__all__ = ["Precomputed"]


@dataclass(frozen=True, eq=False)
class Precomputed(Kernel):
    """k(i, j) = matrix[i, j]: the items are row numbers."""

    matrix: Array
    proved = False

    def prepare(self, X: Any) -> Items:
        return np.asarray(X)

    def evaluate(self, X: Items, Z: Items) -> Array:
        if (np.diff(Z) == 1).all():
            return self.matrix[X, Z[0] : Z[-1] + 1]
        if self.matrix.flags.c_contiguous:  # quicker than indexing by pairs
            return self.matrix.take(X[:, None] * len(self.matrix) + Z)
        return self.matrix[np.ix_(X, Z)]

    def evaluate_diagonal(self, X: Items) -> Array:
        return self.matrix[X, X]
