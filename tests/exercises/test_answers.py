import itertools
import math
from decimal import Decimal
from fractions import Fraction

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sympy as sp

from coursecode.exercises import answers as a

HALVES = [0.5, Fraction(1, 2), Decimal("0.5"), sp.S.Half, sp.sqrt(4) / 4, "1/2", np.array([0.5])]


@pytest.mark.parametrize("half", HALVES)
def test_a_number_in_any_form(half):
    assert a.as_number(half, "b") == 0.5


@pytest.mark.parametrize("form", [list, tuple, np.array, sp.Matrix, pd.Series])
def test_a_vector_in_any_form(form):
    assert a.as_vector(form([Fraction(1, 4), sp.sqrt(2)]), "w", 2) == pytest.approx([0.25, 2**0.5])


@pytest.mark.parametrize(
    "form", [list, np.array, sp.Matrix, pd.DataFrame, scipy.sparse.csr_array, str]
)
def test_a_matrix_in_any_form(form):
    assert a.as_matrix(form([[1, 2], [3, 4]]), "K", (2, None)).tolist() == [[1, 2], [3, 4]]


def test_infinity_only_where_it_is_allowed():
    assert a.as_number(-sp.oo, "d*", finite=False) == -math.inf
    with pytest.raises(a.Wrong, match="finite"):
        a.as_number(math.inf, "d*")


@pytest.mark.parametrize(
    ("read", "value", "words"),
    [
        (a.as_number, None, "real number, but is None"),
        (a.as_number, 1j, "real number"),
        (a.as_number, sp.Symbol("t"), "real number, but is t"),
        (a.as_number, [1, 2], "one number"),
        (a.as_number, math.nan, "NaN"),
        (a.as_vector, np.eye(2), "should be a vector"),
        (a.as_matrix, [[1, 2], [3]], "rows of one length"),
        (a.as_matrix, [1, 2], "should be a matrix"),
        (a.as_function, 3.0, "without calling it"),
    ],
)
def test_an_unreadable_answer_is_named(read, value, words):
    with pytest.raises(a.Wrong, match=f"^answer .*{words}"):
        read(value, "answer")


def test_choices():
    assert a.as_choice(np.True_, "valid", [True, False]) is True
    assert a.as_choice(-1.0, "label", [1, -1]) == -1
    with pytest.raises(a.Wrong, match="one of 'min', 'max'"):
        a.as_choice("saddle", "kind", ["min", "max"])


def test_formulas_are_compared_by_value_and_symbols_by_name():
    beta, theirs = sp.Symbol("beta", real=True), sp.Symbol("beta")
    for form in [(theirs + 1) ** 2, "beta^2 + 2*beta + 1"]:
        assert a.same_formula(a.as_expression(form, "θ", [beta]), sp.expand((beta + 1) ** 2))
    assert not a.same_formula(abs(beta), beta)
    assert a.same_formula(abs(beta), beta, low=0)
    assert not a.same_formula(-sp.oo, beta)
    with pytest.raises(a.Wrong, match="depends on w"):
        a.as_expression(sp.Symbol("w") * theirs, "θ", [beta])


def test_a_function_cannot_change_the_checkers_data():
    def double(X):
        X *= 2
        return X

    X = np.ones(2)
    assert a.as_function(double, "double")(X).tolist() == [2, 2]
    assert X.tolist() == [1, 1]


def test_an_exception_is_shown_with_the_students_line():
    def solve(K):
        return np.linalg.inv(K)

    with pytest.raises(a.Wrong, match=r"(?s)Your solve raised LinAlgError.*return np.linalg.inv"):
        a.as_function(solve, "solve")(np.zeros((2, 2)))


@pytest.mark.parametrize(
    "function", [lambda: ..., lambda: (1, {"b": np.array([0, ...])}), lambda: 2 * ...]
)
def test_a_function_with_a_blank_is_not_attempted(function):
    with pytest.raises(a.Blank):
        a.as_function(function, "f")()


@pytest.mark.parametrize(
    ("text", "number"),
    [("1/24", 1 / 24), ("√3", 3**0.5), ("−inf", -math.inf), ("α* = 2^-1", 0.5), (" 1e-3 ", 0.001)],
)
def test_a_number_as_on_paper(text, number):
    assert a.as_number(text, "x", finite=False) == number


def test_zero_is_the_zero_vector_but_no_other_number_is_a_vector():
    assert a.as_vector("0", "w", 3).tolist() == [0, 0, 0]
    with pytest.raises(a.Wrong, match="3 entries"):
        a.as_vector(1, "w", 3)


