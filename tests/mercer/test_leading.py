import numpy as np
import pytest
from numpy.testing import assert_allclose

from coursecode.mercer import leading

N = 640
SPECTRA = {
    "falling": 0.5 ** np.arange(N),
    "both signs": (-0.7) ** np.arange(N),
    "repeated": np.repeat(0.1 ** np.arange(N // 4), 4),
    "low rank": np.r_[3, 1, np.zeros(N - 2)],
    "one above a level floor": np.r_[1.001, np.ones(N - 1)],
    "too close to settle": np.linspace(1, 0.5, N),
    "zero": np.zeros(N),
}


@pytest.mark.parametrize("eigenvalues", SPECTRA.values(), ids=SPECTRA)
def test_a_large_matrix_gives_the_eigenvalues_that_it_was_built_from(eigenvalues, monkeypatch):
    monkeypatch.setattr(leading, "_SMALL", 100)
    Q = np.linalg.qr(np.random.default_rng(1).normal(size=(N, N)))[0]
    A = Q * eigenvalues @ Q.T
    a, vectors = leading.leading_eigenpairs(A, 5)
    assert_allclose(a, eigenvalues[:5], atol=1e-13)
    assert_allclose(A @ vectors, vectors * a, atol=1e-13)
    assert_allclose(vectors.T @ vectors, np.eye(5), atol=1e-13)
