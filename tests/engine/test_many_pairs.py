"""The short cut for pairs of classes passes nothing that the certificate would not."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.svm import SVC

from coursecode.engine import many_pairs
from coursecode.engine.gram import Gram
from coursecode.engine.many_pairs import QuickPairs
from coursecode.kernels import Gaussian, Polynomial
from coursecode.qp import DualProblem, Optimum
from coursecode.qp.certificate import assess
from coursecode.qp.smo import smo
from coursecode.svm import SVM


def classes(width=4, spread=1.5, n=1200, count=6):
    rng, y = np.random.default_rng(0), np.arange(n) % count
    X = (spread * rng.normal(size=(count, width)))[y] + rng.normal(size=(n, width))
    return X / np.sqrt(width), y


@pytest.mark.parametrize("C", [0.01, 1, 1000])
@pytest.mark.parametrize("spread", [0.5, 6])
def test_its_verdict_implies_the_certificate(C, spread):
    X, y = classes(spread=spread, n=60, count=2)
    problem, verdicts = DualProblem.of(X, 2 * y - 1, Gaussian(), C), []
    K, program = problem.gram(), problem.program(problem.gram())
    v, r = np.zeros(60), problem.y.copy()
    for goal in np.geomspace(1.9, 1e-7, 150):  # answers from far off to nearly exact
        smo(K, v, r, program.low, program.high, goal, 100_000)
        final = v.copy()
        passed, b, *b_range, margin = many_pairs._finish(
            problem.y, final, K @ v, program.low, program.high, 1e-3
        )
        verdicts.append(passed)
        if passed:
            assert assess(program, final, b, K @ final, 1e-3).ok
            expected = Optimum.at(program, v, K @ v).scaled(final.max() / v.max())
            assert_allclose([b, *b_range], [expected.b, *expected.b_range], atol=1e-12)
            assert margin == pytest.approx(expected.w_squared**-0.5)
    assert verdicts[-1]
    assert C < 1 or not verdicts[0]


@pytest.mark.parametrize(
    ("kernel", "width", "spread", "C"),
    [
        (Gaussian(), 4, 1.5, 0.01),
        (Gaussian(), 4, 1.5, 1),
        (Gaussian(), 4, 6, 100),
        (Gaussian(), 70, 0.4, 3),
        (Polynomial(2, 1), 4, 1.5, 1),
    ],
)
def test_it_solves_ordinary_pairs_as_libsvm_does(kernel, width, spread, C):
    X, y = classes(width, spread)
    weights = np.random.default_rng(1).choice([0.5, 1, 2], len(y))
    rows_of = [np.flatnonzero(y == c) for c in range(6)]
    quick = QuickPairs.of(Gram(kernel, X), rows_of, C * weights, 1e-3)
    assert quick.solve(1, 4, cache_size=100).certified
    model = SVM(kernel, C).fit(X, y, weights)
    assert model.certify(X, y, weights).ok
    theirs = SVC(kernel="precomputed", C=C, tol=1e-6, decision_function_shape="ovo")
    expected = theirs.fit(kernel(X), y, weights).decision_function(kernel(X))
    assert_allclose(-model.machine_(X), expected, atol=0.02, rtol=0.02)


def test_pairs_that_it_cannot_finish_are_carried_on():
    X, y = classes(width=2, spread=0.5)
    rows_of = [np.flatnonzero(y == c) for c in range(6)]
    found = QuickPairs.of(Gram(Gaussian(), X), rows_of, np.full(1200, 1e4), 1e-3).solve(0, 1, 100)
    assert len(found.support)
    assert not found.certified
    assert SVM(Gaussian(), 1e4).fit(X, y).certify(X, y).ok


def test_names_unused_rows_and_sparse_storage_change_nothing():
    X, y = classes(width=40)
    X *= np.random.default_rng(0).random(X.shape) < 0.15
    model = SVM(Gaussian()).fit(X, y)
    renamed = SVM(Gaussian()).fit(sparse.csr_array(X), -y)
    assert_array_equal(renamed.predict(X), -model.predict(X))
    assert_array_equal(renamed.support_, model.support_)
    weights = np.r_[np.ones(len(y)), 0, 0]
    padded = SVM(Gaussian()).fit(np.r_[X, X[:2]], np.r_[y, 3, 99], weights)
    assert_array_equal(padded.support_, model.support_)


def test_a_dropped_row_may_overflow():
    X, y = classes()
    X[0], weights = 1e60, np.r_[0, np.ones(len(y) - 1)]
    model = SVM(Polynomial(3, 1)).fit(X, y, weights)
    assert_array_equal(model.support_, 1 + SVM(Polynomial(3, 1)).fit(X[1:], y[1:]).support_)
