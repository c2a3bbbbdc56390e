"""A progress bar for a solver that cannot know how many steps it needs."""

import math
from typing import Self

__all__ = ["Progress"]


class Progress:
    """Counts the digits of accuracy gained, on the way from a violation of 2 down to ``tol``."""

    def __init__(self, pairs: int, tol: float, visible: bool) -> None:
        self.tol, self.done, self.bar = tol, 0, None
        if visible:
            from tqdm import tqdm

            self.bar = tqdm(total=pairs, bar_format="Fitting {percentage:3.0f}%|{bar}| {elapsed}")

    def report(self, violation: float) -> None:
        """Note how far an unfinished pair of classes is from optimal."""
        if self.bar is not None and violation > self.tol:
            self._advance(self.done + math.log(2 / violation) / math.log(2 / self.tol))

    def next_pair(self) -> None:
        """Note that a pair is solved."""
        self.done += 1
        self._advance(self.done)

    def _advance(self, position: float) -> None:
        if self.bar is not None:
            self.bar.update(max(position - self.bar.n, 0))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self.bar is not None:
            self.bar.close()
