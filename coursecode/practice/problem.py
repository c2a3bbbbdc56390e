"""A problem that has been drawn: its statement, its verdicts and its solution."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from coursecode.exercises import Status, Verdict
from coursecode.exercises.answers import has_blank
from coursecode.exercises.verdict import judge_with
from coursecode.practice.fields import AnswerField
from coursecode.practice.writing import parts
from coursecode.working import Maths, Working

__all__ = ["Draft", "PracticeProblem"]


class Draft(NamedTuple):
    """What a generator returns. Its texts are written as ``writing.parts`` reads them."""

    numbers: Mapping[str, Any]  # all that the statement gives, for tests to solve it from
    statement: str
    fields: Sequence[AnswerField]
    steps: Mapping[str, str]  # the text of each step of the solution, under its title


@dataclass(frozen=True, repr=False)
class PracticeProblem:
    """What :func:`draw_problem` returns. In a notebook it shows its statement, typeset.

    Attributes
    ----------
    kind, version, seed
        These three name the problem, in this release and in every later one.
    title
        The kind's title.
    """

    kind: str
    version: int
    seed: int
    title: str
    draft: Draft

    @property
    def statement(self) -> str:
        """The question, as Markdown with TeX between dollar signs."""
        return _markdown(self.draft.statement)

    @property
    def fields(self) -> tuple[AnswerField, ...]:
        """What is asked for, in order."""
        return tuple(self.draft.fields)

    def check_each(self, answers: Mapping[str, object]) -> dict[str, Verdict]:
        """A verdict for each field, by name. One that is missing or empty is not attempted."""
        return {field.name: _verdict(field, answers.get(field.name)) for field in self.fields}

    def check(self, /, *in_order: object, **answers: object) -> Verdict:
        """One verdict, which passes if every field does. It never gives an answer away.

        Give the answers by name, or in the order of the fields. An answer may be a Python value,
        or text as on paper, which is read and never run.
        """
        names = [field.name for field in self.fields]
        if len(in_order) > len(names) or answers.keys() & names[: len(in_order)]:
            raise TypeError(f"Give each answer once: {self._call()}.")
        answers |= zip(names, in_order, strict=False)
        verdicts = self.check_each(answers)
        if strangers := [name for name in answers if name not in verdicts]:
            raise TypeError(f"This problem asks for {', '.join(verdicts)}, not {strangers[0]}.")
        found = {verdict.status for verdict in verdicts.values()}
        worst_first = (Status.NOT_CHECKED, Status.FAILED, Status.NOT_ATTEMPTED, Status.PASSED)
        status = next(status for status in worst_first if status in found)
        lines = "".join(f"\n{verdict!r}" for verdict in verdicts.values())
        return Verdict(f"{self.kind} {self.seed}", status, "" if status is Status.PASSED else lines)

    def solution(self) -> Working:
        """The worked solution, in steps."""
        working = Working("Solution")
        for title, text in self.draft.steps.items():
            working.add(title, *parts(text))
        return working

    def solution_markdown(self) -> str:
        """The same steps as Markdown, for a notebook's text cell."""
        steps = enumerate(self.draft.steps.items(), start=1)
        return "\n\n".join(_markdown(f"**{n}. {title}.** {text}") for n, (title, text) in steps)

    def _call(self) -> str:
        return f"check({', '.join(f'{field.name}=...' for field in self.fields)})"

    def __repr__(self) -> str:
        text = "".join(
            part if isinstance(part, str) else f"\n\t{part.text}\n" if part.display else part.text
            for part in parts(self.draft.statement)
        )
        lines = [line.strip(" ").expandtabs(4) for line in text.split("\n") if line.strip()]
        return "\n".join([f"{self.title} (problem {self.seed})", *lines, f"Use .{self._call()}"])

    def _repr_markdown_(self) -> str:
        hints = "".join(f"\n- `{field.name}`: {field.hint}" for field in self.fields)
        heading = f"**{self.title} (problem {self.seed})**"
        return f"{heading}\n\n{self.statement}\n\nAnswer with `.{self._call()}`.\n{hints}"


def _markdown(text: str) -> str:
    def written(part: str | Maths) -> str:
        if isinstance(part, str):
            return part
        return f"\n\n$$\n{part.tex}\n$$\n\n" if part.display else f"${part.tex.strip()}$"

    paragraphs = "".join(map(written, parts(text))).split("\n\n")
    return "\n\n".join(filter(None, map(str.strip, paragraphs)))


def _verdict(field: AnswerField, value: object) -> Verdict:
    if value is None or has_blank(value):
        return Verdict(field.label, Status.NOT_ATTEMPTED)
    return judge_with(field.checker, field.label, value)
