"""The three estimators beside scikit-learn's and sklearnex's, and their memory and start-up."""

import subprocess
import sys
import tracemalloc
from collections.abc import Iterator
from functools import partial

from benchmarks import data, workloads
from benchmarks.race import PREDICTED_ROWS, Race, entries, report
from benchmarks.timing import best_time, duration, in_new_process, table
from benchmarks.workloads import Workload, svc
from coursecode.kernels import Gaussian, Laplacian, Linear, Polynomial
from coursecode.svm import SVM


def _gaussian(title: str, sets: dict[str, Workload]) -> None:
    races = [Race.of(name, *entries(work)) for name, work in sets.items()]
    report(f"Gaussian `fit`, {title}", races)
    report(f"Scoring up to {PREDICTED_ROWS:,} rows, {title}", races, "score")


def held_out() -> None:
    """Gaussian fits of 5,000 rows or more, to which the solver was not tuned."""
    _gaussian("held-out sets", workloads.HELD_OUT)


def tuning() -> None:
    """Gaussian fits of 5,000 rows or more, for profiling."""
    _gaussian("tuning sets", workloads.TUNING)


def small() -> None:
    """Gaussian fits of a few hundred to a few thousand rows."""
    _gaussian("small sets", workloads.SMALL)


def linear() -> None:
    """The linear kernel, on scaled, sparse and unscaled data."""
    sets = workloads.LINEAR.items()
    races = [Race.of(name, *entries(work, Linear(), kernel="linear")) for name, work in sets]
    report("Linear `fit`", races, mean=False)


def other_kernels() -> None:
    """Polynomial, composed and precomputed kernels."""
    X, y = data.generated(8000, 20, seed=1)
    gaussian = Gaussian.from_gamma(1 / 20)
    composed = gaussian + 0.5 * Laplacian(20)
    cases = {
        "cubic": (X / 20**0.5, Polynomial(3, c=1), {"kernel": "poly", "gamma": 1, "coef0": 1}),
        "Gaussian + Laplacian": (X, composed, {"kernel": composed}),
        "precomputed": (gaussian(X), "precomputed", {"kernel": "precomputed"}),
    }
    races = [
        Race.of(name, *entries(svc(lambda rows=rows: (rows, y), 1), kernel, **theirs))
        for name, (rows, kernel, theirs) in cases.items()
    ]
    report("Other kernels, `fit`", races, mean=False)


def _peak(d: int, cache_size: int) -> list[str]:
    X, y = data.generated(100_000, d)
    model = SVM(kernel=Gaussian.from_gamma(1 / d), cache_size=cache_size)
    model.fit(X[:2000], y[:2000])  # load the compiled code
    tracemalloc.start()
    seconds = best_time(lambda: model.fit(X, y), most=1)
    peak = tracemalloc.get_traced_memory()[1]
    return [f"100,000 × {d}", f"{cache_size} MB", f"{peak / 1e6:.0f} MB", duration(seconds)]


def memory() -> None:
    """The most that a fit of 100,000 rows allocates, over and above its data."""
    rows = (in_new_process(_peak, d, size) for d, size in [(20, 200), (200, 200)])
    table("Memory", ["size", "`cache_size`", "peak allocated by `fit`", "time, while traced"], rows)


def start_up() -> None:
    """A new Python that imports the package and fits, with numba's cache warm."""

    def rows() -> Iterator[list[str]]:
        for n in (200, 5000):
            program = (
                "import numpy as np; from coursecode.svm import SVM; "
                f"X = np.random.default_rng(0).normal(size=({n}, 5)); SVM().fit(X, X[:, 0] > 0)"
            )
            command = [sys.executable, "-c", program]
            yield [f"{n:,}", duration(best_time(partial(subprocess.run, command, check=True), 8))]

    table("First fit in a new process, imports included", ["rows", "time"], rows())


SECTIONS = [held_out, tuning, small, linear, other_kernels, memory, start_up]
