"""Kernels, feature maps and the Mercer and duality tools: speed, growth and refusals."""

import math
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from textwrap import shorten
from timeit import timeit
from typing import Any

import numpy as np
import sympy as sp
from scipy import sparse
from sklearn import kernel_approximation, preprocessing
from sklearn.metrics import pairwise
from sympy.core.cache import clear_cache

from benchmarks.timing import best_time, duration, table
from coursecode import features, kernels, svm
from coursecode.duality import Problem, conjugate
from coursecode.explore import explore
from coursecode.formulas import read
from coursecode.kernels import Gaussian
from coursecode.labs.playground import own_data
from coursecode.mercer import (
    Box,
    Circle,
    Interval,
    Normal,
    Sample,
    find_counterexample,
    is_kernel,
    spectrum,
)

Task = Callable[[], object]

#: Rows, columns, and the fraction of entries that are not zero.
SMALL, LARGE = (100, 5, 1.0), (1500, 100, 1.0)
SPARSE_SMALL, SPARSE_LARGE = (500, 20_000, 0.002), (1500, 5000, 0.01)


def _rows(n: int, d: int, density: float = 1.0) -> Any:
    """Entries from [0, 1), which every kernel on numbers takes."""
    random = np.random.default_rng(0)
    if density == 1:
        return random.random((n, d))
    return sparse.csr_matrix(sparse.random_array((n, d), density=density, random_state=random))


def _name(n: int, d: int, density: float) -> str:
    return f"{n:,} × {d:,}" + f", {density:.1%} full" * (density < 1)


def _quick(task: Task) -> float:
    task()  # load compiled code
    return best_time(task, 0.2)


def _race(ours: Task, theirs: Task | None) -> str:
    seconds = _quick(ours)
    return duration(seconds) + (f" ({_quick(theirs) / seconds:.2g}×)" if theirs else "")


def gram() -> None:
    """Each kernel's Gram matrix. scikit-learn's χ² kernels take only dense rows."""
    peers = {
        kernels.Linear(): pairwise.linear_kernel,
        kernels.Polynomial(3, c=1): partial(pairwise.polynomial_kernel, gamma=1),
        Gaussian.from_gamma(0.125): partial(pairwise.rbf_kernel, gamma=0.125),
        kernels.Laplacian(8): partial(pairwise.laplacian_kernel, gamma=0.125),
    }
    dense_peers = {
        kernels.ChiSquared(8): partial(pairwise.chi2_kernel, gamma=0.125),
        kernels.AdditiveChiSquared(): pairwise.additive_chi2_kernel,
    }
    others = [kernels.HistogramIntersection(), kernels.ArcCosine(), kernels.ReluTangent()]
    shapes = [SMALL, LARGE, SPARSE_SMALL, SPARSE_LARGE]
    data = [_rows(*shape) for shape in shapes]

    def cell(kernel: kernels.Kernel, X: Any) -> str:
        peer = (peers if sparse.issparse(X) else peers | dense_peers).get(kernel)
        return _race(partial(kernel, X), peer and partial(peer, X))

    table(
        "Gram matrices (speed-up over scikit-learn, where it has the kernel; target: 1×)",
        ["kernel", *(_name(*shape) for shape in shapes)],
        ([type(k).__name__, *(cell(k, X) for X in data)] for k in [*peers, *dense_peers, *others]),
    )
    on_text = [kernels.Spectrum(3), kernels.SetIntersection(), kernels.CommonSubsets()]

    def text_cell(kernel: kernels.Kernel, n: int) -> str:
        words = list(map("".join, np.random.default_rng(0).choice(list("abcdefghijkl"), (n, 30))))
        items = words if isinstance(kernel, kernels.Spectrum) else list(map(set, words))
        return _race(partial(kernel, items), None)

    rows = ([type(k).__name__, text_cell(k, 100), text_cell(k, 1500)] for k in on_text)
    table("Gram matrices of strings and sets", ["kernel", "100 items", "1,500 items"], rows)


