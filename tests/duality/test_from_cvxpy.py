"""The report from a solved cvxpy problem."""

import subprocess
import sys

import cvxpy as cp
import numpy as np
import pytest

from coursecode.duality import kkt_from_cvxpy, multipliers_from_cvxpy


def solved(objective, constraints, **options):
    problem = cp.Problem(objective, constraints)
    problem.solve(**options)
    return problem


@pytest.mark.parametrize("solver", ["CLARABEL", "OSQP", "SCS"])
@pytest.mark.parametrize("maximise", [False, True])
@pytest.mark.parametrize(
    ("equality", "beta"),
    [
        (lambda w: w[0] + w[1] == 1, -1),
        (lambda w: 1 - w[0] - w[1] == 0, 1),
        (lambda w: w[0] == 1 - w[1], -1),
    ],
)
def test_signs_are_the_books(solver, maximise, equality, beta):
    w = cp.Variable(3)
    f = cp.sum_squares(w)
    objective = cp.Maximize(-f) if maximise else cp.Minimize(f)
    problem = solved(objective, [equality(w), w[2] >= 2], solver=solver)
    found = multipliers_from_cvxpy(problem)
    np.testing.assert_allclose(np.concatenate(found), [4, beta], atol=1e-3)
    assert kkt_from_cvxpy(problem).ok


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_a_huge_multiplier_is_not_blessed(scale):
    w = cp.Variable()
    assert not kkt_from_cvxpy(solved(cp.Minimize(scale * w), [w**2 <= 0])).ok


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
def test_discs_that_only_touch_have_no_multipliers():
    w = cp.Variable(2)
    discs = [cp.sum_squares(w - np.array([1, s])) <= 1 for s in (1, -1)]
    assert not kkt_from_cvxpy(solved(cp.Minimize(cp.sum_squares(w)), discs)).ok


def test_water_filling():
    w = cp.Variable(3)
    rate = cp.sum(cp.log(w + np.array([0.2, 0.5, 1.5])))
    problem = solved(cp.Maximize(rate), [w >= 0, cp.sum(w) == 1])
    alpha, beta = multipliers_from_cvxpy(problem)
    np.testing.assert_allclose([*alpha, *beta], [0, 0, 26 / 51, 20 / 17], atol=1e-3)
    assert kkt_from_cvxpy(problem).ok


@pytest.mark.parametrize("seed", range(12))
def test_right_answers_pass_and_disturbed_ones_fail(seed):
    rng = np.random.default_rng(seed)
    w = cp.Variable(4)
    linear = rng.normal(size=4) @ w
    f = [linear, linear + cp.sum_squares(w), linear + cp.sum(cp.exp(w))][seed % 3]
    ball = cp.sum_squares(w) <= 4 if seed % 2 else w >= -2
    problem = solved(cp.Minimize(f), [rng.normal(size=(3, 4)) @ w <= 1, ball, cp.sum(w) == 1])
    before = w.value.copy()
    assert kkt_from_cvxpy(problem).ok
    np.testing.assert_array_equal(w.value, before)
    w.value = before + 0.01 * rng.normal(size=4)
    assert not kkt_from_cvxpy(problem).ok


def test_matrix_variables_and_solutions_at_zero():
    W, b = cp.Variable((2, 3)), cp.Variable()
    target = np.arange(6).reshape(2, 3) - 2.5
    problem = solved(cp.Minimize(cp.sum_squares(W - target) + b), [W >= 0, b >= 0])
    assert kkt_from_cvxpy(problem).ok
    assert kkt_from_cvxpy(solved(cp.Minimize(b), [b >= 0])).ok
    assert kkt_from_cvxpy(solved(cp.Minimize(b**2), [b <= 1])).ok


def test_what_cannot_be_judged_says_why():
    w, positive = cp.Variable(), cp.Variable(nonneg=True)
    with pytest.raises(ValueError, match="infeasible"):
        kkt_from_cvxpy(solved(cp.Minimize(w), [w >= 1, w <= 0]))
    with pytest.raises(ValueError, match="status is None"):
        kkt_from_cvxpy(cp.Problem(cp.Minimize(w)))
    with pytest.raises(ValueError, match="nonneg="):
        kkt_from_cvxpy(solved(cp.Minimize(positive), []))


def awkward_problems():
    w, x, M = cp.Variable(), cp.Variable(2), cp.Variable((2, 3))
    target, c = np.array([[3.0, 1, 0], [1, -2, 2]]), np.array([1, 2])
    return {
        "abs": (cp.abs(w) + w / 2, [w <= 1]),
        "norm": (cp.norm(x - c), [x >= 0]),
        "3-norm": (cp.pnorm(x - c, 3), [x >= 0]),
        "nuclear norm": (3 * cp.normNuc(M) + cp.sum_squares(M - target) / 2, [M <= 5]),
        "spectral norm": (cp.sigma_max(M - target), [M <= 5]),
        "rows": (cp.sum_squares(M - target), [cp.sum_squares(M, axis=1) <= 1]),
        "norms of columns": (cp.sum_squares(M - target), [cp.norm(M, axis=0) <= 1]),
        "quad_over_lin": (cp.quad_over_lin(x[0], x[1]) + x[1], [x[0] == 1]),
        "hinge": (w**2 / 2 + 2 * cp.pos(1 - w), [w <= 4]),
        "lasso": (cp.sum_squares(x - c) / 2 + 1.5 * cp.norm1(x), [x >= -1]),
        "edge of a power": (cp.power(w, 3) + w, [w <= 1]),
        "cone": (x[0] + cp.sum_squares(x) + x[1] / 2, [cp.abs(x[1]) <= x[0]]),
    }


@pytest.mark.parametrize("name", awkward_problems())
def test_kinks_and_missing_gradients_do_not_fail_true_optima(name):
    f, constraints = awkward_problems()[name]
    problem = solved(cp.Minimize(f), constraints, solver="CLARABEL")
    assert kkt_from_cvxpy(problem).ok
    for v in problem.variables():
        v.value = v.value + 0.2
    assert not kkt_from_cvxpy(problem).ok


def test_numpy_and_sympy_are_enough():
    code = """
import sys
sys.modules.update(dict.fromkeys(["cvxpy", "scipy", "IPython", "matplotlib", "sklearn", "numba"]))
from sympy import exp, symbols
from coursecode.duality import Problem
x, y = symbols("x y")
assert Problem(exp(x) + exp(y), [x + y >= 2]).solve().w == (1, 1)
assert Problem(x, [0.5 - x], [x**2 - x]).solve().d_star * 2 == 1
assert Problem(x**4 - 50 * x**2 + 100 * x, [x >= -2.5]).solve().d_star == -875
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_maximum_entropy_whose_gradient_is_missing_at_the_origin():
    p, faces = cp.Variable(6), np.arange(1, 7)
    problem = cp.Problem(cp.Maximize(cp.sum(cp.entr(p))), [faces @ p == 4.5, cp.sum(p) == 1])
    problem.solve(cp.CLARABEL)
    assert kkt_from_cvxpy(problem).ok
    p.value = np.array([0.05, 0.05, 0.05, 0.25, 0.35, 0.25]) + 0.01 * np.array([1, -1, 0, -1, 1, 0])
    assert not kkt_from_cvxpy(problem).stationarity.ok
