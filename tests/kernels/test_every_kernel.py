"""What every kernel must do, checked against its formula written one pair at a time."""

import math
import pickle
import tracemalloc
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone

from coursecode import kernels
from coursecode.kernels import (
    AdditiveChiSquared,
    ArcCosine,
    ChiSquared,
    CommonSubsets,
    Custom,
    Gaussian,
    HistogramIntersection,
    Laplacian,
    Linear,
    Polynomial,
    ReluTangent,
    SetIntersection,
    Spectrum,
    closure,
)
from coursecode.svm import SVM

rng = np.random.default_rng(0)
LABELS = np.resize([0, 1], 24)
ROWS = rng.integers(1, 4, size=(24, 6)) * (rng.random((24, 6)) < 0.6)
ROWS[np.arange(24), LABELS] += 4
WORDS = ["".join(rng.choice(list("abc"), size=8)) + ["xxx", "yyy"][y] for y in LABELS]
SETS = [set(word) for word in WORDS]


def gauss(x, z):
    return math.exp(-((x - z) @ (x - z)) / (2 * 3**2))


def arc(x, z, order):
    lengths = math.sqrt((x @ x) * (z @ z))
    t = math.acos(x @ z / lengths)
    sin, cos, rest = math.sin(t), math.cos(t), math.pi - t
    shape = [rest, sin + rest * cos, 3 * sin * cos + rest * (1 + 2 * cos**2)][order]
    return lengths**order * shape / math.pi


def over_bins(term):
    return lambda x, z: sum(term(a, b) for a, b in zip(x, z, strict=True) if a + b)


def pairs_shared(x, z):
    a, b = (Counter(zip(text, text[1:], strict=False)) for text in (x, z))
    return sum(a[u] * b[u] for u in a)


def all_products(X, Z):
    return X @ Z.T


chi2 = over_bins(lambda a, b: (a - b) ** 2 / (a + b))
ON_ROWS = [
    (Linear(), np.dot),
    (Polynomial(5, 0.5), lambda x, z: (x @ z + 0.5) ** 5),
    (Gaussian(3), gauss),
    (Laplacian(7), lambda x, z: math.exp(-abs(x - z).sum() / 7)),
    (HistogramIntersection(), over_bins(min)),
    (AdditiveChiSquared(), over_bins(lambda a, b: 2 * a * b / (a + b))),
    (ChiSquared(5), lambda x, z: math.exp(-chi2(x, z) / 5)),
    (ArcCosine(0), lambda x, z: arc(x, z, 0)),
    (ArcCosine(1), lambda x, z: arc(x, z, 1)),
    (ArcCosine(2), lambda x, z: arc(x, z, 2)),
    (ReluTangent(), lambda x, z: arc(x, z, 1) + x @ z * arc(x, z, 0)),
    (Custom(np.dot), np.dot),
    (Custom(all_products, vectorized=True), np.dot),
    (2 * Linear() + 3 * Gaussian(3), lambda x, z: 2 * x @ z + 3 * gauss(x, z)),
    (Custom(np.dot) * Gaussian(3), lambda x, z: x @ z * gauss(x, z)),
    (Linear() * Gaussian(3), lambda x, z: x @ z * gauss(x, z)),
    ((Linear() + 2) ** 3, lambda x, z: (x @ z + 2) ** 3),
    (2 * Gaussian(3), lambda x, z: 2 * gauss(x, z)),
    (Gaussian(3) + 2, lambda x, z: gauss(x, z) + 2),
    ((Linear() / 20).exp(), lambda x, z: math.exp(x @ z / 20)),
    (Linear().power_series([1, 0, 2]), lambda x, z: 1 + 2 * (x @ z) ** 2),
    ((Linear() / 9).exp().normalized(), gauss),
    (Gaussian(3).weighted(sum), lambda x, z: sum(x) * gauss(x, z) * sum(z)),
    (Linear().compose(np.sqrt), lambda x, z: np.sqrt(x * z).sum()),
]
ON_WORDS = [
    (Spectrum(2), pairs_shared),
    (Custom(pairs_shared), pairs_shared),
    (
        Spectrum(2) + Linear().compose(len),
        lambda x, z: pairs_shared(x, z) + len(x) * len(z),
    ),
    (
        Spectrum(2).normalized(),
        lambda x, z: pairs_shared(x, z) / math.sqrt(pairs_shared(x, x) * pairs_shared(z, z)),
    ),
    (SetIntersection().compose(set), lambda x, z: len(set(x) & set(z))),
]
ON_SETS = [
    (SetIntersection(), lambda x, z: len(x & z)),
    (CommonSubsets(), lambda x, z: 2 ** len(x & z)),
]
GROUPS = [(ON_ROWS, ROWS), (ON_WORDS, WORDS), (ON_SETS, SETS)]
CASES = [(k, formula, X) for group, X in GROUPS for k, formula in group]


