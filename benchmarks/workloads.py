"""The fits that are timed: some data, a model and its settings.

``TUNING`` may be profiled and tuned to. ``HELD_OUT`` is only for reporting. Once a change has been
guided by one of its fits, move that fit to ``TUNING`` and put a new one in its place.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from sklearn import datasets

from benchmarks import data
from benchmarks.data import fashion, generated, in_two, keel, libsvm, table


class Workload(NamedTuple):
    """``gamma`` is the Gaussian's 1/2σ². None stands for 1 over the number of features."""

    load: Callable[[], data.Data]
    settings: dict[str, Any]
    gamma: float | None = None
    model: str = "SVC"
    #: Whether to time a grid search, in three folds, around this C and gamma.
    search: bool = False


def svc(load: Callable[[], data.Data], C: float, gamma: float | None = None) -> Workload:
    """A classifier."""
    return Workload(load, {"C": C}, gamma)


def svr(load: Callable[[], data.Data], C: float, gamma: float | None = None) -> Workload:
    """A regression with ε = 0.1, on standardised targets."""
    return Workload(load, {"C": C}, gamma, "SVR")


def one_class(load: Callable[[], data.Data], nu: float, gamma: float | None = None) -> Workload:
    """A one-class SVM."""
    return Workload(load, {"nu": nu}, gamma, "OneClassSVM")


TUNING = {
    "moons": svc(lambda: data.moons(50_000), 1, 1),
    "magic": svc(lambda: keel("magic"), 10),
    "a9a": svc(lambda: libsvm("a9a"), 1, 0.05),
    "w8a": svc(lambda: libsvm("w8a"), 10, 0.05),
    "generated, 20 features": svc(lambda: generated(5000, 20), 1),
    "generated, 50 features": svc(lambda: generated(20_000, 50), 1),
    "generated, 200 features": svc(lambda: generated(10_000, 200), 1),
    "generated, 4% noise": svc(lambda: generated(15_000, 80, flip_y=0.08), 3),
    "generated, 10 classes": svc(lambda: generated(20_000, 30, 10, seed=1), 1),
    "enlarged digits": svc(lambda: data.large_digits(10_000), 10, 0.02),
    "fashion, odd or even": svc(lambda: in_two(fashion("train")), 10, 0.02),
    "letter": svc(lambda: keel("letter"), 10),
    "letter, odd or even": svc(lambda: in_two(keel("letter")), 10, 0.5),
    "penbased": svc(lambda: keel("penbased"), 1),
    "phoneme": svc(lambda: keel("phoneme"), 100, 1),
    "twonorm": svc(lambda: keel("twonorm"), 0.1),
    "page-blocks0": svc(lambda: keel("page-blocks0", "imbalanced"), 1000),
    "magic, large C": svc(lambda: tuple(a[::3] for a in keel("magic")), 1000),
    "far-apart blobs": svc(lambda: data.blobs(5000, 10, 2, spread=1), 1),
    "30 blobs": svc(lambda: data.blobs(5100, 12, 30, spread=3), 1),
    "fashion, 6,000": svc(lambda: fashion("train", 6000), 1, 0.01),
    "phoneme, grid search": svc(lambda: keel("phoneme"), 10)._replace(search=True),
    "diamonds": svr(lambda: table("ggplot2", "diamonds", "price"), 1),
    "friedman": svr(lambda: data.friedman(10_000, 10), 10),
    "magic, one class": one_class(lambda: keel("magic"), 0.1),
    "generated, one class": one_class(lambda: generated(10_000, 50), 0.5),
}

_lending = partial(table, "modeldata", "lending_club", "Class")
_insurance = partial(table, "Ecdat", "HI", "whi", "wght", most=22_272)
_crashes = partial(table, "DAAG", "nassCDS", "dvcat", "caseid", "weight", most=10_000)
_hotel = partial(
    table, "modeldata", "hotel_rates", "avg_price_per_room", "arrival_date", "agent", "company",
    "country",
)  # fmt: skip
_deliveries = partial(table, "modeldata", "deliveries", "time_to_delivery")
_computers = partial(table, "Ecdat", "Computers", "price")
_churn = partial(table, "modeldata", "mlc_churn", "churn", "state")

HELD_OUT = {
    "chessboard": svc(lambda: data.chessboard(20_000), 1000, 2),
    "ring": svc(lambda: keel("ring"), 1),
    "mushroom": svc(lambda: keel("mushroom"), 1, 0.1),
    "Caravan": svc(lambda: table("ISLR", "Caravan", "Purchase"), 10),
    "lending_club": svc(_lending, 1),
    "HI": svc(_insurance, 0.1),
    "HI, narrow": svc(_insurance, 10, 0.5),
    "generated, 5% positive": svc(lambda: generated(30_000, 12, seed=2, weights=[0.95]), 100),
    "generated, 800 features": svc(lambda: generated(6000, 800, seed=3), 1),
    "nassCDS": svc(_crashes, 1),
    "satimage": svc(lambda: keel("satimage"), 10, 0.2),
    "optdigits": svc(lambda: keel("optdigits"), 1),
    "texture": svc(lambda: keel("texture"), 100),
    "fashion": svc(lambda: fashion("t10k"), 10, 0.01),
    "generated, 30 classes": svc(lambda: generated(15_000, 24, 30, seed=4), 3),
    "mlc_churn, grid search": svc(_churn, 10)._replace(search=True),
    "hotel_rates": svr(_hotel, 1),
    "deliveries": svr(_deliveries, 10),
    "Computers": svr(_computers, 100, 0.1),
    "satimage, one class": one_class(lambda: keel("satimage"), 0.05),
    "HI, one class": one_class(_insurance, 0.2, 0.1),
    "lending_club, one class": one_class(_lending, 0.5),
}


def _far_apart() -> data.Data:
    """So few support vectors that LIBSVM has next to nothing to compute."""
    return datasets.make_blobs(1200, centers=[(-4, 0), (4, 0)], random_state=0)


SMALL = {
    "moons, 200": svc(lambda: data.moons(200), 1, 1),
    "heart_scale": svc(lambda: libsvm("heart_scale"), 1),
    "svmguide2": svc(lambda: libsvm("svmguide2", scaled=True), 2, 0.5),
    "breast cancer": svc(lambda: data.bundled(datasets.load_breast_cancer), 1),
    "moons, 1,000": svc(lambda: data.moons(1000), 1, 1),
    "generated, 20 features": svc(lambda: generated(1000, 20), 1),
    "digits": svc(lambda: data.bundled(datasets.load_digits), 1),
    "generated, 100 features": svc(lambda: generated(2000, 100), 1),
    "far-apart blobs": svc(_far_apart, 1, 0.05),
    "svmguide1": svc(lambda: libsvm("svmguide1", scaled=True), 2, 2),
}
LINEAR = {
    "generated": svc(lambda: generated(20_000, 50), 1),
    "far-apart blobs": svc(_far_apart, 1),
    "documents": svc(lambda: data.documents(8000), 1),
    "german.numer, unscaled": svc(lambda: libsvm("german.numer"), 1),
    "breast cancer, unscaled": svc(lambda: datasets.load_breast_cancer(return_X_y=True), 100),
}
