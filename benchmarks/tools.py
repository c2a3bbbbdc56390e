"""Each tool on a small and a large input, and the start-up of the commands."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit
from typing import Any

import cvxpy as cp
import numpy as np

from benchmarks.timing import best_time, duration, table
from coursecode import datasets
from coursecode.duality import Problem, check_dual, kkt_from_cvxpy
from coursecode.formulas import read, read_kernel
from coursecode.kernels import Gaussian, Spectrum
from coursecode.labs.host import as_json, redraw
from coursecode.labs.playground import own_data, playground
from coursecode.labs.state import State
from coursecode.mercer import Sample, is_kernel, spectrum
from coursecode.paper import solve_exactly
from coursecode.practice import KINDS, draw_problem

Task = Callable[[], object]


def _points(n: int, d: int) -> tuple[Any, Any]:
    return np.random.default_rng(n).integers(-9, 10, (n, d)), np.resize([-1, 1], n)


def _formula(terms: int) -> Task:
    return lambda: read("+".join(f"{i}x^{i}" for i in range(terms))).exact()


def _typed_gram(n: int) -> Task:
    return partial(read_kernel("exp(-‖x - z‖²) + (x·z + 1)²").gram, _points(n, 20)[0] / 9)


def _strings(n: int) -> Task:
    letters = np.random.default_rng(0).choice(list("acgt"), (n, n))
    return partial(Spectrum(8), list(map("".join, letters)))


def _proof(d: int) -> Task:
    return lambda: is_kernel("(x·z + 1)^2", f"R^{d}").working()


def _spectrum(n: int) -> Task:
    return partial(spectrum, Gaussian(20), Sample(_points(n, 5)[0]))


def _exact_svm(n: int) -> Task:
    return lambda: solve_exactly(*_points(n, 3), "(1 + x·z)^3", C=5).working()


def _linear_program(n: int) -> Task:
    A = abs(_points(n + 1, n)[0]) + 1
    data = {"A": A[1:], "b": 3 * A[1:, 0], "c": A[0]}
    return Problem("min c·x s.t. A x >= b, x >= 0", variables=f"x in R^{n}", data=data).working


def _primal(X: Any, y: Any, C: float) -> cp.Problem:
    """With a constraint for each example, as a student writes it."""
    w, b, xi = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(len(y))
    margins = [y[i] * (X[i] @ w + b) >= 1 - xi[i] for i in range(len(y))]
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(xi)), [*margins, xi >= 0])


def _dual(X: Any, y: Any, C: float) -> cp.Problem:
    alpha = cp.Variable(len(y))
    objective = cp.sum(alpha) - cp.sum_squares(X.T @ cp.multiply(alpha, y)) / 2
    return cp.Problem(cp.Maximize(objective), [alpha >= 0, alpha <= C, y @ alpha == 0])


def _kkt_report(n: int) -> Task:
    (problem := _primal(*_points(n, 20), C=1)).solve(cp.CLARABEL)
    return partial(kkt_from_cvxpy, problem)


def _claimed_dual(instances: int) -> Task:
    shapes = {"X": "m n", "y": "labels m", "C": "positive"}
    return partial(check_dual, _primal, _dual, shapes, instances)


def _practice(seeds: int) -> Task:
    problems = (draw_problem(kind, 900 + seed) for kind in KINDS for seed in range(seeds))
    return lambda: [p.check(**{field.name: field.answer for field in p.fields}) for p in problems]


def _slider(n: int) -> Task:
    """C rises from its least value, which frees nearly every multiplier at once."""
    opening = own_data(*datasets.moons(n, noise=0.35)) | {"sigma": 0.2, "C": 0.01}
    saved = as_json(playground(State(opening)).state)
    return partial(redraw, playground, saved, {"action": "set", "key": "C", "value": 1})


def sizes() -> None:
    """Each is timed once, because a second call may find its answer remembered."""
    jobs: list[tuple[str, Callable[[int], Task], int, int]] = [
        ("`read` and `exact`, by terms", _formula, 3, 200),
        ("A typed kernel's `gram`, by rows of 20", _typed_gram, 50, 2000),
        ("`Spectrum(8)`, by strings and their length", _strings, 50, 1000),
        ("`is_kernel` and its working, by dimension", _proof, 2, 1000),
        ("`spectrum` of a sample, by items", _spectrum, 200, 5000),
        ("`solve_exactly` and its working, cubic, by points", _exact_svm, 5, 30),
        ("A linear program's `working`, by variables", _linear_program, 2, 15),
        ("`kkt_from_cvxpy`, by separate constraints", _kkt_report, 10, 200),
        ("`check_dual`, by instances", _claimed_dual, 5, 100),
        ("Drawing and checking practice problems, by number of each kind", _practice, 1, 20),
        ("Moving C in the playground, by points", _slider, 40, 1000),
    ]

    def cell(make: Callable[[int], Task], size: int) -> str:
        return f"{size:,}: {duration(timeit(make(size), number=1))}"

    _proof(1)(), _strings(300)()  # what they import is no part of their time
    rows = ([name, cell(make, small), cell(make, large)] for name, make, small, large in jobs)
    table("Each tool on a small and a large input", ["tool", "small", "large"], rows)


def commands() -> None:
    """Each command in a new process, on the least work that it can be given."""
    lines = ["--help", "start course", "check course/worksheets/05-svm-dual-worksheet.ipynb"]
    lines += ["assign one.csv hw", "check hw/students --key hw/key", "assign too-many.csv other"]
    with TemporaryDirectory() as folder:
        Path(folder, "one.csv").write_text("id\n1")
        Path(folder, "too-many.csv").write_text("\n".join(["id", *map(str, range(10_001))]))

        def row(line: str) -> list[object]:
            script = [sys.executable, "-c", "from coursecode.cli import main; main()"]
            run = partial(subprocess.run, script + line.split(), cwd=folder, capture_output=True)
            statuses = []
            seconds = best_time(lambda: statuses.append(run().returncode), most=1)
            return [f"`coursecode {line}`", duration(seconds), *statuses]

        table("The commands", ["command", "time", "exit status"], map(row, lines))


SECTIONS = [sizes, commands]