def test_the_cases_cover_every_kernel_and_rule():
    names = {*kernels.__all__, *closure.__all__} - {"Kernel", "Derivation"}
    assert {type(k).__name__ for k, _, _ in CASES} == names


@pytest.mark.parametrize(("k", "formula", "X"), CASES, ids=[repr(case[0]) for case in CASES])
class TestEveryKernel:
    def test_follows_its_formula(self, k, formula, X):
        K = np.array([[formula(x, z) for z in X] for x in X])
        np.testing.assert_allclose(k(X), K, rtol=1e-10, atol=1e-14)
        np.testing.assert_allclose(k(X[:3], X[2:9]), K[:3, 2:9], rtol=1e-10, atol=1e-14)
        np.testing.assert_allclose(k.diagonal(X), K.diagonal(), rtol=1e-10)
        assert k(X).dtype == k.diagonal(X).dtype == np.float64

    def test_is_positive_semidefinite(self, k, formula, X):
        values = np.linalg.eigvalsh(k(X))
        assert values[0] > (1e-9 if k.strictly_positive else -1e-12) * values[-1]

    def test_is_a_frozen_value(self, k, formula, X):
        for copy in (pickle.loads(pickle.dumps(k)), clone(k), k.with_params(**k.get_params())):
            assert copy == k
            assert hash(copy) == hash(k)
        assert k != k + 1
        for name in k.get_params(deep=False):
            with pytest.raises(AttributeError):
                setattr(k, name, 2)

    def test_shows_itself(self, k, formula, X):
        assert (
            eval(repr(k), vars(kernels) | vars(np) | globals() | {"sum": sum}).latex() == k.latex()
        )
        tex = k.latex()
        assert tex.count("{") == tex.count("}")
        assert tex.count(r"\left") == tex.count(r"\right")
        assert k.proved == (not k.derivation().trusted)

    def test_refuses_a_missing_item(self, k, formula, X):
        missing = np.full(6, np.nan) if X is ROWS else math.nan
        with pytest.raises(ValueError, match="NaN"):
            k(X, [X[0], missing])

    def test_trains_an_svm(self, k, formula, X):
        model = SVM(kernel=k, C=100).fit(X, LABELS)
        assert model.certify(X, LABELS).ok
        assert list(model.predict(X)) == list(LABELS)


@pytest.mark.parametrize("k", [k for k, _ in ON_ROWS], ids=repr)
class TestEveryKernelOnRows:
    def test_takes_data_in_any_container(self, k):
        K = k(ROWS.astype(float))
        forms = [ROWS.tolist(), ROWS.astype(np.uint8), np.asfortranarray(ROWS, dtype=np.float32)]
        forms += [pd.DataFrame(ROWS), pd.DataFrame(ROWS).convert_dtypes()]
        for X in [*forms, sparse.coo_matrix(ROWS), sparse.csr_array(ROWS)]:
            for result in (k(X), k(X, ROWS), k(ROWS, X)):
                np.testing.assert_allclose(result, K, rtol=1e-10, atol=1e-14)
            np.testing.assert_allclose(k.diagonal(X), K.diagonal(), rtol=1e-10)


@pytest.mark.parametrize("k", [k for k, _ in ON_ROWS if k.numeric], ids=repr)
def test_wide_data_stay_sparse(k):
    narrow = sparse.csr_array(ROWS)
    wide = sparse.csr_array((narrow.data, narrow.indices * 10**5, narrow.indptr), (24, 10**6))
    expected = k(narrow)
    tracemalloc.start()
    K = k(wide)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 24 * 10**6 * 8 / 5
    np.testing.assert_allclose(K, expected, rtol=1e-10, atol=1e-14)
