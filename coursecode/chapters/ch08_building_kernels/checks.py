"""Checkers for chapter 8, on building kernels."""

from decimal import Decimal, localcontext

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
    leeway,
    require,
    require_truths,
    rounding_error,
    show,
)

# Whether each is always a kernel, and what to try if the answer says otherwise.
_VERDICTS = {
    "k1 + 5 k2^3": (True, "Apply the product rule twice, then scale and add."),
    "(k1 - k2)^2": (False, "Take k₁ = xz and k₂ = 1 on the points 0 and 1."),
    "(k1 + k2)^2 - k1^2": (True, "Multiply out the square before you judge the minus sign."),
    "cosh(k1)": (True, "Look at the signs in the power series of cosh."),
    "cos(k1)": (False, "Can the diagonal be negative?"),
    "k1(x, x) k2(z, z)": (False, "Swap x and z. Is the value the same?"),
}


@checker("always-a-kernel")
def always_a_kernel(verdicts: object) -> None:
    require_truths(verdicts, _VERDICTS)


@checker("count-substrings")
def count_substrings(spectrum: object) -> None:
    k = as_function(spectrum, "spectrum")
    cases = [
        ("cart", "carp", 3, "Only 'car' is shared."),
        ("scar", "car", 3, "Does your range end at the last substring of r letters?"),
        ("abxab", "abyabzab", 2, "Multiply the two counts: a repeated substring counts each time."),
        ("aaaa", "aaa", 2, "Occurrences may overlap, and str.count skips those that do."),
        ("ab", "abc", 3, "A string shorter than r has no substring of that length."),
        ("mississippi", "missing", 1, "With r = 1, the features count letters."),
        ("gattacagatta", "attagattac", 4, "Sum over the distinct substrings of length r."),
    ]
    for x, z, r, hint in cases:
        call = f"spectrum({x!r}, {z!r}, {r})"
        pieces = [[text[i : i + r] for i in range(len(text) - r + 1)] for text in (x, z)]
        value, right = as_number(k(x, z, r), call), sum(map(pieces[1].count, pieces[0]))
        require(close(value, right), f"{call} should be {show(right)}, not {show(value)}. {hint}")


@checker("product-features")
def product_features(answer: object) -> str:
    features, rng = as_function(answer, "product_features"), np.random.default_rng(0)
    for n, d1, d2 in [(4, 2, 2), (5, 2, 3), (3, 4, 1)]:
        A, B = rng.normal(size=(n, d1)), rng.normal(size=(n, d2))
        Phi = as_matrix(features(A, B), "Φ", (n, None))
        K1, K2 = gram(A), gram(B)
        if could_be(gram, K1 * K2, Phi):
            continue
        require(
            not could_be(gram, K1 + K2, Phi),
            "Setting the features side by side gives the sum K₁ + K₂.",
        )
        require(
            d1 != d2 or not could_be(gram, gram(A * B), Phi),
            "You paired each feature with one partner. The product needs every pair.",
        )
        raise Wrong(
            f"With A of shape {A.shape} and B of shape {B.shape}, Φ Φᵀ is not the entrywise "
            "product of K₁ and K₂. Multiply out (aᵢ·aⱼ)(bᵢ·bⱼ)."
        )
    return "Φ Φᵀ = K₁ ∘ K₂ on every input."


@checker("wavy-kernel")
def wavy_kernel(k: object) -> str:
    from coursecode.kernels import Kernel

    if not isinstance(k, Kernel):
        raise Wrong("k should be a kernel, built from Linear() with operators and methods.")
    require(k.proved, "A Custom kernel is taken on trust. Build k from Linear() by the rules.")
    x = np.array([-2.0, -0.7, 0.0, 0.4, 1.1, 2.5])
    K = as_matrix(as_function(k, "kernel")(x), "The kernel's Gram matrix", shape=(6, 6))
    gaps = x[:, None] - x
    wave, bump = np.cos(3 * gaps), np.exp(-(gaps**2) / 8)
    require(not close(K, wave + bump), "You added the two factors. Multiply them.")
    require(not close(K, wave * bump**2), "You have σ where σ² belongs.")
    require(not close(K, wave * bump**0.5), "The 8 is 2σ², and xz is divided by σ² alone.")
    require(close(K.diagonal(), 1), "k(x, x) should be 1. Is a normalisation or a sine missing?")
    for (i, j), right in np.ndenumerate(wave * bump):
        require(
            close(K[i, j], right),
            f"k{show(x[[i, j]])} is {show(K[i, j])}, but the formula gives {show(right)}.",
        )
    return "It has the right values, and its derivation takes nothing on trust."


@checker("gcd-features")
def gcd_features(answer: object) -> None:
    phi = as_function(answer, "phi")
    rows = [as_vector(phi(x), f"phi({x})") for x in range(1, 31)]
    require(len({len(row) for row in rows}) == 1, "phi(x) must have the same length for every x.")
    Phi, numbers = np.array(rows), np.arange(1, 31)
    K, gcd = gram(Phi), np.gcd.outer(numbers, numbers)
    if could_be(gram, gcd, Phi):
        return
    divides = np.where(numbers[:, None] % numbers == 0, 1.0, 0.0)
    require(
        not close(K, gram(divides)), "That counts the common divisors. Give each divisor a weight."
    )
    require(
        not close(gram(np.sqrt(np.abs(Phi))), gcd),
        "Each weight appears twice in φ(x)·φ(z), so take its square root.",
    )
    spread = leeway(gram, Phi)
    for (x, z), right in np.ndenumerate(gcd):
        require(
            close(np.clip(right, K[x, z] - spread[x, z], K[x, z] + spread[x, z]), right),
            f"φ({x + 1})·φ({z + 1}) is {show(K[x, z])}, but the gcd is {right}.",
        )


def _quadratic_form(x: Array, c: Array) -> float:
    """cᵀKc for (1 + xz)^(3/2), or 0 if that is lost in round-off."""
    with localcontext(prec=60):  # On points h apart, all but about h⁶ of the sum cancels.
        xs, cs = (np.array([Decimal(entry) for entry in vector]) for vector in (x, c))
        K = np.sqrt(1 + np.outer(xs, xs)) ** 3
        value, size = float(cs @ K @ cs), float(abs(cs) @ K @ abs(cs))
    return value if abs(value) > 1e-55 * size else 0.0


@checker("power-three-halves")
def power_three_halves(points: object, coefficients: object) -> str:
    x = as_points(points, "points", 1).ravel()
    c = as_vector(coefficients, "c", length=len(x))
    require(len(x) and 0 <= x.min() <= x.max() <= 1, "Choose points between 0 and 1.")
    require(len(set(x)) > 3, "No three points can show it. You need at least four distinct ones.")
    # Rounding c can spoil the cancellation. So try as well what c may have been rounded from:
    # its part that cancels 1, x and x², and its part along the lowest eigenvector.
    powers = np.linalg.qr(np.vander(x, 3))[0]
    lowest = np.linalg.eigh((1 + np.outer(x, x)) ** 1.5)[1][:, 0]
    candidates = [c, c - powers @ (powers.T @ c), lowest * (lowest @ c)]
    reach = np.linalg.norm(rounding_error(c))
    require(
        any(_quadratic_form(x, v) < 0 for v in candidates if np.linalg.norm(v - c) <= reach),
        f"cᵀKc is {_quadratic_form(x, c):.4g}, and it must be below zero. Choose c to cancel the "
        "terms 1, xz and (xz)², and keep the points near 0, where higher terms are small.",
    )
    return "cᵀKc < 0, so this is not a kernel."
