import math
import re

import numpy as np
import pandas as pd
import pytest
import sympy
from scipy import sparse

from coursecode.features import (
    PolynomialFeatures,
    TaylorFeatures,
    polynomial_dimension,
    polynomial_features,
)

POINTS = np.random.default_rng(0).normal(size=(50, 5))


@pytest.mark.parametrize("d", [1, 2, 3, 5])
@pytest.mark.parametrize("degree", [0, 1, 2, 3, 6])
@pytest.mark.parametrize("c", [0, 0.7, 3])
def test_polynomial_features_give_the_kernel(d, degree, c):
    X, phi = POINTS[:, :d], PolynomialFeatures(degree, c)
    Phi = phi.fit_transform(X)
    np.testing.assert_allclose(Phi @ Phi.T, (X @ X.T + c) ** degree, atol=1e-8)
    np.testing.assert_allclose(Phi @ Phi.T, phi.kernel(X), atol=1e-8)
    assert Phi.shape[1] == polynomial_dimension(d, degree, c) == len(phi.get_feature_names_out())
    np.testing.assert_array_equal(
        polynomial_features(sparse.csr_array(X), degree, c).toarray(), Phi
    )


@pytest.mark.parametrize(
    ("d", "degree", "c", "dimension"),
    [(2, 2, 1, 6), (2, 2, 0, 3), (2, 3, 1, 10), (3, 3, 1, 20), (3, 3, 0, 10), (5, 2, 1, 21)],
)
def test_the_dimension_is_the_rank(d, degree, c, dimension):
    assert polynomial_dimension(d, degree, c) == dimension
    assert np.linalg.matrix_rank(polynomial_features(POINTS[:, :d], degree, c)) == dimension


def test_the_order_of_the_lecture():
    root = math.sqrt
    expected = [4, 9, root(2) * 6, root(10) * 2, root(10) * 3, 5]
    assert polynomial_features([[2, 3]], 2, 5)[0] == pytest.approx(expected)
    assert np.sum(polynomial_features([[1, 1]], 2, 1) ** 2) == pytest.approx(9)


def value_of(name, **values):
    """Read a feature's name as a formula."""
    for pattern, python in [
        (r"([²³⁴])", lambda m: f"**{'²³⁴'.index(m[1]) + 2} "),
        (r"√(\d+|c|\(.*?\))", r" sqrt(\1) "),
        (r"x([₁₂₃])", lambda m: f" {'uvw'['₁₂₃'.index(m[1])]} "),
    ]:
        name = re.sub(pattern, python, name)
    return float(sympy.parse_expr(name.strip(), values, transformations="all"))


def test_each_name_is_the_formula_of_its_column():
    x = {"u": 2, "v": 3, "w": 5}
    envelope = math.exp(-38 / (2 * 7**2))
    for phi, factor in [(PolynomialFeatures(4, c=7), 1), (TaylorFeatures(7, 4), envelope)]:
        row = phi.fit_transform([list(x.values())])[0]
        named = [value_of(name, c=7, σ=7, **x) for name in phi.get_feature_names_out()]
        np.testing.assert_allclose(factor * np.array(named), row)


def test_columns_lend_their_names():
    frame = pd.DataFrame({"age": [1], "mass": [2]})
    Phi = PolynomialFeatures(2, c=0).set_output(transform="pandas").fit_transform(frame)
    assert list(Phi.columns) == ["age²", "mass²", "√2 age mass"]


@pytest.mark.parametrize("sigma", [0.6, 2])
@pytest.mark.parametrize("degree", [0, 1, 5])
def test_taylor_features_give_the_truncated_series(sigma, degree):
    X = POINTS[:, :3]
    Phi = TaylorFeatures(sigma, degree).fit_transform(X)
    f = np.exp(-(X**2).sum(axis=1) / (2 * sigma**2))
    series = sum((X @ X.T) ** j / (sigma ** (2 * j) * math.factorial(j)) for j in range(degree + 1))
    np.testing.assert_allclose(Phi @ Phi.T, np.outer(f, f) * series, atol=1e-13)


def test_the_series_has_sigma_squared():
    x, z = TaylorFeatures(sigma=2, degree=19).fit_transform([[1], [3]])
    assert x @ z == pytest.approx(0.6065306597126334)
    assert x @ x * math.exp(1 / 4) == pytest.approx(1.2840254166877414)


def test_a_long_series_converges_without_overflow():
    phi, X = TaylorFeatures(sigma=0.5, degree=400), [[-7], [6.5], [7]]
    Phi = phi.fit_transform(X)
    np.testing.assert_allclose(Phi @ Phi.T, phi.kernel(X), atol=1e-12)


@pytest.mark.parametrize("kind", [PolynomialFeatures, TaylorFeatures])
@pytest.mark.parametrize(("shape", "degree"), [((1, 784), 9), ((3000, 100), 3), ((1, 1), 10**9)])
def test_huge_maps_are_refused(kind, shape, degree):
    with pytest.raises(ValueError, match="limits"):
        kind(degree=degree).fit_transform(np.ones(shape))


def test_overflow_is_an_error():
    with pytest.raises(OverflowError, match="Scale"):
        polynomial_features([[1e100]], 4, 1)
