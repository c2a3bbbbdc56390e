import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from coursecode.features import PolynomialFeatures, TaylorFeatures, sparse_monomials
from coursecode.kernels import Polynomial
from coursecode.nets import as_network
from coursecode.svm import SVM

RANDOM = np.random.default_rng(0)
# From an empty row to a full one.
ROWS = RANDOM.normal(size=(40, 6)) * (RANDOM.random((40, 6)) < np.linspace(0, 1, 40)[:, None])
LABELS = np.resize([-1, 1], 40)


@pytest.mark.parametrize("degree", [0, 1, 2, 5])
@pytest.mark.parametrize("X", [ROWS, ROWS[::-1], 0 * ROWS], ids=["rising", "falling", "empty"])
def test_sparse_rows_give_the_same_features_without_the_zeros(degree, X, monkeypatch):
    monkeypatch.setattr(sparse_monomials, "_BATCH", 100)
    maps = PolynomialFeatures(degree, 0), PolynomialFeatures(degree, 2), TaylorFeatures(2, degree)
    for phi in maps:
        Phi, expected = phi.fit_transform(sparse.coo_matrix(X)), phi.transform(X)
        Phi.check_format()
        assert Phi.has_canonical_format
        assert Phi.nnz == np.count_nonzero(expected)
        assert_allclose(Phi.toarray(), expected, rtol=1e-13)


def test_only_stored_numbers_count_towards_the_limit():
    X = sparse.random_array((600, 1900), density=0.002, format="csr", random_state=0)
    Phi = PolynomialFeatures(2, c=1).fit_transform(X)  # over 10⁹ numbers, if it were dense
    assert_allclose((Phi @ Phi.T).toarray(), ((X @ X.T).toarray() + 1) ** 2)
    with pytest.raises(ValueError, match="250,000,000 numbers"):
        PolynomialFeatures(2).fit_transform(sparse.csr_array(np.ones((140, 1900))))


def test_an_overflow_is_refused():
    with pytest.raises(OverflowError):
        PolynomialFeatures(4).fit_transform(sparse.csr_array([[1e100, 0, 1]]))


def test_models_take_the_sparse_features():
    X = sparse.csr_array(ROWS)
    pipeline = make_pipeline(PolynomialFeatures(), LinearSVC(random_state=0))
    on_sparse = pipeline.fit(X, LABELS).decision_function(X)
    assert_allclose(on_sparse, pipeline.fit(ROWS, LABELS).decision_function(ROWS), atol=1e-6)
    model = SVM(Polynomial(2, c=1)).fit(X, LABELS)
    assert_allclose(as_network(model)(X), model.decision_function(X), atol=1e-8)
