"""The engine changes the speed and nothing else."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from coursecode import datasets
from coursecode.engine import pairwise as quick
from coursecode.engine.gram import Gram
from coursecode.engine.interior_point import interior_points
from coursecode.engine.momentum import smo_with_momentum
from coursecode.engine.products import padded_table
from coursecode.engine.smo import Block
from coursecode.engine.smo import smo as compiled_smo
from coursecode.engine.solver import solve
from coursecode.kernels import Gaussian, Linear, Polynomial, pairwise
from coursecode.kernels.items import dense
from coursecode.qp import DualProblem, QuadraticProgram, smo_steps, solve_small

TERMS = [
    "absolute_difference",
    "squared_difference",
    "smaller",
    "harmonic_mean",
    "chi_squared_term",
]


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(3), Gaussian(0.5)], ids=repr)
@pytest.mark.parametrize("seed", range(3))
def test_both_smos_take_the_same_steps(kernel, seed):
    X, y = datasets.moons(50, noise=0.3, seed=seed)
    X[1] = X[0]  # with opposite labels
    problem = DualProblem.of(X, y, kernel, C=3)
    K, v, r = problem.gram(), np.zeros(50), problem.y.copy()
    for step in smo_steps(problem, max_steps=300):
        assert_array_equal(v, step.v)
        assert_array_equal(r, step.r)
        assert compiled_smo(K, v, r, problem.low, problem.high, 1e-3, 1) == bool(step.pair)


@pytest.mark.parametrize("seed", range(4))
def test_momentum_reaches_smos_optimum_in_fewer_steps(seed):
    problem = DualProblem.of(*datasets.moons(300, noise=0.4, seed=seed), Gaussian(0.7), C=1000)
    K, box, table = problem.gram(), (problem.low, problem.high), padded_table(300, 300, float)
    table[:, :300] = K
    v, r, duals = np.zeros(300), problem.y.copy(), [0.0]
    for _ in range(10):
        smo_with_momentum(*Block.in_table(table), v, r, *box, 1e-4, 500)
        duals.append(problem.y @ v - v @ K @ v / 2)
        assert ((problem.low <= v) & (v <= problem.high)).all()
        assert abs(v.sum()) < 1e-8
        assert_allclose(r, problem.y - K @ v, atol=1e-7)
    assert (np.diff(duals) > -1e-7).all()
    steps = 5000 + smo_with_momentum(*Block.in_table(table), v, r, *box, 1e-4, 10**7)
    plain_v, plain_r = np.zeros(300), problem.y.copy()
    assert steps < compiled_smo(K, plain_v, plain_r, *box, 1e-4, 10**7)
    assert_allclose(r, plain_r, atol=0.02)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("shape", [(9, 40), (90, 4)])
def test_each_quick_matrix_is_its_definition(form, shape):
    rng = np.random.default_rng(0)
    X, Z = rng.random((2, *shape)) * (rng.random((2, *shape)) < 0.5)
    assert_allclose(quick.dot(form(X), form(Z)), pairwise.dot.__wrapped__(X, Z))
    for term in (getattr(pairwise, name) for name in TERMS):
        expected = pairwise.sum_over_coordinates.__wrapped__(X, Z, term)
        assert_allclose(quick.sum_over_coordinates(form(X), form(Z), term), expected)
    for offset, unit in [(0, 2), (1e6, 2), (0, 1e-5)]:
        x, z = X + offset, Z + offset
        expected = pairwise.sum_over_coordinates.__wrapped__(x, z, pairwise.squared_difference)
        found = quick.squared_distances(form(x), form(z), unit)
        assert_allclose(found, expected / unit**2, rtol=1e-12, atol=1e-11)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("odd_one", [0.0, -np.inf, -800.0, 700.0, np.nan])
def test_the_quick_exponential_is_numpys(order, odd_one):
    values = np.asarray(np.random.default_rng(0).uniform(-700, 5, size=(211, 209)), order=order)
    values[3, 3] = odd_one
    assert_allclose(quick.exp(values.copy(order)), np.exp(values), rtol=2e-13)


def test_powers_and_counts_are_their_definitions():
    values = np.random.default_rng(0).normal(size=(30, 7))
    for degree in range(12):
        assert_allclose(
            quick.power(values.copy(), degree), pairwise.power.__wrapped__(values, degree)
        )
    listed = np.array([0, 0, 1, 0]), np.array([2, 2, 0, 1]), (2, 3)
    assert_array_equal(dense(quick.counts(*listed)), pairwise.counts.__wrapped__(*listed))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("cache_size", [100, 0.01])
def test_any_program_gets_the_cores_optimum(seed, cache_size):
    rng = np.random.default_rng(seed)
    X, linear, start = rng.normal(size=(120, 3)), *rng.normal(size=(2, 120))
    rest = linear, start - rng.random(120), start + rng.random(120), start.sum(), start
    kernel = [Linear(), Gaussian()][seed % 2]
    expected = solve_small(QuadraticProgram(kernel(X), *rest))
    program = QuadraticProgram(Gram(kernel, X, movable=False), *rest)
    found = solve(program, 1e-6, cache_size)
    assert_allclose(found.scores + found.b, expected.scores + expected.b, atol=1e-4)
    if kernel == Linear():
        A = np.column_stack([X, np.ones(120)])
        point = next(point for point in interior_points(program, A) if point.gap < 1e-10)
        assert_allclose(A @ point.u, expected.scores + expected.b, atol=1e-5)
