"""Checkers for chapter 7, Mercer's condition."""

from collections.abc import Callable

import numpy as np

from coursecode.exercises.answers import (
    Array,
    Wrong,
    as_function,
    as_matrix,
    as_number,
    as_points,
    as_vector,
    checker,
    close,
    could_be,
    gram,
    require,
    require_truths,
    show,
)

# For each candidate: whether it is a kernel, and a nudge for a reader who thinks otherwise.
_CANDIDATES = {
    "1 / min": (False, "Try the two-point test."),
    "1 / max": (True, "Write it in terms of 1/x and 1/z."),
    "x + z": (False, "Try the two-point test."),
    "1 / (x + z)": (True, "Integrate exp(−t(x + z)) over t ≥ 0."),
    "cos(x - z)": (True, "Negative values are allowed off the diagonal. Expand the cosine."),
    "cos(x + z)": (False, "Look at k(x, x)."),
    "1 / (1 - xz)": (True, "On this domain the geometric series converges."),
    "log(1 + xz)": (False, "Compare k(1, 3)² with k(1, 1) k(3, 3)."),
}


def _witness(k: Callable[[Array, Array], Array], points: object, c: object, advice: str) -> str:
    x = as_points(points, "points", 1).ravel()
    require(len(x), "Give at least one point.")
    weights = as_vector(c, "c", length=len(x))
    require(weights.any(), "With c = 0 the sum is 0 for any function, which proves nothing.")
    K = k(x[:, None], x[None, :])
    value = weights @ K @ weights
    if value < -1e-12 * (np.abs(weights) @ np.abs(K) @ np.abs(weights)):
        return f"cᵀKc = {value:.4g} < 0, so k is not a kernel."
    require(
        np.linalg.eigvalsh(K)[0] < -1e-12 * np.abs(K).max(),
        f"This Gram matrix is positive semidefinite, so no c can work. {advice}",
    )
    raise Wrong(
        f"These points can work, but with x = {show(x)} and c = {show(weights)}, "
        f"cᵀKc is {show(abs(value))}. It must be below 0."
    )


@checker("squared-sum-witness")
def squared_sum_witness(points: object, c: object) -> str:
    return _witness(lambda x, z: (x + z) ** 2, points, c, "Look for k(x, z)² > k(x, x) k(z, z).")


@checker("parabola-witness")
def parabola_witness(points: object, c: object) -> str:
    advice = "You need at least three points, close enough together for k to link them."
    return _witness(lambda x, z: np.maximum(0, 1 - (x - z) ** 2), points, c, advice)


@checker("kernel-or-not")
def kernel_or_not(is_kernel: object) -> None:
    require_truths(is_kernel, _CANDIDATES)


@checker("features-from-gram")
def features_from_gram(features: object) -> str:
    factor = as_function(features, "features")
    rng = np.random.default_rng(0)
    for n, rank in [(3, 3), (5, 5), (8, 2)]:
        A = rng.normal(size=(n, rank))
        K = A @ A.T
        try:
            with np.errstate(invalid="ignore"):
                Phi = as_matrix(factor(K), "features(K)", (n, None))
        except Wrong as error:
            singular = "\nThis K is singular: round-off can put its zero eigenvalues just below 0."
            raise Wrong(f"{error}{singular if rank < n else ''}") from None
        if not could_be(gram, K, Phi):
            require(not could_be(gram, K @ K, Phi), "Your Φ Φᵀ is K²: a square root is missing.")
            require(not could_be(gram, K, Phi.T), "You have Φᵀ Φ = K. Give each point a row.")
            raise Wrong(f"For a {n} × {n} matrix, Φ Φᵀ is not K. Is eigenvector j scaled by √λⱼ?")
    return "Φ Φᵀ = K, even when K is singular."


@checker("bridge-spectrum")
def bridge_spectrum(eigenvalue: object, eigenfunction: object) -> str:
    a, psi = as_function(eigenvalue, "eigenvalue"), as_function(eigenfunction, "eigenfunction")
    nodes, weights = np.polynomial.legendre.leggauss(30)
    x, w = (nodes + 1) / 2, weights / 2  # Then w @ f(x) is the integral of f over [0, 1].

    def near(value: float, expected: float) -> bool:
        """Allow for 1.41 in place of √2, and 0.101 in place of 1/π²."""
        return close(value, expected) or abs(value / expected - 1) < 0.0035

    for j in (1, 2, 3, 6):
        value, right = as_number(a(j), "eigenvalue(j)"), 1 / (j * np.pi) ** 2
        require(
            not near(value, 1 / ((j - 0.5) * np.pi) ** 2),
            "Those are the eigenvalues of min(x, z). Here the condition at x = 1 is different.",
        )
        require(not near(value, 1 / right), "You have 1/a: the equation is a ψ″ = −ψ.")
        require(
            near(value, right),
            f"eigenvalue({j}) is not {show(value)}. Solve a ψ″ = −ψ with ψ(0) = ψ(1) = 0, and "
            "count from j = 1, largest first.",
        )
        values = np.array([as_number(psi(j, t), "eigenfunction(j, x)") for t in x.tolist()])
        overlap, norm = w @ (values * np.sin(j * np.pi * x)), w @ values**2
        require(
            norm > 0 and close(2 * overlap**2 / norm, 1, tol=2.5e-5),
            f"eigenfunction({j}, x) does not solve a ψ″ = −ψ with ψ(0) = ψ(1) = 0 for that a.",
        )
        require(near(norm**0.5, 1), f"The shape is right, but ∫ψ² should be 1 and is {show(norm)}.")
    return "The eigenvalues add up to 1/6, so Σ 1/j² = π²/6."


@checker("shortest-interpolant")
def shortest_interpolant(coefficients: object, squared_norm: object) -> str:
    v, norm = as_vector(coefficients, "v", length=3), as_number(squared_norm, "squared_norm")
    x, y = np.array([1.0, 2.0, 4.0]), np.array([2.0, 1.0, 5.0])
    K = np.minimum.outer(x, x)
    require(
        not close(v, y), "Those are the values of f. Every term adds to each value: solve Kv = y."
    )
    require(close(K @ v, y), f"At 1, 2 and 4 your f takes the values {show(K @ v)}, not {show(y)}.")
    require(
        not close(norm, v @ v), "That is ‖v‖². The φ(xᵢ) are not orthonormal, so K must appear."
    )
    require(not close(norm, np.sqrt(v @ y)), "That is ‖w‖: square it.")
    require(close(norm, v @ y), "v is right, but ‖w‖² is not. Expand ‖Σvᵢφ(xᵢ)‖².")
    return "Your f takes the three values, and no shorter w does."