def feature_maps() -> None:
    """``fit_transform``. scikit-learn's monomials stand in for the Taylor map, which it lacks."""
    gaussian, monomials = Gaussian.from_gamma(0.125), preprocessing.PolynomialFeatures(3)
    sampled = {"gamma": 0.125, "n_components": 100, "random_state": 0}
    narrow = [SMALL, (5000, 20, 1.0), (500, 50, 0.05), (10_000, 100, 0.05)]
    wide = [SMALL, (20_000, 100, 1.0), SPARSE_SMALL, SPARSE_LARGE]
    races = [
        (features.PolynomialFeatures(3), monomials, narrow),
        (features.TaylorFeatures(degree=3), monomials, narrow),
        (features.RandomFourierFeatures(2), kernel_approximation.RBFSampler(**sampled), wide),
        (features.NystromFeatures(gaussian), kernel_approximation.Nystroem(**sampled), wide),
    ]

    def rows() -> Iterator[list[str]]:
        for *maps, shapes in races:
            cells = (
                f"{_name(*shape)}: {_race(*(partial(m.fit_transform, X) for m in maps))}"
                for shape, X in ((shape, _rows(*shape)) for shape in shapes)
            )
            yield [type(maps[0]).__name__, *cells]

    title = "Feature maps (speed-up over scikit-learn; target: 1×)"
    table(title, ["map", "small", "large", "small and sparse", "large and sparse"], rows())


def mercer() -> None:
    """Spectra with a closed form, and searches that do and do not find a counterexample."""
    line, square = Interval(-3, 3), Box([-1, -1], [1, 1])
    tasks = {
        "spectrum of min(x, z) on [0, 1]": partial(spectrum, min, Interval(0, 1)),
        "spectrum of the Gaussian, normal measure": partial(spectrum, Gaussian(), Normal()),
        "spectrum of the Laplacian on [−3, 3]": partial(spectrum, kernels.Laplacian(), line),
        "spectrum of exp(x·z) on the circle": partial(
            spectrum, lambda x, z: math.exp(x @ z), Circle()
        ),
        "spectrum of the Gaussian, 1,000 items": partial(
            spectrum, Gaussian(), Sample(_rows(1000, 5))
        ),
        "counterexample to max(x, z)": partial(find_counterexample, max, Interval(0, 1)),
        "counterexample to tanh(x·z + 1)": partial(
            find_counterexample, lambda x, z: np.tanh(x @ z + 1), square
        ),
        "counterexample to exp(−(x − z)⁴)": partial(
            find_counterexample, lambda x, z: math.exp(-((x - z) ** 4)), line
        ),
        "none found for min(x, z)": partial(find_counterexample, min, Interval(0, 1)),
        "none found for the Gaussian": partial(find_counterexample, Gaussian(), square),
    }
    rows = ([name, duration(best_time(task, most=1))] for name, task in tasks.items())
    table("Mercer tools, one call (target: about 1 s)", ["problem", "time"], rows)


def homework() -> None:
    """Kernel proofs and exact SVMs with their working, with SymPy's cache empty."""
    questions = {
        "1/(1 - xz)": "(-1, 1)",
        "exp(-|x - z|)": "R",
        "1/(1 + ‖x - z‖²)": "R^d",
        "exp(-‖x - z‖²/(2σ²))": "R^d",
        "gcd(x, z)": "N",
        "tanh(x·z + 1)": "R^d",
        "(1 - (x - z)²) exp(-(x - z)²/2)": "R",
    }
    X, y = (10 * _rows(30, 2)).round(), np.resize([-1, 1], 30)
    tasks: dict[str, Callable[[], Any]] = {
        f"`is_kernel`: {k.replace('|', '∣')} on {domain}": partial(is_kernel, k, domain)
        for k, domain in questions.items()
    }
    tasks |= {
        "`solve_exactly`: XOR, quadratic": partial(
            svm.solve_exactly, "(1, 1), (1, -1), (-1, -1), (-1, 1)", "+ - + -", "(1 + x·z)²"
        ),
        "`solve_exactly`: 4 points, Gaussian": partial(
            svm.solve_exactly, [0, 1, 2, 4], y[:4], Gaussian()
        ),
        "`solve_exactly`: 7 points, C = 1": partial(svm.solve_exactly, X[:7], y[:7], C=1),
        "`solve_exactly`: 30 points, C = 1": partial(svm.solve_exactly, X, y, C=1),
    }

    def seconds(task: Callable[[], Any]) -> str:
        clear_cache()
        return duration(best_time(lambda: task().working(), most=1))

    rows = ([name, seconds(task)] for name, task in tasks.items())
    table("Homework tools, one call (target: about 1 s)", ["question", "time"], rows)


