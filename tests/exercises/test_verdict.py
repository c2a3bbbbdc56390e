import re
import subprocess
import sys
from pathlib import Path

import pytest

from coursecode import chapters
from coursecode.exercises import Status, check, hand_in, judge, registry
from coursecode.exercises.answers import as_number, checker
from coursecode.exercises.verdict import judge_with

GOOD = """
from coursecode.exercises.answers import as_number, checker, require

@checker("half-of-one")
def half(x):
    require(x != "<b>", "<b> is markup.")
    require(as_number(x, "x") == 0.5, "Twice x should be 1.")
    return "Twice x is 1."
"""


@pytest.fixture(autouse=True)
def add_chapter(tmp_path, monkeypatch):
    """A book with one good chapter, and a way to add others."""

    def add(name, source):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").touch()
        (tmp_path / name / "checks.py").write_text(source)

    add("trial_good", GOOD)
    monkeypatch.setattr(chapters, "__path__", [str(tmp_path)])
    monkeypatch.setattr(registry, "_checkers", {})
    monkeypatch.setattr(registry, "_modules", {})
    yield add
    for name in [name for name in sys.modules if name.startswith("coursecode.chapters.trial_")]:
        del sys.modules[name]


def test_the_three_outcomes_are_shown_though_another_chapter_is_broken(add_chapter, capsys):
    add_chapter("trial_broken", "def (")
    for answer in [0.5, 2, [...]]:
        check("half-of-one", answer)
    assert capsys.readouterr().out.splitlines() == [
        "✓ half-of-one: passed. Twice x is 1.",
        "✗ half-of-one: failed. Twice x should be 1.",
        "○ half-of-one: not attempted. Replace each ... with your answer.",
    ]


def test_only_a_pass_is_true():
    assert [bool(judge("half-of-one", x)) for x in [0.5, 2, ...]] == [True, False, False]


def test_a_mistyped_id_suggests_the_nearest():
    with pytest.raises(ValueError, match="Did you mean 'half-of-one'"):
        check("half_of_on", 0.5)


def test_the_wrong_number_of_answers_shows_the_call():
    verdict = judge("half-of-one", 1, 2)
    assert verdict.status is Status.FAILED
    assert 'check("half-of-one", x)' in verdict.message


def test_messages_stay_text():
    assert "&lt;b&gt; is markup" in judge("half-of-one", "<b>")._repr_html_()


def test_a_checker_that_cannot_be_loaded_does_not_fail_the_student(add_chapter):
    add_chapter("trial_broken", '@checker("in-a-broken-file")\ndef (')
    verdict = judge("in-a-broken-file", 1)
    assert verdict.status is Status.NOT_CHECKED
    assert "trial_broken.checks raised SyntaxError" in verdict.message


def test_a_bug_in_a_checker_does_not_fail_the_student():
    checker("buggy")(lambda x: {}["key"])
    verdict = judge("buggy", 1)
    assert verdict.status is Status.NOT_CHECKED
    assert "KeyError" in verdict.message
    assert not verdict


def test_an_id_cannot_be_taken_twice():
    with pytest.raises(ValueError, match="already belongs to coursecode.chapters.trial_good"):
        checker("half-of-one")(lambda x: None)
    checker("mine")(lambda x: "First.")
    with pytest.raises(ValueError, match="already belongs"):
        checker("mine")(lambda x: "Second.")
    assert judge("mine", 1).message == "First."


def test_an_id_shared_by_two_chapters_is_reported(add_chapter):
    add_chapter("trial_twin", GOOD)
    with pytest.raises(registry.LoadError, match="already belongs"):
        registry.registered()


def test_a_notebook_cell_can_be_edited_and_run_again():
    notebook = {"__name__": "__main__", "checker": checker}
    for word in ["First", "First", "Second"]:
        exec(f"@checker('mine')\ndef mine(x):\n    return '{word}'", notebook)
        assert judge("mine", 1).message == word


def test_the_books_checkers_load_with_numpy_alone():
    program = """
import sys
from pathlib import Path
from coursecode.exercises import check
check("margins-by-hand", 4, "4/5", [0.75, 1], -0.5)
heavy = {"IPython", "sympy", "scipy", "sklearn", "numba", "cvxpy", "matplotlib", "nbformat"}
print(sorted(heavy & set(sys.modules)))
"""
    command = [sys.executable, "-X", "utf8", "-c", program]
    verdict, loaded = subprocess.check_output(command, encoding="utf-8").splitlines()
    assert verdict.startswith("✓ margins-by-hand: passed.")
    assert loaded == "[]"


def test_the_manuals_checker_and_attempts_work_as_written():
    manual = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text(encoding="utf-8")
    names = {}
    for example in re.findall(
        r"```python\n(.*?)```", manual.split("## Writing a checker")[1], re.S
    ):
        exec(example, names)
    for *answers, words in names["WRONG"]["balanced-multipliers"]:
        assert words in judge("balanced-multipliers", *answers).message
    for answers in names["RIGHT"]["balanced-multipliers"]:
        assert judge("balanced-multipliers", *answers)


def test_a_message_opens_with_a_capital_unless_it_opens_with_a_symbol():
    assert judge_with(as_number, "a", [1, 2], "the margin").message.startswith("The margin should")
    assert judge_with(as_number, "a", [1, 2], "theta").message.startswith("theta should")


def test_handing_in_warns_only_of_mathematics_that_cannot_be_read(capsys):
    hand_in("readable", "p* = 3", "1 9 25", "θ(α) = 3alpha - alpha^2", "it's concave", [1, "√2"])
    assert "Take care" not in capsys.readouterr().out
    hand_in("unreadable", [1, "2/sqrt(5"])
    assert "'2/sqrt(5' cannot be read" in capsys.readouterr().out
