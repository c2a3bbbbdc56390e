import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from coursecode.kernels import pairwise

TERMS = [
    pairwise.absolute_difference,
    pairwise.squared_difference,
    pairwise.smaller,
    pairwise.harmonic_mean,
    pairwise.chi_squared_term,
]


def rows():
    """Columns from empty to full and on many scales, with copies and near copies of rows."""
    rng = np.random.default_rng(0)
    X = rng.random((270, 30)) * (rng.random((270, 30)) < np.linspace(0, 1, 30) ** 3)
    X *= 10.0 ** rng.integers(-6, 9, 30)
    X[:20], X[20:40], X[40] = X[-20:], X[-20:] * (1 + 1e-12), 0
    return X


@pytest.mark.parametrize("term", TERMS)
@pytest.mark.parametrize("columns", [slice(None), slice(15), slice(1)])
def test_sums_over_sparse_rows_lose_no_digits(term, columns):
    X = rows()[:, columns]
    expected = term(X[:, None], X).sum(axis=2)
    narrow = sparse.csr_array(X)
    wide = sparse.csr_array((narrow.data, narrow.indices * 10**7, narrow.indptr), (270, 10**9))
    for A in (narrow, wide):
        found = pairwise.sum_over_coordinates(A, A, term)
        assert_allclose(found, expected, rtol=1e-13)
        assert_array_equal(found, found.T)
    assert_allclose(pairwise.sum_over_coordinates(X[:3], narrow, term), expected[:3], rtol=1e-13)


def test_equal_rows_are_at_distance_zero_even_if_their_sums_overflow():
    X = sparse.csr_array(([1.3e154], ([0], [0])), (9, 9))
    assert pairwise.sum_over_coordinates(X, X, pairwise.squared_difference)[0, 0] == 0
