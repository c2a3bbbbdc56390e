"""The compiled kernel values, against their definitions in NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist

from coursecode.engine.cache import RowCache
from coursecode.engine.expansion import expand
from coursecode.engine.gram import Gram
from coursecode.engine.products import padded_table
from coursecode.engine.rounding import float32_error
from coursecode.engine.selection import extremes
from coursecode.engine.sums import kernel_sums
from coursecode.engine.threads import share_the_cores
from coursecode.engine.tiles import ProductTiles
from coursecode.kernels import Gaussian, Laplacian, Linear, Polynomial

DEFINITIONS = {
    Gaussian(0.7): lambda X, Z: np.exp(-cdist(X, Z, "sqeuclidean") / (2 * 0.7**2)),
    Polynomial(4, 1): lambda X, Z: (X @ Z.T + 1) ** 4,
    Polynomial(0, 1): lambda X, Z: np.ones((len(X), len(Z))),
    Linear(): lambda X, Z: X @ Z.T,
}
# Widths on either side of a partial sum's length, full and mostly zero.
SHAPES = [(1, 1.0), (7, 1.0), (64, 1.0), (65, 1.0), (200, 1.0), (30, 0.1), (700, 0.15)]


def rows(n, width, share, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.standard_t(4, size=(n, width)) / np.sqrt(width * share)
    return values * (rng.random((n, width)) < share)


def matrix_of(tiles, n):
    every, table = np.arange(n), padded_table(n, n, tiles.dtype)
    tiles.fill(table, every, 0, every, tiles.columns(every))
    return table[:, :n]


@pytest.mark.parametrize("kernel", DEFINITIONS, ids=repr)
@pytest.mark.parametrize(("width", "share"), SHAPES)
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_float64_values_and_sums_are_the_definition(kernel, width, share, form):
    X, Z = rows(301, width, share), rows(131, width, share, seed=1)
    weights = np.random.default_rng(2).normal(size=(3, 301))
    K = DEFINITIONS[kernel](X, X)
    found = matrix_of(ProductTiles(expand(kernel, form(X)), form(X), np.float64), 301)
    assert_allclose(found, K, rtol=1e-11, atol=1e-13)
    for some in (weights[:1], weights, sparse.csr_array(weights * (weights > 0))):
        values = DEFINITIONS[kernel](X, Z)
        error = kernel_sums(kernel, form(X), some, form(Z)) - (some @ values).T
        assert (np.abs(error) <= 1e-12 * (abs(some) @ (np.abs(values) + 1)).T).all()


@pytest.mark.parametrize("kernel", DEFINITIONS, ids=repr)
@pytest.mark.parametrize(("width", "share"), SHAPES)
def test_the_float32_bound_holds(kernel, width, share):
    X, every = rows(300, width, share), np.arange(300)
    weights = np.random.default_rng(0).exponential(size=300)
    tiles, K = ProductTiles(expand(kernel, X), X, np.float32), DEFINITIONS[kernel](X, X)
    errors, bound = np.abs(matrix_of(tiles, 300) - K), float32_error(tiles.points, every, weights)
    assert (np.abs(tiles.sums(every, weights, every) - weights @ K) <= bound).all()
    for j, alone in enumerate(np.eye(300)):
        assert (errors[j] <= float32_error(tiles.points, every, alone)).all()


@pytest.mark.parametrize(("dtype", "roundings"), [(np.float32, 8), (np.float64, 4)])
def test_the_exponential_is_right_to_a_few_roundings(dtype, roundings):
    exponents = -np.r_[0, np.random.default_rng(0).uniform(0, 59, 20_000)].astype(dtype)
    tiles = ProductTiles(expand(Gaussian(), np.zeros((1, 1))), np.zeros((20_001, 1)), dtype)
    tiles.points.h[:] = exponents  # so the first row's exponents are exactly these
    table, first = padded_table(1, 20_001, dtype), np.arange(1)
    tiles.fill(table, first, 0, first, tiles.columns(np.arange(20_001)))
    unit = np.finfo(dtype).eps / 2
    assert_allclose(table[0, :20_001], np.exp2(exponents.astype(float)), rtol=roundings * unit)


def test_far_points_have_a_gaussian_of_zero():
    centres, X = rows(200, 3, 1.0), np.tile([[60.0], [1e10], [1e200], [-1e308]], (50, 3))
    assert not kernel_sums(Gaussian(0.5), centres, np.ones((1, 200)), X).any()


@pytest.mark.parametrize("kernel", [Gaussian(0.7), Laplacian(3)], ids=repr)
@pytest.mark.parametrize("rows_kept", [0, 25, 1000])
def test_a_cache_of_any_size_gives_the_same_rows(kernel, rows_kept):
    rng, X = np.random.default_rng(0), rows(900, 90, 1.0)
    items = np.sort(rng.choice(900, 700, replace=False))
    K = kernel(X[items])
    with share_the_cores():
        cache = RowCache(Gram(kernel, X).tiles(np.float64), items, rows_kept * 700 * 8)
        for _ in range(8):
            positions = rng.integers(80, size=40)  # some twice, as in regression
            weights = rng.normal(size=40) * (rng.random(40) < 0.7)
            block = cache.block(positions, K.diagonal()[positions])
            assert_allclose(block.table[:, :40], K[np.ix_(positions, positions)], atol=1e-12)
            assert_allclose(
                cache.sums(block, positions, weights), weights @ K[positions], atol=1e-12
            )


@pytest.mark.parametrize("n", [2, 7, 8, 9, 100])
def test_the_extreme_residuals(n):
    rng = np.random.default_rng(n)
    r, v = rng.normal(size=n), np.r_[0, 1, rng.choice([0, 0.5, 1], n - 2)]
    assert_array_equal(extremes(r, v, np.zeros(n), np.ones(n)), (r[v < 1].max(), r[v > 0].min()))
