"""Notation that could be misread is read as on paper, or refused with what to type."""

import re

import pytest
import sympy as sp

from coursecode.duality import Problem, TooLargeError
from coursecode.homework.page import respond
from coursecode.mercer import is_kernel


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        ("min x^(1/3) s.t. x >= -8", "Say whether x may be negative"),
        ("min y s.t. (x - 1)^(2/5) <= y, x >= 0", "abs(x - 1)^(2/5)"),
        ("min x^2 s.t. a^T x = 1", "a is written as a vector"),
        ("min x^2 s.t. dot(a, x) = 1", "a is written as a vector"),
        ("min ||w||^2 s.t. w·x >= 1", "w is written as a vector"),
        ("min ||Ax - b||^2", "A is written as a vector or a matrix"),
        ("min x^2 + y^2 s.t. x + y >= 1, x, y", "Expected a relation"),
        ("min w^2 s.t. y_i (w x_i + b) >= 1, i = 1, 2", "Write out each"),
        ("min x_1 s.t. x_i <= x_{i+1}, i = 1, 2", "Write out each"),
        ("min x_i s.t. x_i >= 1, i = 1, 2", "Write out each"),
        ("min x_1 s.t. x_i >= 1, i = 1, 3", "Write out each"),
    ],
)
def test_what_could_be_misread_is_refused(problem, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        Problem(problem)


def test_the_advice_about_an_odd_root_can_be_followed():
    with pytest.raises(ValueError, match="real root") as refusal:
        Problem("min x^(1/3) s.t. x >= -8")
    root = str(refusal.value).partition("real root as ")[2]
    assert Problem(f"min {root} s.t. x >= -8").check(p_star=-2, w=-8).ok
    assert Problem("min x^(1/3) s.t. x >= 8").check(p_star=2).ok


@pytest.mark.parametrize(
    ("f", "outside"),
    [("x^2/x", 0), ("(x^2 - 1) (x - 1)/(x - 1)", 1), ("sqrt(x)^2", -1), ("exp(log(x))", 0)],
)
def test_cancelling_does_not_widen_the_domain(f, outside):
    assert Problem(f).theta_P([outside]) == float("inf")
    assert Problem(f).theta_P([2]) < 4


def test_a_constraint_for_each_index():
    p = Problem(
        "min 1/2 x^T P x + q^T x s.t. -1 <= x_i <= 1, i = 1, 2, 3 "
        "where P = [13 12 -2; 12 17 6; -2 6 12], q = (-22, -14.5, 13)"
    )
    assert p.check_kkt("1, 1/2, -1", [0, 1, 0, 0, 2, 0]).ok


@pytest.mark.parametrize(
    ("constraints", "dual"),
    [
        ("x >= 1", "λ - λ^2/4"),
        ("x = 1", "-mu - mu^2/4"),
        ("x >= 1", sp.sympify("u - u**2/4")),
        ("x >= 1, y >= 2", "λ_1 + 2λ₂ - (lambda1^2 + λ2^2)/4"),
        ("x >= 1, y = 2", "λ - 2ν - (λ^2 + ν^2)/4"),
        ("x >= 1, y = 2", "α - 2μ - (α^2 + μ^2)/4"),
    ],
)
def test_multipliers_may_have_other_letters(constraints, dual):
    assert Problem(f"min x^2 + y^2 s.t. {constraints}").check(dual=dual).ok
    assert Problem(f"min 2x^2 + y^2 s.t. {constraints}").check(dual=dual).ok is False


def test_letters_that_could_be_either_multiplier_are_refused():
    with pytest.raises(ValueError, match="Call the multipliers alpha, beta"):
        Problem("min x^2 + y^2 s.t. x >= 1, y = 2").check(dual="λ - 2μ - (λ^2 + μ^2)/4")


@pytest.mark.parametrize(("root", "ok"), [("1.414", True), ("1.41", True), ("1.424", False)])
def test_a_rounded_root_in_a_feature_map(root, ok):
    assert is_kernel("(1 + xz)^2").check(features=f"(1, {root} x, x^2)").ok is ok


def test_a_sign_may_be_the_last_entry_of_each_point():
    typed = {"X": "(1,1,+), (-1,1,-),(0,-1,-)", "w": "(1, 1/2)", "b": "-1/2"}
    assert respond("svm", "check", typed)["status"] == "passed"


@pytest.mark.parametrize(
    ("form", "typed", "words"),
    [
        ("problem", {"problem": "min x^14"}, "Try a smaller problem."),
        ("svm", {"X": str([*range(31)]), "y": "+ -"}, "Give 2 to 30 points."),
        (
            "svm",
            {"X": "0, 1, 2, 3, 4, 5, 6", "y": "+ - + - + + -", "kernel": "exp(-(x - z)^2/2)"},
            "would fill pages. Use fewer points.",
        ),
    ],
)
def test_the_page_gives_no_advice_about_python(form, typed, words):
    assert respond(form, "solve", typed)["message"].endswith(words)


def test_python_users_keep_that_advice():
    with pytest.raises(TooLargeError, match="In Python, check_kkt"):
        Problem("min x^14").solve()


@pytest.mark.parametrize(
    ("domain", "holds"), [("{1, 2, ..., N}", True), ("{1,2,3,…}", True), ("{0, 1, ..., n}", False)]
)
def test_a_domain_that_counts_up_to_any_number(domain, holds):
    # With 0, the Gram matrix of 0 and 1 is [[0, 1], [1, 1]].
    assert is_kernel("gcd(x, z)", domain).holds is holds


@pytest.mark.parametrize(
    ("form", "typed"),
    [
        ("problem", {"problem": "min x^2 + 1 s.t. x >= 2", "p_star": "p* = 2^2 + 1 = 5"}),
        ("problem", {"problem": "max x + y s.t. x^2 + y^2 <= 4", "point": "x ≈ 1.41 and y ≈ 1.41"}),
        ("kernel", {"k": "|x - z|", "holds": "no", "points": "0 and 1"}),
        ("svm", {"X": "(0, 0), (1, 1)", "y": "- +", "alpha": "1 and 1", "margin": "1/√2 ≈ 0.7"}),
    ],
)
def test_an_answer_may_come_with_its_working(form, typed):
    assert respond(form, "check", typed)["status"] == "passed"