def duality() -> None:
    """Each question is put to a new ``Problem``, with SymPy's cache empty."""
    x, y, z = sp.symbols("x y z")
    problems = {
        "a linear program": (-3 * x - 5 * y, [x <= 4, y <= 6, 3 * x + 2 * y <= 18, x >= 0, y >= 0]),
        "an SVM on three points": (
            (x**2 + y**2) / 2,
            [3 * x + y + z >= 1, 3 * x - y + z >= 1, x + z <= -1],
        ),
        "the nearest point of a disc": ((x - 3) ** 2 + (y - 4) ** 2, [x**2 + y**2 <= 4]),
        "the largest box in a sphere": (-x * y * z, [], [x**2 + y**2 + z**2 - 3]),
        "a saddle on a disc": (x**2 - 2 * y**2 + x, [x**2 + y**2 <= 1]),
        "a quartic with a gap": (x**4 - 50 * x**2 + 100 * x, [2 * x >= -5]),
        "exponentials on a half-plane": (sp.exp(x) + sp.exp(y), [x + y >= 2]),
    }
    questions = ["solve", "kkt_points", "slater"]

    def ask(question: str, data: tuple[Any, ...]) -> str:
        clear_cache()
        return duration(best_time(lambda: getattr(Problem(*data), question)(), most=1))

    rows = ([name, *(ask(q, data) for q in questions)] for name, data in problems.items())
    header = ["problem", *(f"`{question}`" for question in questions)]
    table("Duality tools, one call (target: about 1 s)", header, rows)
    _homework()


def _homework() -> None:
    """Each is timed once, because a second call would find its answer remembered."""
    questions = {
        "a constant in a constraint": "min x^2 + 1 s.t. (x - 2)(x - 4) <= u for u",
        "one soft point": "min w^2/2 + C xi s.t. w >= 1 - xi, xi >= 0 where C > 0",
        "a vector of constants": "min w·w/2 over w in R^2 s.t. w·x >= 1 for x in R^2",
        "two hinges": "min w^2/2 + max(0, 1 - w - b) + max(0, 1 - w + b)",
        "soft thresholding": "min (x - a)^2/2 + d|x| where d > 0, a",
        "a budget": "max x^a y^(1 - a) s.t. p x + q y <= m where p, q, m > 0, 0 < a < 1",
        "any two exponents": "max x^a y^b s.t. p x + q y <= m where a, b, p, q, m > 0",
        "two shares": "min a/x + b/y s.t. x + y <= 1, x > 0, y > 0 where a, b > 0",
    }
    tasks: dict[str, Task] = {}
    for name, question in questions.items():
        problem = Problem(question)
        tasks |= {f"{name}, `solve`": problem.solve, f"{name}, then `working`": problem.working}
    for f in ("max(0, 1 - x)", "x log(x)", "x^2/2 if abs(x) <= 1 else abs(x) - 1/2"):
        tasks[f"the conjugate of {f}"] = partial(conjugate, f)
    rows = ([name, duration(timeit(task, number=1))] for name, task in tasks.items())
    table("Homework with symbols and kinks (target: about 1 s)", ["problem", "time"], rows)


