"""Budgets to share out, against their textbook answers."""

import numpy as np
import pytest
import sympy as sp

from coursecode.duality import Problem


def value(expr, **numbers):
    return float(expr.subs({s: numbers[s.name] for s in expr.free_symbols}))


def test_each_good_gets_its_exponents_share_of_the_budget():
    solution = Problem("max x^a y^b s.t. p x + q y <= m where a, b, p, q, m > 0").solve()
    expected = (2 / 5 * 10 / 4) ** 2 * (3 / 5 * 10 / 0.5) ** 3
    assert value(solution.p_star, a=2, b=3, p=4, q=0.5, m=10) == pytest.approx(expected)


def test_a_concave_logarithm_proves_the_optimum_but_not_the_gap():
    solution = Problem("max x^(3/2) y^(3/4) s.t. 3x + 2y <= 5").solve()
    assert solution.w == (sp.Rational(10, 9), sp.Rational(5, 6))
    assert solution.d_star == sp.oo


def test_shares_in_proportion_to_square_roots():
    problem = Problem("min a/x + b/y s.t. x + y <= 1, x > 0, y > 0 where a, b > 0")
    for a, b in [(4, 9), (2, 2)]:
        assert value(problem.solve().p_star, a=a, b=b) == pytest.approx((a**0.5 + b**0.5) ** 2)
    assert "This breaks y > 0, so it is rejected" in str(problem.working())


@pytest.mark.parametrize("alpha", [0, 0.1, 0.14, 0.15, 2])
def test_the_dual_of_constant_returns_is_finite_where_no_bundle_pays(alpha):
    theta = Problem("max x^(1/4) y^(3/4) s.t. 2x + 5y <= 40").dual_formula
    x = np.linspace(0, 1, 10_001)
    pays = (x**0.25 * (1 - x) ** 0.75 > alpha * (2 * x + 5 * (1 - x))).any()
    assert value(theta, alpha=alpha) == pytest.approx(np.inf if pays else 40 * alpha)
