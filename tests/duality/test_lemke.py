from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog

from coursecode.duality.lemke import lemke


@pytest.mark.parametrize("seed", range(30))
def test_a_solution_is_exact_and_is_missing_only_if_nothing_is_feasible(seed):
    rng = np.random.default_rng(seed)
    B, skew = rng.integers(-2, 3, (6, seed % 4)), rng.integers(-1, 2, (6, 6))  # with many ties
    M = (B @ B.T + skew - skew.T).astype(object) * Fraction(2, 3)
    q = rng.integers(-2, 2, 6).astype(object) * Fraction(1, 7)
    free = lemke(M, q)
    assert (free is not None) == linprog(np.zeros(6), -M.astype(float), q.astype(float)).success
    if free is not None:
        u = np.array([free.get(i, 0) for i in range(6)], dtype=object)
        assert min(*u, *(M @ u + q)) >= 0
        assert u @ (M @ u + q) == 0
