"""What the page shows for a form, as HTML. The build and the page's worker both ask here."""

from collections.abc import Iterator
from html import escape

from coursecode.duality.limits import attempt
from coursecode.formulas import FormulaError
from coursecode.formulas.final_answer import final_answer
from coursecode.homework.forms import FORMS, LONGEST_TEXT, Box, Typed
from coursecode.homework.handlers import HANDLERS, Understood

__all__ = ["respond", "time_limits"]

#: The time for each action. Reading follows every pause in typing, so it must not hold others up.
SECONDS = {"read": 5, "check": 15, "solve": 15}

_VERDICTS = {
    True: ("passed", "✓ Right."),
    False: ("failed", "✗ Not yet."),
    None: ("undecided", "? Undecided."),
}
_ADVICE_FOR_PYTHON = " In Python, "  # opens the last sentence of a refusal, which the page omits
_SHOWN_AROUND = 40  # characters on each side of a fault


def time_limits() -> dict[str, int]:
    """The seconds for each action. The page asks this first, so loading SymPy is not counted."""
    return SECONDS


def respond(name: str, action: str, typed: Typed) -> dict[str, str]:
    r"""Read a form's question. With the action "check" or "solve", do that too.

    The reply may hold ``understood``, ``working`` and ``message`` as HTML, the message's
    ``status``, and the key of the box at ``fault``.

    >>> respond("kernel", "check", {"k": "max(x, z)", "holds": "no"})["status"]
    'passed'
    >>> respond("kernel", "read", {"k": "x + * z"})["fault"]
    'k'
    """
    reply: dict[str, str] = {}
    if not attempt(lambda: reply.update(_parts(name, action, typed)) or True, SECONDS[action]):
        message = f"This was not settled within {SECONDS[action]} seconds. Try a smaller question."
        reply |= {"status": "mishap", "message": message}
    return reply


def _parts(name: str, action: str, typed: Typed) -> Iterator[tuple[str, str]]:
    """The reply, part by part, so that what was understood outlasts a later fault."""
    form = FORMS[name]
    boxes = form.question
    try:
        handler = HANDLERS[name](**_filled(boxes, typed))
        yield "understood", _understood(handler.understood())
        if action == "solve":
            yield "working", handler.working()._repr_html_()
        elif action == "check":
            boxes = form.answer
            if not (answer := _filled(boxes, typed)):
                raise ValueError("Fill in at least one part of your answer.")
            typed = {key: final_answer(text) for key, text in answer.items()}
            feedback = handler.check(**typed)
            status, heading = _VERDICTS[feedback.ok]
            yield "status", status
            yield "message", f"<strong>{heading}</strong> {escape(feedback.message)}"
    except FormulaError as error:
        yield "status", "unread"
        yield from _pointed_at(error, boxes, typed).items()
    except (ValueError, TypeError) as error:
        yield "status", "unread"
        yield "message", escape(str(error).partition(_ADVICE_FOR_PYTHON)[0])


def _filled(boxes: tuple[Box, ...], typed: Typed) -> Typed:
    filled = {box.key: text for box in boxes if (text := typed.get(box.key, "").strip())}
    for text in filled.values():
        if len(text) > LONGEST_TEXT:
            message = f"A box may hold {LONGEST_TEXT:,} characters at most."
            raise FormulaError(message, LONGEST_TEXT, text)
    return filled


def _understood(groups: Understood) -> str:
    rows = (
        f"<dt>{name}</dt><dd>"
        + " ".join(rf'<span class="math">\({escape(m.tex)}\)</span>' for m in formulas)
        + "</dd>"
        for name, formulas in groups.items()
        if formulas
    )
    return f"<dl>{''.join(rows)}</dl>"


def _pointed_at(error: FormulaError, boxes: tuple[Box, ...], typed: Typed) -> dict[str, str]:
    """The message, over the text with a mark at the place. The formula may be part of a box."""
    formula = error.text.strip()
    holders = [box for box in boxes if formula and formula in typed.get(box.key, "")]
    text, place, reply = error.text, error.position, {"message": escape(error.message)}
    if holders:
        box = min(holders, key=lambda box: len(typed[box.key]))
        text = typed[box.key]
        place += text.index(formula) - error.text.index(formula)
        reply = {"fault": box.key, "message": f"<strong>{box.label}:</strong> {reply['message']}"}
    if formula:
        before, after = text[:place][-_SHOWN_AROUND:], text[place + 1 :][:_SHOWN_AROUND]
        mark = text[place : place + 1].replace("\n", " \n") or " "
        reply["message"] += (
            f"<samp>{escape(before)}<mark>{escape(mark)}</mark>{escape(after)}</samp>"
        )
    return reply
