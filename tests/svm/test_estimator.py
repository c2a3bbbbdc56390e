"""The estimator as scikit-learn and its users expect it."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_digits, load_iris
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from coursecode.kernels import Gaussian, Linear
from coursecode.svm import SVM


@parametrize_with_checks([SVM(), SVM(kernel=Linear())])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        pd.DataFrame,
        lambda X: pd.DataFrame(X).convert_dtypes(),
        lambda X: X.astype("int8"),
        lambda X: X.astype("float32"),
        np.asfortranarray,
        sparse.coo_matrix,
        sparse.csc_array,
    ],
)
def test_data_in_any_form(blobs, form):
    X, y = blobs()
    X = (20 * X).round()
    expected = SVM().fit(X, y).decision_function(X)
    assert_allclose(SVM().fit(form(X), y).decision_function(form(X)), expected, atol=1e-8)


@pytest.mark.parametrize(
    "names", [(0, 1), (False, True), ("cat", "dog"), ("1", "2"), (0.5, 1.5), (-7, 10**12)]
)
@pytest.mark.parametrize("form", [list, np.array, pd.Series, pd.Categorical, pd.array])
def test_labels_in_any_form(blobs, names, form):
    X, y = blobs()
    labels = form([names[int(label > 0)] for label in y])
    model = SVM(class_weight={names[0]: 1}).fit(X, labels)
    assert model.score(X, labels) == SVM().fit(X, y).score(X, y)
    assert [type(name) for name in model.classes_.tolist()] == [type(name) for name in names]
    predicted = model.predict(X)
    assert predicted.tolist() == [names[int(label > 0)] for label in SVM().fit(X, y).predict(X)]


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([[0], [np.nan]], [0, 1], "NaN"),
        ([[0], [1]], [0, np.nan], "NaN"),
        ([[0], [1], [2]], ["a", None, "b"], "missing labels"),
        ([[0], [1], [2]], ["a", np.nan, "b"], "missing labels"),
        ([[0], [1], [2]], pd.Series(["a", None, "b"], dtype="string"), "missing labels"),
        ([[0], [1]], [1, 1], "one class"),
        ([[0], [1], [2]], [0, 1], "3 rows but 2 labels"),
        ([["a"], ["b"]], [0, 1], "string"),
        (pd.DataFrame({"a": [0, 1], "town": ["x", "y"]}), [0, 1], "'town' is not numeric"),
        (pd.DataFrame({"when": pd.to_datetime(["2020", None])}), [0, 1], "'when' holds dates"),
        (np.ma.masked_equal([[0], [-999]], -999), [0, 1], "masked"),
        ([[0], [1], [2]], pd.to_datetime(["2020", "2021", None]), "missing labels"),
        (np.eye(500), np.arange(500), "500 classes"),
    ],
)
def test_bad_data_is_named_and_the_earlier_model_survives(blobs, X, y, cause):
    good = blobs()
    model = SVM().fit(*good)
    before = model.decision_function(good[0])
    with pytest.raises(ValueError, match=cause):
        model.fit(X, y)
    assert_array_equal(model.decision_function(good[0]), before)


@pytest.mark.parametrize(
    "bad",
    [{"C": 0}, {"C": math.nan}, {"tol": 0}, {"kernel": "rbf"}, {"cache_size": -1}, {"solver": "x"}],
    ids=str,
)
def test_bad_parameters_are_named(blobs, bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        SVM(**bad).fit(*blobs())


def test_the_cvxpy_reference_has_a_limit(blobs):
    with pytest.raises(ValueError, match="at most 2000 rows"):
        SVM(solver="cvxpy").fit(*blobs(2001))


def test_ten_classes_match_libsvm():
    X, y = load_digits(return_X_y=True)
    model = SVM(kernel=Gaussian.from_gamma(1e-3)).fit(X[:900], y[:900])
    libsvm = SVC(gamma=1e-3, break_ties=True).fit(X[:900], y[:900])
    assert_array_equal(model.predict(X[900:]), libsvm.predict(X[900:]))
    libsvm.set_params(decision_function_shape="ovo", break_ties=False)
    assert_allclose(model.machine_(X[900:]), -libsvm.decision_function(X[900:]), atol=3e-3)
    assert model.alpha_.shape == (45, 900)
    assert model.certify(X[:900], y[:900]).ok


@pytest.mark.parametrize("class_weight", ["balanced", {1: 5}])
def test_class_weights_match_libsvm(blobs, class_weight):
    X, y = blobs(80)
    keep = (y < 0) | (np.arange(80) < 30)
    ours = SVM(kernel=Gaussian(), class_weight=class_weight).fit(X[keep], y[keep])
    libsvm = SVC(gamma=0.5, class_weight=class_weight, tol=1e-8).fit(X[keep], y[keep])
    assert_allclose(ours.decision_function(X), libsvm.decision_function(X), atol=1e-4)


def test_a_search_over_sigma_in_a_pipeline():
    X, y = load_iris(return_X_y=True, as_frame=True)
    kernel = Gaussian()
    search = GridSearchCV(
        make_pipeline(StandardScaler(), SVM(kernel=kernel)), {"svm__kernel__sigma": [0.02, 2.0]}
    ).fit(X, y)
    assert search.best_estimator_[-1].kernel_ == Gaussian(2.0)
    assert kernel == Gaussian(1.0)
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))
    assert SVM().set_params(kernel__sigma=3.0).kernel == Gaussian(3.0)


def test_precomputed_cross_validation_and_calibration():
    X, y = load_iris(return_X_y=True)
    direct = cross_val_score(SVM(kernel=Gaussian()), X, y)
    assert_allclose(cross_val_score(SVM(kernel="precomputed"), Gaussian()(X), y), direct)
    probabilities = CalibratedClassifierCV(SVM()).fit(X, y).predict_proba(X)
    assert (probabilities.argmax(axis=1) == y).mean() > 0.95


def test_the_progress_bar_fills_and_is_off_by_default(blobs, capsys):
    SVM().fit(*blobs(1000))
    assert capsys.readouterr().err == ""
    SVM(progress=True).fit(*blobs(1000))
    assert "100%" in capsys.readouterr().err


def test_dual_coef_and_n_support_are_scikit_learns(blobs):
    X, y = blobs()
    ours, libsvm = SVM(Gaussian()).fit(X, y), SVC(gamma=0.5, tol=1e-9).fit(X, y)
    assert_array_equal(ours.n_support_, libsvm.n_support_)
    assert_allclose(ours.dual_coef_, libsvm.dual_coef_[:, libsvm.support_.argsort()], atol=1e-4)
    X, y = load_iris(return_X_y=True)
    many = SVM().fit(X, y)
    sums = many.kernel_(X, many.support_vectors_) @ many.dual_coef_.T + many.intercept_
    assert_allclose(sums, many.machine_(X))
    assert_array_equal(many.n_support_, np.bincount(y[many.support_]))


def test_labels_that_differ_only_in_spaces_are_pointed_out():
    with pytest.warns(UserWarning, match="'ill' and 'ill ' differ only in their spaces") as caught:
        SVM().fit([[0], [1], [2]], ["ill", "ill ", "well"])
    assert caught[0].filename == __file__