@pytest.mark.parametrize(
    "points", [{(3, 4), (1, 2)}, sp.FiniteSet((3, 4), (1, 2)), "{(1, 2), (3, 4)}", "1, 2; 3, 4"]
)
def test_points_as_a_set(points):
    assert a.as_points(points, "points", 2).tolist() == [[1, 2], [3, 4]]


def test_a_set_is_not_a_vector():
    with pytest.raises(a.Wrong, match="has no order"):
        a.as_vector({1, 2}, "w", 2)


@pytest.mark.parametrize("text", ["", " ", "...", "(1, …)"])
def test_an_empty_field_is_not_attempted(text):
    with pytest.raises(a.Blank):
        a.as_vector(text, "w")


class Awkward:
    def __getattr__(self, name):
        raise RuntimeError(name) if name == "tolist" else AttributeError(name)

    def __repr__(self):
        raise RuntimeError


def junk():
    endless = []
    endless.append([endless])
    x = sp.Symbol("x")
    yield from [endless, itertools.count(), (1 / n for n in [0]), Awkward(), 10**5000, "(" * 900]
    yield from [cp.Variable(2), pd.NA, sp.zoo, sp.Function("f")(x), x > 0, "9^9^9", np, "1 2"]


@pytest.mark.parametrize(
    "read",
    [
        a.as_number,
        a.as_vector,
        a.as_matrix,
        lambda value, name: a.as_points(value, name, 2),
        lambda value, name: a.as_choice(value, name, [True, False]),
    ],
)
def test_junk_of_any_type_is_wrong(read):
    for value in junk():
        with pytest.raises(a.Wrong, match="answer"):
            read(value, "answer")


def test_junk_is_no_formula():
    x = sp.Symbol("x", real=True)
    for value in junk():
        with pytest.raises(a.Wrong):
            a.require(a.same_formula(a.as_expression(value, "θ", [x]), x), "They differ.")


def test_text_is_never_run(tmp_path):
    text = f"open({str(tmp_path / 'made')!r}, 'w')"
    for value in [text, [text]]:
        with pytest.raises(a.Wrong):
            a.as_expression(value, "θ", [])
        with pytest.raises(a.Wrong):
            a.as_number(value, "x")
    assert not list(tmp_path.iterdir())


def test_a_formula_may_have_rounded_constants():
    x = sp.Symbol("x", real=True)

    def passes(text):
        return a.same_formula(a.as_expression(text, "θ", [x]), x / 3 - sp.sqrt(3) * x**2)

    assert passes("0.333x - 1.73x^2")
    assert passes("θ(x) = x/3 - √3 x²")
    assert not passes("0.33x - 1.73x^2")
    assert not passes("0.333x - 1.74x^2")


@pytest.mark.parametrize(
    "text",
    [
        "-1/2 -1/2 3",
        "[-.5 -.5 3]",
        "-1/2, -1/2; 3",
        "w3 = 3, w1 = -1/2, w2 = -.5",
        "α₁=α₂=−½, α₃=3",
        "-1/2, -1/2 and 3",
        "w1 ≈ -0.5, w2 ≈ -0.5 and w3 = 3",
        "w = (1 - 3/2, -2/4, 3) = (-1/2, -1/2, 3)",
    ],
)
def test_a_vector_typed_as_on_paper(text):
    assert a.as_vector(text, "w", 3).tolist() == [-0.5, -0.5, 3]


@pytest.mark.parametrize("text", ["≈ 0.25", "γ ≈ .25", "3/4 - 1/2 = 1/4", "γ = 2/8 = 1/4 ≈ 0.3"])
def test_the_last_exact_value_of_a_chain_is_the_answer(text):
    assert a.as_number(text, "γ") == 0.25


@pytest.mark.parametrize("text", ["(a) yes (b) no (c) no", "a) yes, b) no and c) no"])
def test_a_list_may_have_its_parts_lettered(text):
    assert a.as_list(text, "answers", 3) == ["yes", "no", "no"]


@pytest.mark.parametrize("text", ["(1, 2) (3, 4) and (5, 6)", "(1,2)(3,4), and ((1+4)(1), 6)"])
def test_points_typed_as_on_paper(text):
    assert a.as_points(text, "points", 2).tolist() == [[1, 2], [3, 4], [5, 6]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1 1/2", "at '1/2'"),
        ("0, 2½", "at '½'"),
        ("±2", "write out each value"),
        ("2, 1/3 ≈ 0.333", "a value alone"),
        ("0.666...", "Leave out the dots"),
        ("w1 = 1, w3 = 2", "could not be read"),
        ("w1 = 1, b2 = 2", "could not be read"),
    ],
)
def test_text_with_two_meanings_is_not_guessed_at(text, words):
    with pytest.raises(a.Wrong, match=words):
        a.as_vector(text, "w")
