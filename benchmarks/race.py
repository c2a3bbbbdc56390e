"""Time one fit with this package, scikit-learn and sklearnex, each with its default settings."""

import importlib
import math
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.model_selection import GridSearchCV

from benchmarks.timing import best_time, duration, in_new_process, table
from benchmarks.workloads import Workload
from coursecode import svm
from coursecode.kernels import Gaussian

PEERS = {"scikit-learn": "sklearn.svm", "sklearnex": "sklearnex.svm"}
#: A peer is stopped after this many seconds, and its time is reported as a bound.
CAP = 60
PREDICTED_ROWS = 5000


class Entry(NamedTuple):
    """A model's name in scikit-learn, its data and its settings, and a grid to search if any."""

    model: str
    X: Any
    y: Any
    settings: dict[str, Any]
    grid: dict[str, list[Any]] | None = None


class Run(NamedTuple):
    """Seconds to fit and to score up to 5,000 rows, and the values of f."""

    fit: float
    score: float
    values: Any


def _time(model: Any, entry: Entry) -> tuple[Run, Any]:
    """The run, and the fitted model."""
    fitter = GridSearchCV(model, entry.grid, cv=3) if entry.grid else model
    fit = best_time(lambda: fitter.fit(entry.X, entry.y))
    model, some, values = getattr(fitter, "best_estimator_", model), entry.X[:PREDICTED_ROWS], []
    f = model.predict if entry.model == "SVR" else model.decision_function
    score = best_time(lambda: values.append(f(some)), 0.5)
    if isinstance(model, svm.SVM) and len(model.classes_) > 2:
        values.append(-model.machine_(some))  # one for each pair, in LIBSVM's signs
    return Run(fit, score, values[-1]), model


def run_ours(entry: Entry) -> Run:
    """Time this package, and certify its answer."""
    model = getattr(svm, entry.model.replace("SVC", "SVM"))(**entry.settings)
    run, model = _time(model, entry)
    assert model.certify(entry.X, entry.y).ok
    return run


def run_peer(module: str, entry: Entry) -> Run:
    """Time another library. It gets sparse rows as dense ones if that is quicker on a sample."""
    model = getattr(importlib.import_module(module), entry.model)(**entry.settings)
    if entry.model == "SVC":
        model.set_params(decision_function_shape="ovo")
    forms = [entry.X]
    if sparse.issparse(entry.X) and math.prod(entry.X.shape) < 1e8:
        rows = slice(None, None, max(len(entry.y) // 5000, 1))
        forms.append(entry.X.toarray())
        forms.sort(key=lambda X: best_time(lambda: model.fit(X[rows], entry.y[rows]), 1.0))
    return _time(model, entry._replace(X=forms[0]))[0]


def entries(work: Workload, kernel: Any = None, /, **theirs: Any) -> tuple[Entry, Entry]:
    """Our entry and the peers'. The kernel is the workload's Gaussian unless one is given."""
    X, y = work.load()
    gamma, our_grid, their_grid = work.gamma or 1 / X.shape[1], None, None
    if work.search:
        Cs = [work.settings["C"] * factor for factor in (0.1, 1, 10)]
        gammas = [gamma * factor for factor in (0.25, 1, 4)]
        our_grid = {"C": Cs, "kernel": [Gaussian.from_gamma(one) for one in gammas]}
        their_grid = {"C": Cs, "gamma": gammas}
    ours = {"kernel": kernel or Gaussian.from_gamma(gamma)}
    return (
        Entry(work.model, X, y, work.settings | ours, our_grid),
        Entry(work.model, X, y, work.settings | (theirs or {"gamma": gamma}), their_grid),
    )


def _times(ratio: float) -> str:
    return f"{float(f'{ratio:.3g}'):,g}×"


class Race(NamedTuple):
    """Our run, and that of each peer that has the model (None if it was stopped)."""

    description: list[str]
    ours: Run
    peers: dict[str, Run | None]

    @classmethod
    def of(cls, name: str, ours: Entry, theirs: Entry) -> "Race":
        """Time each library in a process of its own."""
        peers = {
            peer: in_new_process(run_peer, module, theirs, cap=CAP + 15)
            for peer, module in PEERS.items()
            if (peer, ours.model) != ("sklearnex", "OneClassSVM")  # it has none
        }
        model = f"{len(set(ours.y))} classes" if ours.model == "SVC" else f"`{ours.model}`"
        setting = "ν = {nu:g}" if "nu" in ours.settings else "C = {C:g}"
        size = "{:,} × {:,}".format(*ours.X.shape)
        description = [name, size, f"{model}, {setting.format(**ours.settings)}"]
        return cls(description, in_new_process(run_ours, ours), peers)

    def speed_up(self, peer: str, field: str) -> float:
        """In "fit" or "score". It is a lower bound if the peer was stopped."""
        run = self.peers[peer]
        return (getattr(run, field) if run else CAP) / getattr(self.ours, field)

    def row(self, field: str) -> list[str]:
        """Our time, our speed-ups, and how far scikit-learn's values of f are from ours."""
        speed_ups = [
            "over " * (self.peers[peer] is None) + _times(self.speed_up(peer, field))
            if peer in self.peers
            else "–"
            for peer in PEERS
        ]
        theirs = self.peers["scikit-learn"]
        apart = f"{np.abs(theirs.values - self.ours.values).max():.1g}" if theirs else "–"
        return [*self.description, duration(getattr(self.ours, field)), *speed_ups, apart]


def report(title: str, races: list[Race], field: str = "fit", mean: bool = True) -> None:
    """Print a table of races."""
    rows = [race.row(field) for race in races]
    if mean:
        columns = ([race.speed_up(p, field) for race in races if p in race.peers] for p in PEERS)
        means = [f"**{geometric_mean(column):.3g}×**" for column in columns]
        rows.append(["geometric mean", "", "", "", *means, ""])
    table(title, ["data", "size", "problem", "our time", *PEERS, "difference in f"], rows)
