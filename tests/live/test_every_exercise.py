"""Type a likely mistake, and then the solution, into every exercise of the built site."""

import ast
import runpy
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import coursecode.exercises
from coursecode.exercises.registry import find
from coursecode.inpage.fields import fields_of
from coursecode.site.exercises import missing_packages
from coursecode.worksheets.chapters import exercises_in, read_notebook

ROOT = Path(__file__).parents[2]
CHAPTERS = {
    path.stem: checked
    for path in sorted(ROOT.glob("book/*.ipynb"))
    if (checked := [e for e in exercises_in(read_notebook(path)) if e.starter])
}


def on_paper(value):
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return f"({', '.join(map(on_paper, value))})"
    return str(value)


def texts(fields, answers):
    """What to type in each field for these arguments of ``check``."""
    given = [answers[int(field.key.split(":")[0]) - 1] for field in fields]
    return [on_paper(a[f.entry] if f.entry else a) for f, a in zip(fields, given, strict=True)]


def solution_texts(fields, solution, monkeypatch):
    calls = []
    with monkeypatch.context() as patch:
        patch.setattr(coursecode.exercises, "check", lambda _, *answers: calls.append(answers))
        exec(solution, {})
    answers = list(calls[-1])
    # A formula is typed as the solution's function returns it, in the starter's variables.
    definitions = [
        node
        for node in ast.walk(ast.parse(solution))
        if isinstance(node, ast.Lambda | ast.FunctionDef)
    ]
    for field in fields:
        if field.variables:
            code = answers[int(field.key) - 1].__code__
            node = next(node for node in definitions if node.lineno == code.co_firstlineno)
            body = node.body if isinstance(node, ast.Lambda) else node.body[-1].value
            names = dict(zip(code.co_varnames, field.variables, strict=False))
            for name in ast.walk(body):
                if isinstance(name, ast.Name):
                    name.id = names.get(name.id, name.id)
            answers[int(field.key) - 1] = ast.unparse(body).replace("np.", "").replace("**", "^")
    return texts(fields, answers)


def attempts_file(exercise):
    folder = find(exercise.id).function.__module__.split(".")[2]
    return ROOT / "tests" / "exercises" / "attempts" / f"{folder}.py"


@cache
def mistakes_in(file):
    return runpy.run_path(str(file))["WRONG"]


def names_in(node, context):
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def defined_by(statement):
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {name.asname or name.name for name in statement.names}
    return {statement.name} if hasattr(statement, "name") else names_in(statement, ast.Store)


def mistake_in_code(exercise):
    """The first listed mistake as a program: its check, after the definitions that it uses."""
    statements = ast.parse(attempts_file(exercise).read_text(encoding="utf-8")).body
    [wrong] = [s for s in statements if defined_by(s) >= {"WRONG"}]
    ids = [key.value for key in wrong.value.keys]
    listed = wrong.value.values[ids.index(exercise.id)]
    used, program = names_in(listed, ast.Load), []
    for statement in reversed(statements[: statements.index(wrong)]):
        if defined_by(statement) & used:
            used |= names_in(statement, ast.Load)
            program.insert(0, ast.unparse(statement))
    return "\n".join([*program, f"check({exercise.id!r}, *{ast.unparse(listed)}[0][:-1])"])


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_mistake_is_explained_and_the_solution_passes(turn_to, chapter, monkeypatch):
    page, faults, in_page = turn_to(chapter), [], 0
    assert page.locator("[data-exercise]").count() == len(CHAPTERS[chapter])
    for exercise in CHAPTERS[chapter]:
        shown = page.exercise(exercise.id)
        if missing := missing_packages(exercise.id):
            assert f"needs {missing[0]}" in shown.status.inner_text()
            assert shown.status.get_by_role("link", name="worksheet").count() == 1
            assert shown.root.get_by_role("button", name="Check").count() == 0
            continue
        code = [cell.source for cell in exercise.solution if cell.cell_type == "code"]
        solution, fields = "\n".join([exercise.starter, *code]), fields_of(exercise.starter)
        *mistake, words = mistakes_in(attempts_file(exercise))[exercise.id][0]
        if not fields:
            wrong, right = [mistake_in_code(exercise)], [solution]
        else:
            right = solution_texts(fields, solution, monkeypatch)
            if any(field.variables for field in fields):
                wrong, words = [f"2({text}) + 1" for text in right], ""
            else:
                wrong = texts(fields, mistake)
        for typed, heading, reason in [(wrong, "✗ Failed", words), (right, "✓ Passed", "")]:
            verdict = shown.answer(*typed)
            if not verdict.startswith(heading) or reason not in verdict:
                faults.append((exercise.id, typed, verdict))
        in_page += 1
    assert faults == []
    progress = page.locator(".bd-docs-nav a.current .coursecode-progress")
    assert progress.inner_text() == f"{in_page}/{in_page}"
