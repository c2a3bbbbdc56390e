"""Every route through the engine, judged on the whole of K in plain NumPy, and against LIBSVM."""

import threading
import time

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import svm as libsvm

from coursecode.engine import threads
from coursecode.kernels import Gaussian
from coursecode.qp import NotSeparableError
from coursecode.svm import SVM, SVR, OneClassSVM

#: Rows, features, the share that are not zero, and cache_size.
ROUTES = {
    "one call": (900, 5, 1.0, 200),
    "working sets": (3100, 3, 1.0, 200),
    "small working sets": (1500, 8, 1.0, 0.1),
    "a cache": (1500, 150, 1.0, 200),
    "a cache too small": (1500, 150, 1.0, 1),
    "mostly zero": (3100, 80, 0.1, 200),
}


def data(n, width, share, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, width)) * (rng.random((n, width)) < share)
    X[1] = X[0]
    t = np.sin(X[:, :3].sum(axis=1)) + X.sum(axis=1) / np.sqrt(width) + 0.3 * rng.normal(size=n)
    gamma = 1 / (width * share)
    return X, t, gamma, np.exp(-gamma * cdist(X, X, "sqeuclidean"))


def coefficients(model, n):
    v = np.zeros(n)
    v[model.support_] = model.dual_coef_[0]
    return v


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("C", [0.1, 300])
def test_a_classifier_is_optimal(route, C):
    *shape, cache_size = ROUTES[route]
    X, t, gamma, K = data(*shape)
    y, upper = np.sign(t), C * np.random.default_rng(0).choice([0.5, 1, 3], len(t))
    model = SVM(Gaussian.from_gamma(gamma), C, cache_size=cache_size).fit(X, y, upper / C)
    v = coefficients(model, len(y))
    alpha, margins = y * v, y * (K @ v + model.intercept_)
    assert abs(v.sum()) < 1e-9 * alpha.sum()
    assert ((alpha >= 0) & (alpha <= upper * (1 + 1e-12))).all()
    assert margins[alpha < 0.999 * upper].min() > 1 - 1e-3
    assert margins[alpha > 1e-3 * alpha.max()].max() < 1 + 1e-3
    primal = v @ K @ v / 2 + upper @ np.maximum(1 - margins, 0)
    assert 0 <= primal - (alpha.sum() - v @ K @ v / 2) <= 1e-3 * primal


@pytest.mark.parametrize("route", ROUTES)
def test_regression_and_one_class_agree_with_libsvm(route):
    *shape, cache_size = ROUTES[route]
    X, t, gamma, K = data(*shape)
    settings = {"kernel": Gaussian.from_gamma(gamma), "cache_size": cache_size, "tol": 1e-4}
    theirs = libsvm.SVR(kernel="precomputed", tol=1e-4).fit(K, t).predict(K)
    assert_allclose(SVR(**settings).fit(X, t).predict(X), theirs, atol=2e-3)
    theirs = libsvm.OneClassSVM(kernel="precomputed", nu=0.2, tol=1e-4).fit(K).decision_function(K)
    assert_allclose(OneClassSVM(nu=0.2, **settings).fit(X).decision_function(X), theirs, atol=2e-3)


def test_a_tolerance_beyond_float32_is_met():
    X, t, gamma, K = data(3100, 10, 1.0)
    model = SVM(Gaussian.from_gamma(gamma), 10, tol=1e-9).fit(X, t > 0)
    v = coefficients(model, len(t))
    free = (v != 0) & (np.abs(v) < 10)
    assert_allclose((K @ v + model.intercept_)[free], np.sign(t[free]), atol=1e-9, rtol=0)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_many_classes_get_the_same_model_from_any_number_of_threads(form, monkeypatch):
    X, t, gamma, K = data(1500, 6, 1.0)
    y = np.digitize(t, np.quantile(t, [0.2, 0.4, 0.6, 0.8]))
    theirs = libsvm.SVC(kernel="precomputed", decision_function_shape="ovo").fit(K, y)
    found = []
    for count in (1, 2, 8):
        monkeypatch.setattr(threads, "_threads_allowed", lambda count=count: count)
        found.append(SVM(Gaussian.from_gamma(gamma)).fit(form(X), y).machine_(X))
    assert_allclose(-found[0], theirs.decision_function(K), atol=5e-3)
    assert_allclose(found[1:], [found[0]] * 2, rtol=0, atol=1e-12)


def test_of_several_pairs_that_fail_the_first_is_reported(monkeypatch):
    monkeypatch.setattr(threads, "_threads_allowed", lambda: 4)
    X, y = np.arange(10.0)[:, None], np.arange(10) // 2
    X[5], X[9] = X[2], X[6]
    for _ in range(10):
        with pytest.raises(NotSeparableError) as error:
            SVM(C=np.inf).fit(X, y)
        assert sorted(error.value.rows) == [2, 5]


def test_an_interruption_ends_the_tasks_of_other_threads(monkeypatch):
    monkeypatch.setattr(threads, "_threads_allowed", lambda: 2)
    began, ended = threading.Event(), threading.Event()

    def task(index, share, check):
        if threading.current_thread() is threading.main_thread():
            began.wait(60)
            raise KeyboardInterrupt
        began.set()
        try:
            for _ in range(60_000):
                check()
                time.sleep(0.001)
        finally:
            ended.set()

    with threads.share_the_cores(), pytest.raises(KeyboardInterrupt):
        threads.each(task, 10)
    assert ended.wait(30)
