"""Checkers for chapter 10: the soft margin."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from coursecode.exercises.answers import (
    ROUNDING_ADVICE,
    Array,
    Wrong,
    as_function,
    as_list,
    as_number,
    as_vector,
    checker,
    close,
    could_be,
    require,
    show,
)


@checker("price-the-slack")
def price_the_slack(xi: object, objective: object) -> str:
    slack, value = as_vector(xi, "ξ", length=4), as_number(objective, "objective")
    X, y = np.array([[2, 1], [0.5, 0.5], [1, 0.5], [0, 0]]), np.array([1, 1, -1, -1])
    w, C = np.array([2.0, 1.0]), 3
    f = X @ w - 1
    right = np.maximum(0, 1 - y * f)
    require(slack.min() >= 0, "Slack is never negative: a point beyond its margin has ξᵢ = 0.")
    require(not close(slack, np.maximum(0, 1 - f)), "You left out the labels: use yᵢf(xᵢ).")
    require(
        not close(slack, right / np.linalg.norm(w)),
        "Those are distances. Slack is measured in units of f, so do not divide by ‖w‖.",
    )
    i = int(np.abs(slack - right).argmax())
    require(
        close(slack, right),
        f"Point {i + 1} has yᵢf(xᵢ) = {show(y[i] * f[i])}. How far short of 1 is that?",
    )
    require(not close(value, w @ w + C * right.sum()), "ξ is right, but ‖w‖² needs its ½.")
    require(close(value, w @ w / 2 + C * right.sum()), "ξ is right. Now add ½‖w‖² to CΣξᵢ.")
    return "Two points need slack, though only one of them is misclassified."


@checker("two-soft-points")
def two_soft_points(solution: object) -> str:
    solve = as_function(solution, "solution")
    for C in [1.0, 0.1, 0.02, 0.2, 0.25, 0.22, 0.221, 0.224, 0.23, 40.0]:  # The change is at 2/9.
        entries = as_list(solve(C), "solution(C)", 4)  # w may be a vector with one entry.
        alpha, w, low, high = (as_number(entry, "Each entry of solution(C)") for entry in entries)
        at, best = f"With C = {show(C)}", min(C, 2 / 9)
        if not close(alpha, best):
            require(alpha <= C, f"{at}, your α = {show(alpha, C)} is outside the box α ≤ C.")
            raise Wrong(f"{at}, your α = {show(alpha)} does not maximise the dual over 0 ≤ α ≤ C.")
        # These may be worked out from the student's own rounded α.
        require(
            close(w, 3 * best) or close(w, 3 * alpha),
            f"{at}, α is right, but w should be Σαᵢyᵢxᵢ.",
        )
        require(
            C > 2 / 9 or not close(low, high),
            f"{at}, both α are at C, so neither point need be on the margin: b is an interval.",
        )
        require(
            close(low, -1)
            and any(close(high, 1 - 3 * v) for v in (3 * best, 3 * alpha, w))
            or C > 2 / 9
            and close([low, high], 1 - 3 * w),
            f"{at}, the optimal b do not run from {show(low)} to {show(high)}. "
            "Write down what yᵢf(xᵢ) ≤ 1 says at each point.",
        )
    return "From C = 2/9 on, this is the hard margin, and only one b is optimal."


@checker("when-soft-is-hard")
def when_soft_is_hard(smallest: object, smallest_scaled: object) -> str:
    C, scaled = as_number(smallest, "smallest"), as_number(smallest_scaled, "smallest_scaled")
    X, y = np.array([[0, 0], [2, 0], [0, 1]]), np.array([-1, 1, 1])
    # All three points are on the margin: Kv + b = y and Σv = 0.
    system = np.block([[X @ X.T, np.ones((3, 1))], [np.ones(3), 0]])
    alpha = y * np.linalg.solve(system, [*y, 0])[:3]
    require(not close(C, alpha.sum()), "That is Σαᵢ. The box bounds each αᵢ separately.")
    if not close(C, alpha.max()):
        require(alpha.max() < C, f"With C = {show(C)}, the box cuts off a hard-margin αᵢ.")
        raise Wrong(f"C = {show(C)} gives the hard margin, but so does a smaller C.")
    require(not close(scaled, C / 10), "w shrinks tenfold, but w = Σαᵢyᵢxᵢ and each xᵢ has grown.")
    require(
        close(scaled, alpha.max() / 100),
        "The first is right. How does α change when x becomes 10x?",
    )
    return "Multiplying the data by 10 divides every α, and so the smallest C, by 100."


@checker("every-intercept")
def every_intercept(intercepts: object) -> str:
    interval = as_function(intercepts, "intercepts")
    # Optimal α for points on a line. Each kind of point decides an end in some case.
    cases = [
        ([0, 1], [-1, 1], [0.5, 0.5], 0.5),
        ([-8, 0, 1, 3], [-1, -1, 1, 1], [0, 0.25, 0.25, 0], 0.25),
        ([-2, 0, 1, 9], [-1, -1, 1, 1], [0, 0.25, 0.25, 0], 0.25),
        ([1, 3, 6], [-1, 1, 1], [0.5, 0.5, 0], 2.0),
        # An α strictly inside the box limits b from both sides.
        ([0, 1, 1], [-1, 1, 1], [1, 0.5, 0.5], 1.0),
        ([0, 0, 1], [-1, -1, 1], [0.5, 0.5, 1], 1.0),
    ]
    for *lists, C in cases:
        x, y, alpha = (np.array(values, dtype=float) for values in lists)
        K = np.outer(x, x)
        ends = as_vector(interval(K, y, alpha, C), "intercepts(K, y, alpha, C)", length=2)
        scores = K @ (alpha * y)
        kinks = y - scores  # the total slack is piecewise linear in b, so try every kink
        slack = np.maximum(0, 1 - y * (scores + kinks[:, None])).sum(axis=1)
        best, support = kinks[np.isclose(slack, slack.min())], kinks[alpha > 0]
        right = [best.min(), best.max()]
        if close(ends, right):
            continue
        require(not close(ends[::-1], right), "The ends are right, but give the lower one first.")
        require(
            alpha.all() or not close(ends, [support.min(), support.max()]),
            "You used only the support vectors. A point with αᵢ = 0 limits b too: yᵢf(xᵢ) ≥ 1.",
        )
        raise Wrong(
            f"For x = {show(x)}, y = {show(y)} and C = {show(C)}, you give {show(ends)}, but the "
            f"objective is least for b from {show(right[0])} to {show(right[1])}.",
        )
    return "These are exactly the b that minimise the primal objective."


class _Fit:
    """What the student's ``fit`` returns: the classifier of ``fit_classifier``.

    Earlier worksheets promise an ``SVM``, so it has that estimator's attributes as well.
    """

    def __init__(self, X: Array, y: Array) -> None:
        from coursecode.kernels import Gaussian
        from coursecode.qp import fit_classifier

        self._f = fit_classifier(X, y, Gaussian(0.7), C=10)
        self.support_, self.decision_function = self._f.support, self._f

    def __call__(self, Z: Array) -> Array:
        return self._f(Z)

    def predict(self, Z: Array) -> Array:
        return np.where(self._f(Z) > 0, 1, -1)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if hasattr(self._f, name) or not find_spec("sklearn"):
            return getattr(self._f, name)
        from coursecode.svm import SVM

        problem = self._f.problem
        return getattr(SVM(problem.kernel, C=10, tol=1e-6).fit(problem.X, problem.y), name)


@checker("quick-leave-one-out")
def quick_leave_one_out(leave_one_out: object) -> str:
    from coursecode.datasets import moons

    count, fits = as_function(leave_one_out, "leave_one_out"), []
    fitted: dict[tuple[bytes, ...], _Fit] = {}  # the answer asks for the same fits as we do

    def fit(X: Array, y: Any) -> _Fit:
        data = tuple(np.asarray(part, dtype=float).tobytes() for part in (X, y, np.shape(X)))
        if data not in fitted:
            fitted[data] = _Fit(X, y)
        fits.append(data)
        return fitted[data]

    for seed in [5, 3]:  # On these, no count that one fit gives equals the number of errors.
        X, y = moons(24, noise=0.3, seed=seed)
        full = fit(X, y)
        held_out = [
            y[i] * fit(np.delete(X, i, axis=0), np.delete(y, i))(X[[i]])[0] for i in full.support
        ]
        errors, support = sum(m <= 0 for m in held_out), len(full.support)
        fits.clear()
        value = as_number(count(fit, X, y), "leave_one_out(fit, X, y)")
        if value != errors:
            require(not close(value, errors / len(y)), "That is the error rate. Give the count.")
            require(value != support, "That is the bound. Not every support vector is an error.")
            require(
                value != np.sum(y * full(X) <= 0),
                "That is the number of training errors. Refit without the point that you test.",
            )
        require(
            value == errors,
            f"You count {show(value, unlike=errors)} errors, but there are {errors}.",
        )
        require(
            len(fits) <= support + 1,
            f"The count is right, but took {len(fits)} fits. Only support vectors need a refit.",
        )
    return "The exact count, with no refit for a point whose α is zero."


@checker("squared-slack-dual")
def squared_slack_dual(dual: object, alpha: object) -> str:
    D, rng = as_function(dual, "dual"), np.random.default_rng(0)
    for n, C in [(4, 2.0), (6, 0.3)]:
        X, y, a = rng.normal(size=(n, 2)), np.resize([1, -1], n), rng.uniform(0.2, 2, n)
        a[y > 0] *= a[y < 0].sum() / a[y > 0].sum()
        value = as_number(D(a, X @ X.T, y, C), "dual(alpha, K, y, C)")
        w = X.T @ (a * y)
        hard = a.sum() - w @ w / 2
        for extra, message in [
            (0, "That is the hard-margin dual. The terms in ξ no longer cancel."),
            (-a @ a / C, "You have −αᵢξᵢ, but have dropped the penalty Cξᵢ²/2 at ξᵢ = αᵢ/C."),
            (a @ a / (2 * C), "Check the sign of the term in αᵢ²: the dual must be concave."),
            (-C * a @ a / 2, "C is upside down: a large C should give back the hard margin."),
        ]:
            require(not close(value, hard + extra), message)
        require(
            close(value, hard - a @ a / (2 * C)),
            f"With C = {show(C)}, your value is not the minimum of L over w, b and ξ.",
        )
    pair = as_vector(alpha, "α", length=2)
    require(could_be(np.diff, 0, pair), f"These α break Σαᵢyᵢ = 0: they are {show(pair)}.")
    require(not close(pair, 1 / 4), "Your α are both C, which solves the usual soft margin.")
    curvature = 1 + 2 / (1 / 4)  # Along α₁ = α₂, the dual is 2α − curvature α²/2.
    require(
        close(pair, 2 / curvature),
        "The dual is right, but along α₁ = α₂ its slope at your α is "
        f"{show(2 - curvature * pair.mean())}, not 0. {ROUNDING_ADVICE}",
    )
    return "Squared slack is the hard margin with K + I/C in place of K."
