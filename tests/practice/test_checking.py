"""Answers as students give them, and what they are told."""

import re
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

from coursecode.formulas import read
from coursecode.practice import KINDS, draw_problem, page


def key(problem):
    return {field.name: field.answer for field in problem.fields}


@pytest.mark.parametrize("kind", KINDS)
def test_right_answers_pass_exact_or_rounded_and_others_fail(kind, drawn):
    for problem in drawn(kind)[:15]:
        assert problem.check(**key(problem))
        for field in (f for f in problem.fields if not f.choices and not f.variables):
            value = np.array(read(field.answer).value())
            rounded = np.vectorize(lambda x: float(f"{x:.3g}"))(value)
            assert problem.check_each({field.name: rounded})[field.name], (problem.seed, field)
            value.flat[-1] += 0.02 * max(abs(value.flat[-1]), 0.1)
            assert problem.check_each({field.name: value})[field.name].status == "failed"


@pytest.mark.parametrize("kind", KINDS)
def test_junk_fails_and_a_blank_is_not_attempted(kind):
    problem = draw_problem(kind, 1)
    junk = ["1 +", "__import__('os')", "1/0", "x = = 2", "9^9^9", {}, object(), [[1], [2, 3]], []]
    for value in [*junk, float("nan"), 10**5000, lambda *_: 1 / 0, "x" * 5000, {1, 2}]:
        assert {
            v.status for v in problem.check_each(dict.fromkeys(key(problem), value)).values()
        } == {"failed"}
    for blank in ["", " ", ..., None]:
        assert problem.check(**dict.fromkeys(key(problem), blank)).status == "not attempted"
    assert problem.check(**dict([*key(problem).items()][1:])).status == "not attempted"


# The problems are stated in tests/practice/released.json.
SLIPS = [
    ("margin", 1, "margins", "5, -1, -3, 16", "Multiply each by its label"),
    ("margin", 1, "gamma", "1/10", "not by its square"),
    ("margin", 1, "gamma", "0.32", "three significant figures"),
    ("lagrange", 1, "beta", "4/3", "f + βh, not f − βh"),
    ("lagrange", 1, "w", (2, -1), "no constraint"),
    ("dual-function", 1, "alpha", -7, "may not be negative"),
    ("dual-function", 1, "theta", "-alpha^2/2 - alpha - 1", "constant term of g"),
    ("dual-function", 1, "theta", "alpha^2/2 - 1", "f alone"),
    ("dual-function", 1, "theta", "-alpha^2/2 - 7alpha - 1 + alpha^3/1000", "this is not"),
    ("kkt", 1, "w", "(-4, 0)", "breaks a constraint"),
    ("kkt", 2, "alpha", "(-6, 18)", "is negative"),
    ("hard-margin", 1, "w", "(2/3, -2/3)", "sign is reversed"),
    ("hard-margin", 1, "w", "(-1, 1)", "direction is right"),
    ("hard-margin", 1, "gamma", "3sqrt(2)/2", "whole strip"),
    ("feature-map", 2, "phi", "(1, 11x, 9x^2)", "square root"),
    ("feature-map", 2, "phi", "(sqrt(11)x, 3x^2)", "constant"),
    ("feature-map", 2, "phi", "(1, sqrt(6)x, 3x^2)", "coefficient of x z"),
    ("feature-map", 2, "phi", "(1 + 3x^2, sqrt(11)x)", "cross terms"),
    ("feature-map", 2, "phi", "(1, sqrt(11)|x|, 3x^2)", "does not have"),
    ("polynomial-svm", 1, "K", "[2, 0, 2; 0, 6, 2; 2, 2, 3]", "not squared"),
    ("polynomial-svm", 1, "score", "48/23", "left out the offset"),
    ("kernel-or-not", 1, "is_kernel", True, "Look at the determinant"),
    ("soft-margin", 2, "b", 0, "need not lie on the margin"),
    ("soft-margin", 2, "xi", "1, 0, 0, -3", "never negative"),
    ("soft-margin", 1, "alpha", "C/2, C, C/2, C", "Σαᵢyᵢ = 0"),
    ("smo-step", 1, "t", "3/5", "out of the box"),
    ("smo-step", 1, "v", "(1, 1, 1/2, 1/2)", "signed"),
]


@pytest.mark.parametrize(("kind", "seed", "name", "value", "words"), SLIPS)
def test_a_likely_slip_is_named(kind, seed, name, value, words):
    verdict = draw_problem(kind, seed, version=1).check(**{name: value})
    assert verdict.status == "failed"
    assert words in verdict.message


