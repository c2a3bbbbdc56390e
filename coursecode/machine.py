"""The one fitted model: a weighted sum of kernel values, plus a bias."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from coursecode.engine.sums import kernel_sums
from coursecode.kernels.base import Kernel
from coursecode.kernels.items import Array, Items

__all__ = ["KernelMachine"]


@dataclass(frozen=True, eq=False)
class KernelMachine:
    """f(x) = Σⱼ weightsⱼ k(centresⱼ, x) + bias.

    For an SVM the centres are the support vectors and the weights are αⱼyⱼ (chapter 5).
    A matrix of weights, dense or sparse, gives one output for each of its rows.

    >>> from coursecode.kernels import Linear
    >>> from coursecode.machine import KernelMachine
    >>> f = KernelMachine(Linear(), centres=[[1, 0], [0, 1]], weights=[2, -1], bias=0.5)
    >>> f([[1, 1], [3, 0]])
    array([1.5, 6.5])
    """

    kernel: Kernel
    centres: Items
    weights: Any
    bias: Any = 0.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "centres", self.kernel.prepare(self.centres))
        as_array = sparse.csr_array if sparse.issparse(self.weights) else np.asarray
        object.__setattr__(self, "weights", as_array(self.weights, dtype=float))
        if self.weights.shape[-1:] != self.centres.shape[:1]:
            raise ValueError(
                f"There are {self.centres.shape[0]} centres, "
                f"but the weights have shape {self.weights.shape}."
            )

    def __call__(self, X: Any) -> Array:
        X = self.kernel.prepare(X)
        if X.shape[1:] != self.centres.shape[1:]:
            raise ValueError(f"X has shape {X.shape}, but the centres have {self.centres.shape}.")
        return self.evaluate(X)

    def evaluate(self, X: Items) -> Array:
        """f on items that the kernel has prepared, in float64 and a tile at a time."""
        weights = self.weights if self.weights.ndim == 2 else self.weights[None]
        values = kernel_sums(self.kernel, self.centres, weights, X)
        values += self.bias
        return values if self.weights.ndim == 2 else values[:, 0]