def _cost(task: Task) -> tuple[float, int]:
    """Seconds, and the most bytes allocated at once."""
    seconds = _quick(task)
    tracemalloc.start()
    task()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def growth() -> None:
    """Ten times the rows, beside the factors by which the job's arithmetic and storage grow."""

    def on_rows(function: Callable[[Any], object], d: int = 10) -> Callable[[int], Task]:
        return lambda n: partial(function, _rows(n, d))

    def fit(X: Any) -> svm.SVM:
        return svm.SVM(kernel=Gaussian(0.5)).fit(X, X[:, 0] + X[:, 1] ** 2 > 0.8)

    maps = [features.PolynomialFeatures(3), features.TaylorFeatures(degree=3)]
    maps += [features.RandomFourierFeatures(), features.NystromFeatures()]
    jobs = [
        ("Gaussian Gram matrix", on_rows(Gaussian()), 400, 100, 100),
        ("Gram matrix of a sum", on_rows(Gaussian() + kernels.Laplacian()), 400, 100, 100),
        ("a kernel's diagonal", on_rows(kernels.Polynomial().normalized().diagonal), 10**4, 10, 10),
        *((type(m).__name__, on_rows(m.fit_transform), 5000, 10, 10) for m in maps),
        (
            "spectrum of a sample",
            on_rows(lambda X: spectrum(Gaussian(), Sample(X))),
            200,
            1000,
            100,
        ),
        ("`SVM.fit`", on_rows(fit), 1000, 100, 100),
        ("`SVM.predict`", on_rows(fit(_rows(1000, 10)).predict), 10**4, 10, 10),
    ]

    def rows() -> Iterator[list[str]]:
        for name, make, n, work, storage in jobs:
            (seconds, peak), (longer, higher) = _cost(make(n)), _cost(make(10 * n))
            time = f"{duration(longer)}: {longer / seconds:.0f}× ({work:,}×)"
            memory = f"{higher / 1e6:.1f} MB: {higher / peak:.0f}× ({storage}×)"
            yield [name, f"{n:,} to {10 * n:,}", time, memory]

    title = "Ten times the rows: cost and growth (and the growth that the job needs)"
    table(title, ["job", "rows", "time", "peak memory"], rows())


def refusals() -> None:
    """The time to say no, just past each stated limit."""
    w, X, y = sp.symbols("w:61"), _rows(10_001, 2), np.resize([-1, 1], 2001)
    too_many = svm.DualProblem.of(X[:2001], y, C=1)
    tasks: dict[str, Task] = {
        "2 million features": partial(features.polynomial_features, _rows(1, 2000), 2, 1),
        "250 million numbers in Φ": partial(features.polynomial_features, X, 223, 1),
        "features of degree 500": partial(features.TaylorFeatures(degree=501).fit, X),
        "10,000 landmarks": partial(features.NystromFeatures(n_components=10_001).fit, X),
        "200 frames": partial(explore, print, alt="", a=range(67), b=range(3)),
        "2,000 rows, `solve_primal`": partial(svm.solve_primal, too_many),
        "2,000 rows, `solve_dual`": partial(svm.solve_dual, too_many),
        "200 classes": partial(svm.SVM().fit, X, np.arange(len(X)) % 201),
        "30 points, `solve_exactly`": partial(svm.solve_exactly, X[:31], y[:31]),
        "30 coordinates, `solve_exactly`": partial(svm.solve_exactly, _rows(10, 20_000), y[:10]),
        "an exact answer that fits a page": partial(
            svm.solve_exactly, (20 * _rows(12, 3)).round(), y[:12], kernels.Laplacian(4), C=1
        ),
        "2,000 characters in a formula": partial(read, "x+" * 10**6),
        "1,000 dimensions, `is_kernel`": partial(is_kernel, "x·z", "R^1001"),
        "1,000 rows in the playground": partial(own_data, X[:1001], y[:1001]),
        "a number that fits a float": partial(read, "9^9^9^9"),
        "100 eigenvalues": partial(spectrum, min, Interval(0, 1), 101),
        "a sample of 5,000": lambda: spectrum(Gaussian(), Sample(X[:5001])),
        "60 variables and constraints": lambda: Problem(sum(v**2 for v in w)).solve(),
        "12 parameters": lambda: Problem("min x^2 + sum(u) for u in R^13").solve(),
        "a problem of degree 12": lambda: Problem(w[0] ** 13 + w[0] * w[1]).solve(),
        "6 variables, `kkt_points`": lambda: Problem(sum(v**2 for v in w[:7])).kkt_points(),
        "10 inequalities, `kkt_points`": lambda: Problem(
            w[0] ** 2, [w[0] >= i for i in range(11)]
        ).kkt_points(),
    }

    def row(limit: str, task: Task) -> list[str]:
        errors = []

        def attempt() -> None:
            try:
                task()
            except ValueError as error:
                errors.append(shorten(str(error), 70, placeholder="…"))

        return [limit, duration(best_time(attempt, most=1)), *(errors or ["**not refused**"])]

    table("Refusals", ["past the limit of", "time", "message"], map(row, tasks, tasks.values()))


SECTIONS = [gram, feature_maps, mercer, homework, duality, growth, refusals]
