import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.metrics.pairwise import rbf_kernel
from threadpoolctl import threadpool_info

from coursecode.engine.threads import share_the_cores, spread
from coursecode.kernels import Gaussian, Laplacian, Polynomial
from coursecode.machine import KernelMachine


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("d", "density"), [(3, 1), (100, 0.07), (3000, 0.003)])
def test_tiles_add_up_to_the_whole_product(form, d, density):
    rng = np.random.default_rng(0)
    Z, X = (rng.normal(size=(n, d)) * (rng.random((n, d)) < density) for n in (300, 1100))
    weights = rng.normal(size=(2, 300))
    expected = rbf_kernel(X, Z, gamma=1 / 18) @ weights.T + 0.5
    assert_allclose(
        KernelMachine(Gaussian(3), form(Z), form(weights), 0.5)(X), expected, atol=1e-11
    )
    assert_allclose(
        KernelMachine(Gaussian(3), Z, weights[0], 0.5)(form(X)), expected[:, 0], atol=1e-11
    )


def test_bad_shapes_and_overflow_are_named():
    with pytest.raises(ValueError, match="2 centres"):
        KernelMachine(Gaussian(), [[0], [1]], [1])
    with pytest.raises(ValueError, match="shape"):
        KernelMachine(Gaussian(), [[0], [1]], [1, 1])([[0, 0]])
    with pytest.raises(OverflowError, match="overflow"):
        KernelMachine(Polynomial(5), [[1]], [1])([[1e100]])


def test_an_error_in_one_tile_reaches_the_caller_and_blas_is_restored():
    before = threadpool_info()
    with pytest.raises(ZeroDivisionError), share_the_cores():
        spread(lambda item: 1 / (item - 50), range(100))
    assert threadpool_info() == before


@pytest.mark.parametrize("kernel", [Gaussian(5.0), Laplacian(30.0)], ids=repr)
@pytest.mark.parametrize("width", [20, 40])
def test_prepared_rows_of_the_wrong_width_are_refused(kernel, width):
    rng = np.random.default_rng(0)
    f = KernelMachine(kernel, rng.normal(size=(256, 30)), np.ones(256))
    with pytest.raises(ValueError, match="features"):
        f.evaluate(rng.normal(size=(1024, width)))


@pytest.mark.parametrize("form", [sparse.csc_array, sparse.coo_matrix, sparse.lil_array])
def test_weights_in_any_sparse_format(form):
    rng = np.random.default_rng(0)
    centres, X, weights = (
        rng.normal(size=(300, 3)),
        rng.normal(size=(200, 3)),
        rng.integers(2, size=(4, 300)),
    )
    f = KernelMachine(Gaussian(), centres, form(weights))
    np.testing.assert_allclose(f(X), Gaussian()(X, centres) @ weights.T)
