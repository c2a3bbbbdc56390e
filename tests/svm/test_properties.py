"""Seeded random problems, against cvxpy and LIBSVM and against themselves transformed."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.datasets import load_digits, make_classification
from sklearn.svm import SVC

from coursecode.kernels import Gaussian, Laplacian, Linear, Polynomial
from coursecode.svm import SVM, DualProblem, certify, smo_steps, solve, solve_dual, solve_primal

KERNELS = [Linear(), Polynomial(3, 0.5), Gaussian(1.7), Laplacian(2.0), Linear() + 2 * Gaussian()]


@pytest.mark.parametrize("seed", range(15))
def test_smo_cvxpy_and_libsvm_agree(blobs, seed):
    rng = np.random.default_rng(seed)
    X, y = blobs(rng.integers(10, 120), rng.integers(1, 5), seed=seed)
    kernel, C = KERNELS[seed % 5], 10 ** rng.uniform(-2, 1)
    problem = DualProblem.of(X, y, kernel, C)
    K = kernel(X)
    v = np.zeros(len(y))
    libsvm = SVC(kernel="precomputed", C=C, tol=1e-8).fit(K, y)
    v[libsvm.support_] = libsvm.dual_coef_[0]
    for method in (solve, solve_dual, solve_primal):
        solution = method(problem)
        certificate = certify(problem, solution, tol=1e-6)
        assert certificate.ok
        assert certificate.dual == pytest.approx(y @ v - v @ K @ v / 2, rel=1e-6)
        assert_allclose(K @ (solution.alpha * y), K @ v, atol=2e-3)


@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
@pytest.mark.parametrize(("n", "cache_size"), [(400, 1000), (2500, 1000), (2500, 1)])
def test_each_size_of_solver_agrees_with_libsvm(kernel, n, cache_size):
    X, y = make_classification(n, 6, n_informative=4, flip_y=0.03, random_state=n)
    X /= 2
    model = SVM(kernel=kernel, cache_size=cache_size).fit(X, y)
    assert model.certify(X, y).ok
    K = kernel(X)
    expected = SVC(kernel="precomputed", tol=1e-5).fit(K, y).decision_function(K)
    # The cubic reaches f = 20 at outlying rows, where an error within tol grows in proportion.
    # There LIBSVM, whose kernel values are float32, is itself 0.014 from the optimum.
    assert_allclose(model.decision_function(X), expected, atol=0.02, rtol=model.tol)
    finer = model.set_params(tol=1e-5).fit(X, y)
    assert_allclose(finer.decision_function(X), expected, atol=0.02)


@pytest.mark.parametrize("width", [200, 10**6])
@pytest.mark.parametrize("kernel", [Linear(), Gaussian(2.0)], ids=repr)
def test_sparse_rows_agree_with_libsvm(kernel, width):
    rng = np.random.default_rng(0)
    X = sparse.random_array((1200, 200), density=0.05, rng=rng, format="csr")
    y = X @ rng.normal(size=200) + 0.3 * rng.normal(size=1200) > 0
    libsvm = SVC(kernel="linear" if kernel == Linear() else "rbf", gamma=1 / 8, tol=1e-5)
    expected = libsvm.fit(X.toarray(), y).decision_function(X.toarray())
    X.resize((1200, width))  # a million dense columns would take 10 GB
    model = SVM(kernel=kernel).fit(X, y)
    assert model.certify(X, y).ok
    assert_allclose(model.decision_function(X), expected, atol=0.01)


@pytest.mark.parametrize("kernel", [Gaussian(0.7), Linear(), Laplacian()], ids=repr)
@pytest.mark.parametrize("n", [50, 900])
def test_row_order_label_names_and_shifts_change_nothing(blobs, kernel, n):
    X, y = blobs(n, 3, seed=n)
    rng = np.random.default_rng(n)
    order, shift = rng.permutation(n), 1e5 * rng.normal(size=3)
    model, close = SVM(kernel=kernel), 1e-6 if n == 50 else 5e-3
    f = model.fit(X, y).decision_function(X)
    assert_allclose(model.fit(X[order], y[order]).decision_function(X), f, atol=close)
    assert_allclose(model.fit(X + shift, y).decision_function(X + shift), f, atol=close)
    assert_array_equal(model.fit(X, np.where(y > 0, "a", "b")).decision_function(X), -f)


@pytest.mark.parametrize("seed", range(40))
def test_wild_scales_still_certify(blobs, seed):
    rng = np.random.default_rng(seed)
    d = rng.integers(1, 8)
    X, y = blobs(rng.integers(4, 500), d, gap=rng.uniform(0, 8), seed=seed)
    X = (X.round() if seed % 3 == 0 else X) * 10 ** rng.uniform(-4, 4, d) + 1e4 * rng.normal(size=d)
    model = SVM(kernel=Linear(), C=10 ** rng.uniform(-6, 8)).fit(X, y)
    # Both objectives, from their definitions alone.
    v, centred = model.alpha_ * y, X - X.mean(axis=0)
    slack = np.maximum(1 - y * (X @ model.coef_ + model.intercept_), 0)
    primal = model.coef_ @ model.coef_ / 2 + model.C * slack.sum()
    dual = model.alpha_.sum() - np.sum((v @ centred) ** 2) / 2
    assert 0 <= model.alpha_.min() <= model.alpha_.max() <= model.C
    assert abs(v.sum()) <= 1e-9 * model.alpha_.sum()
    assert primal == pytest.approx(dual, rel=1e-3)


@pytest.mark.parametrize("C", [1e3, 1e6, math.inf])
def test_a_large_c_on_separable_data_closes_the_gap(C):
    X, y = load_digits(return_X_y=True)
    model = SVM(C=C).fit(X, y % 2)
    assert model.certify(X, y % 2).ok
    assert model.alpha_.sum() == pytest.approx(model.margin_**-2, rel=2e-3)


def test_every_smo_step_is_feasible_and_raises_the_dual(blobs):
    X, y = blobs(30)
    problem, K = DualProblem.of(X, y, Gaussian(), C=2), Gaussian()(X)
    steps = list(smo_steps(problem, tol=1e-4))
    assert (np.diff([y @ s.v - s.v @ K @ s.v / 2 for s in steps]) > 0).all()
    for step in steps:
        assert_allclose(step.r, y - K @ step.v, atol=1e-12)
        assert abs(step.v.sum()) < 1e-12
        assert 0 <= (step.v * y).min() <= (step.v * y).max() <= 2
    assert steps[-1].pair is None
    assert_allclose(steps[-1].v * y, solve_dual(problem).alpha, atol=0.02)
