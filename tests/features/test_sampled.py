import numpy as np
import pytest
from scipy import sparse
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from coursecode.features import (
    NystromFeatures,
    PolynomialFeatures,
    RandomFourierFeatures,
    TaylorFeatures,
)
from coursecode.kernels import Custom, Gaussian, Linear, Spectrum
from coursecode.kernels.items import dense

X = np.random.default_rng(0).normal(size=(80, 2))
XOR = X[:, 0] * X[:, 1] > 0
MAPS = [PolynomialFeatures(), TaylorFeatures(2), RandomFourierFeatures(2), NystromFeatures()]


def gram(phi, items):
    Phi = phi.fit_transform(items)
    return dense(Phi @ Phi.T)


@pytest.mark.parametrize("m", [100, 10_000])
@pytest.mark.parametrize("sigma", [0.5, 3])
def test_the_fourier_error_falls_as_one_over_root_m(m, sigma):
    phi = RandomFourierFeatures(sigma, m)
    assert np.sqrt(np.mean((gram(phi, X) - phi.kernel(X)) ** 2)) < 2 / np.sqrt(m)


def test_nystrom_agrees_with_scikit_learn():
    theirs = Nystroem(gamma=2, n_components=20, random_state=0)
    ours = NystromFeatures(Gaussian(0.5), n_components=20, random_state=0)
    np.testing.assert_allclose(gram(ours, X), gram(theirs, X), atol=1e-9)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_nystrom_is_exact_once_the_landmarks_span_the_features(unit):
    np.testing.assert_allclose(gram(NystromFeatures(Linear(), 9), unit * X) / unit**2, X @ X.T)


def test_nystrom_classifies_strings():
    model = make_pipeline(NystromFeatures(Spectrum(2)), RidgeClassifier())
    model.fit(["abab", "baba", "cdcd", "dcdc"], [0, 0, 1, 1])
    assert list(model.predict(["aab", "ccd"])) == [0, 1]


def test_nystrom_refuses_what_is_not_a_kernel():
    with pytest.raises(ValueError, match="positive semidefinite"):
        NystromFeatures(Custom(max)).fit([1, 2])


def test_a_search_tunes_the_kernel():
    model = make_pipeline(NystromFeatures(), RidgeClassifier())
    search = GridSearchCV(model, {"nystromfeatures__kernel__sigma": [0.001, 2]}, cv=2).fit(X, XOR)
    assert search.best_estimator_[0].kernel == Gaussian(2)


@pytest.mark.parametrize("phi", MAPS, ids=repr)
class TestEveryMap:
    def test_separates_xor_in_a_pipeline(self, phi):
        assert make_pipeline(phi, RidgeClassifier(alpha=0.01)).fit(X, XOR).score(X, XOR) > 0.85

    def test_sparse_rows_give_the_same_features(self, phi):
        np.testing.assert_allclose(gram(phi, sparse.csr_matrix(X)), gram(phi, X), atol=1e-8)

    def test_follows_the_conventions_of_scikit_learn(self, phi):
        check_estimator(phi, on_skip=None)


@pytest.mark.parametrize(
    "phi", [RandomFourierFeatures(n_components=10**6), NystromFeatures(n_components=20_000)]
)
def test_huge_maps_are_refused(phi):
    with pytest.raises(ValueError, match="limit"):
        phi.fit_transform(np.ones((20_000, 1)))
