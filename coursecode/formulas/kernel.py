"""A typed function of two points, k(x, z)."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from coursecode.formulas.formula import Formula, read
from coursecode.formulas.numeric import Floats
from coursecode.formulas.tree import FormulaError

__all__ = ["KernelFormula", "read_kernel"]

# What courses call the two points, the likeliest first.
_USUAL_PAIRS = "x,z x,x' x,y x_i,x_j u,v s,t x,t m,n i,j p,q a,b A,B X,Z X,Y"
_BLOCK = 2**13  # entries worked out at a time, since each coordinate needs that many of its own
_HEAD = re.compile(r"^\s*\$?[A-Za-zκ]\w?\s*\(([^(),]+),([^(),]+)\)\s*:?=(?!=)")


@dataclass(frozen=True, repr=False)
class KernelFormula(Formula):
    """What :func:`read_kernel` returns. Call it on two points, or ask for a Gram matrix.

    Its ``vectors`` are the names of the two points, which may be numbers or vectors.
    """

    @property
    def constants(self) -> tuple[str, ...]:
        """The names other than the two points."""
        return tuple(name for name in self.names if name not in self.vectors)

    def gram(self, X: Any, Z: Any = None, /, **constants: float) -> Any:
        """The matrix of k(xᵢ, zⱼ), for lists of numbers or of vectors. It may hold NaN."""
        X = np.asarray(X, float)
        Z = X if Z is None else np.asarray(Z, float)
        blocks = np.array_split(X, max(1, min(len(X), len(X) * len(Z) // _BLOCK)))
        return np.concatenate([self._block(rows, Z, constants) for rows in blocks])

    def _block(self, X: Any, Z: Any, constants: dict[str, float]) -> Any:
        x = X[:, None] if X.ndim == 1 else list(X.T[:, :, None])
        z = Z[None, :] if Z.ndim == 1 else list(Z.T[:, None, :])
        values = {name: np.float64(value) for name, value in constants.items()}
        K = self.evaluate(values | dict(zip(self.vectors, (x, z), strict=True)), Floats())
        while isinstance(K, list) and len(K) == 1:
            K = K[0]
        if isinstance(K, list) or K.dtype == bool:
            message = "k must give one number for two points. For vectors, use x·z and ‖x - z‖."
            raise FormulaError(message, self.tree.position, self.text)
        return np.broadcast_to(K, (len(X), len(Z)))

    def __repr__(self) -> str:
        return _HEAD.sub("", self.text, count=1).strip()

    def __call__(self, x: Any, z: Any) -> float:
        return float(self.gram([x], [z])[0, 0])


def read_kernel(text: str) -> KernelFormula:
    """Read a function of two points, called x and z, x and x', x and y, u and v, or s and t.

    Any two names will do if the text opens with them, as in ``k(a, w) = ...``.

    >>> from coursecode.formulas import read_kernel
    >>> read_kernel("K(x, x') = (1 + x·x')²").gram([[1, 0], [1, 2]])
    array([[ 4.,  4.],
           [ 4., 36.]])
    """
    head = _HEAD.match(text)
    body = " " * head.end() + text[head.end() :] if head else text  # positions stay as typed
    try:
        names = read(body).names
        used = {*names, *(re.sub(r"\d+", "", name) for name in names)}
        if head:
            pair = [name for typed in head.groups() for name in read(typed).names]
            if len(set(pair)) != 2:
                raise FormulaError("k needs two different names for its points.", head.start(1))
        else:
            if "z" in used and "x'" in used:  # x'z is xᵀz
                used.add("x")
            pairs = [pair.split(",") for pair in _USUAL_PAIRS.split()]
            pair = max(pairs, key=lambda pair: ("x" in pair and "x" in used) + (set(pair) <= used))
            if pair == ["x", "z"] and set(names) >= {"x1", "x2"} and not used & {"z"}:
                pair = ["x1", "x2"]
        stems = {name.rstrip("'") for name in pair}
        others = [name for name in names if re.sub(r"[\d']", "", name) not in stems]
        formula = read(body, others, pair)
    except FormulaError as error:
        raise FormulaError(error.message, error.position, text) from None
    return KernelFormula(text, formula.tree, formula.vectors)
