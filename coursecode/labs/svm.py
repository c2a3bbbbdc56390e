"""What the labs that train an SVM share: the fit, its picture and its certificate."""

import math

import numpy as np
from numpy.typing import ArrayLike

from coursecode.kernels import Kernel, Linear
from coursecode.labs.marks import Array
from coursecode.labs.markup import number
from coursecode.labs.plot import Plot
from coursecode.labs.scene import Scene
from coursecode.qp import Classifier, ConvergenceError, NotSeparableError, fit_classifier

__all__ = ["TEN_EXAMPLES", "certify", "draw_strip", "fit", "separable"]

#: The examples of chapters 1 and 5, and their labels.
TEN_EXAMPLES = (
    np.array([[3, 5], [7, 1], [5, 5], [4, 7], [7, 4], [2, 2], [0, 3], [3, 0], [0, 1], [1, 0]]),
    np.repeat([1, -1], 5),
)

#: A new setting may send many free multipliers to their bounds, each with a linear solve of its
#: own. With more than this many, starting afresh is quicker than starting from the last answer.
MOST_FREE_KEPT = 200

ONE_CLASS = (
    "An SVM needs examples of both classes. With only one, f can be a constant that gives every "
    "point that label, and there is no boundary to find."
)
COINCIDENT = (
    "Two examples with opposite labels are in the same place. No function can be positive and "
    "negative there, so no hard margin exists, whatever the kernel."
)
HULLS_MEET = (
    "No straight line separates these classes: a weighted average of the discs is also a weighted "
    "average of the squares. So the hard-margin problem has no solution."
)
HULLS_MEET_IN_FEATURE_SPACE = (
    "With these features, the convex hulls of the two classes meet (or come too close to tell). "
    "So no hard margin can be found."
)
NOT_CERTIFIED = (
    "The solver could not certify an answer, so none is drawn. This happens when opposite classes "
    "almost touch and the multipliers grow very large."
)
NO_BOUNDARY = (
    "Here the best w is 0: no boundary does better than a constant f, which gives every point the "
    "same value."
)


def fit(
    scene: Scene, X: Array, y: ArrayLike, kernel: Kernel | None = None, C: float = math.inf
) -> Classifier | None:
    """Train an SVM, by default linear with a hard margin, starting from the lab's last answer.

    If there is no solution, this tells the reader why and returns None.
    """
    y, last_alpha = np.asarray(y), scene.state.saved.pop("last_alpha", None)
    if len(set(y.tolist())) < 2:
        scene.say(ONE_CLASS)
        return None
    if math.isinf(C) and set(map(tuple, X[y > 0])) & set(map(tuple, X[y < 0])):
        scene.say(COINCIDENT)
        return None
    start = None if last_alpha is None else np.array(last_alpha)
    if start is not None and scene.state.event.action == "set":
        start = start if np.sum((start > 0) & (start < C)) <= MOST_FREE_KEPT else None
    try:
        f = fit_classifier(X, y, kernel, C, start)
    except NotSeparableError:
        in_the_plane = X.shape[1] == 2 and (kernel is None or isinstance(kernel, Linear))
        scene.say(HULLS_MEET if in_the_plane else HULLS_MEET_IN_FEATURE_SPACE)
        return None
    except ConvergenceError:
        scene.say(NOT_CERTIFIED)
        return None
    if math.isinf(f.solution.margin):
        scene.say(NO_BOUNDARY)
    scene.state.saved["last_alpha"] = f.solution.alpha
    return f


def draw_strip(plot: Plot, f: Classifier, tinted: bool = True) -> None:
    """A linear classifier's boundary and margins, with a ring on each support vector."""
    w, b = np.asarray(f.solution.w), f.solution.b
    if tinted:
        plot.strip(w, b, 1)
    plot.line(w, b, label="boundary")
    for level in (-1, 1):
        plot.line(w, b - level, "grey", "dashed", label="f = ±1")
    plot.dots(f.problem.X[f.support], "ink", "ring", label="support vector")


def certify(scene: Scene, f: Classifier | None) -> None:
    """Show the evidence that f is optimal: the two objectives, their gap and the KKT conditions."""
    if f is None:
        scene.readout("certificate", "no solution")
        return
    certificate = f.certificate
    scene.readout("primal objective", certificate.primal)
    scene.readout("dual objective", certificate.dual)
    scene.readout("duality gap", number(certificate.gap), holds=certificate.ok)
    scene.readout("KKT conditions", "hold" if certificate.kkt.ok else "fail", certificate.kkt.ok)


def separable(X: Array, y: ArrayLike) -> bool:
    """Whether a hyperplane is found that separates the examples."""
    try:
        fit_classifier(X, y)
    except (NotSeparableError, ConvergenceError):
        return False
    return True