x, alpha = sp.symbols("x alpha")
OTHER_FORMS = [
    ("margin", 1, "gamma", "γ = 1/√10"),
    ("lagrange", 1, "w", [Fraction(8, 3), sp.Rational(-4, 3)]),
    ("dual-function", 1, "theta", "θ_D(α) = -(α + 2)²/4 - α²/4 - 6α"),
    ("dual-function", 1, "theta", -(alpha**2) / 2 - 7 * alpha - 1),
    ("dual-function", 1, "theta", lambda a: -a * a / 2 - 7 * a - 1),
    ("feature-map", 2, "phi", "φ(x) = [3x², -3.32x, 1]"),
    ("feature-map", 2, "phi", "(1, sqrt(6) x, 3x^2, sqrt(5) x)"),
    ("feature-map", 2, "phi", "((1 + 3x^2)/√2, (1 - 3x^2)/√2, √11x)"),
    ("feature-map", 2, "phi", [1, sp.sqrt(11) * x, 3 * x**2]),
    ("feature-map", 2, "phi", lambda x: np.array([1, 11**0.5 * x, 3 * x**2])),
    ("polynomial-svm", 1, "K", "(4, 0, 4), (0, 36, 4), (4, 4, 9)"),
    ("feature-map", 5, "phi", "1, 2x^(1), 2x^(2), 2(x^(1))^2, 2√2x^(1)x^(2), 2(x^(2))^2"),
    ("feature-map", 5, "phi", "1, 2x⁽¹⁾, 2x^{(2)}, 2(x⁽¹⁾)², 2√2x⁽¹⁾x⁽²⁾, 2(x⁽²⁾)²"),
    ("soft-margin", 1, "alpha", "(3/2, C, 3C/4, C)"),
    ("soft-margin", 1, "alpha", "α₁ = α₃ = 3/2, α₂ = α₄ = C"),
    ("kernel-or-not", 1, "K", "[1 7; 7 7]"),
    ("kernel-or-not", 1, "K", "1 7; 7 7"),
    ("kernel-or-not", 1, "is_kernel", False),
    ("kernel-or-not", 1, "is_kernel", "No"),
]


@pytest.mark.parametrize(("kind", "seed", "name", "value"), OTHER_FORMS)
def test_any_form_of_a_right_answer_passes(kind, seed, name, value):
    verdict = draw_problem(kind, seed, version=1).check_each({name: value})[name]
    assert verdict, verdict


def test_a_feature_map_may_have_rounded_roots(drawn):
    for problem in drawn("feature-map")[:25]:
        exact = key(problem)["phi"]
        rounded = re.sub(r"\d*√\d+", lambda root: f"{read(root[0]).value():.3g}", exact)
        assert problem.check_each({"phi": rounded})["phi"], rounded


@pytest.mark.parametrize("kind", KINDS)
def test_the_mathematics_is_plain_tex(kind, drawn):
    """Paper and every kind of notebook can set it."""
    for problem in drawn(kind)[:40]:
        text = problem.statement + "\n" + problem.solution_markdown()
        formulas = re.findall(r"\$\$.+?\$\$|\$.+?\$", text, flags=re.DOTALL)
        assert all(f.isascii() and f.count("{") == f.count("}") for f in formulas), formulas
        assert not re.search(r"\+ -|- -|\d\.\d|\^\^|\\text|Fraction|None\$", text), text


def test_a_notebook_shows_the_question_and_how_to_answer():
    problem = draw_problem("kkt", 1)
    for shown in (problem._repr_markdown_(), repr(problem)):
        assert "check(w=..., alpha=..., p_star=...)" in shown
        assert "14" not in shown  # a multiplier
    assert "(6, 14)" in repr(problem.solution())
    with pytest.raises(TypeError, match="asks for w, alpha, p_star, not beta"):
        problem.check(beta=1)


@pytest.mark.parametrize(
    ("kind", "seed", "version", "words"),
    [
        ("KKT", 1, 1, "Choose from"),
        ("kkt", -1, 1, "seed"),
        ("kkt", 1.5, 1, "seed"),
        ("kkt", 1, 99, "later release"),
    ],
)
def test_a_problem_that_does_not_exist_is_refused(kind, seed, version, words):
    with pytest.raises(ValueError, match=words):
        draw_problem(kind, seed, version=version)
    assert "names no problem" in page.opened(f"practice-{kind}-v{version}-{seed}")["refusal"]


def test_typed_text_stays_text_in_the_page():
    reply = page.verdicts("practice-kkt-v1-1", {"w": "<img src=x>", "p_star": "10"})
    assert reply["failed"] == ["w"]
    assert "<img" not in reply["message"]
    assert page.understood("practice-kkt-v1-1", "w", "<img src=x>") == ""


def test_answers_may_be_given_in_order():
    problem = draw_problem("kkt", 1, version=1)
    assert problem.check((-1, 0), "(6, 14)", p_star=10)
    assert not problem.check("(6, 14)", (-1, 0), 10)
    with pytest.raises(TypeError, match="once: check"):
        problem.check((-1, 0), w=(-1, 0))
