"""What an action sends back: JSON with HTML for the page to put in place, or a file."""

from typing import Any, NamedTuple

import msgspec

from coincide.api import COMMANDS
from coincide.errors import Place, Refusal, printable
from coincide.options.base import declared
from coincide.web.controls import controls
from coincide.web.submission import Submission
from coincide.web.templating import fill
from coincide.web.wording import caption, in_page_words, mentions


class Reply(NamedTuple):
    """A response, in a form that can pass between processes."""

    content: bytes
    status_code: int = 200
    media_type: str = "application/json"


def answered(**parts: Any) -> Reply:
    """A reply in JSON."""
    return Reply(msgspec.json.encode(parts))


def refused(refusal: Refusal, submission: Submission | None = None, status: int = 422) -> Reply:
    """The reply to a request that cannot be met."""
    return answered(problem=problem(refusal, submission))._replace(status_code=status)


def problem(refusal: Refusal, submission: Submission | None = None) -> dict[str, Any]:
    """A refusal in the page's words, with a control for each remedy that it names, and the cells to mark."""
    submission = submission or Submission()
    entry = COMMANDS.get(submission.command)
    known, offered = (declared(entry.options), controls(entry, submission.options)) if entry else ({}, {})
    message, located = printable(str(refusal)), {printable(place.text): place for place in refusal.places}
    located = located if len(submission.files) < 2 else {}  # the table shows one file, or none

    blocks: list[str | list[tuple[str, Place | None]]] = []
    for line in message.splitlines():
        if not line.startswith("  - "):
            blocks.append(in_page_words(line, known))
            continue
        if not blocks or isinstance(blocks[-1], str):
            blocks.append([])
        blocks[-1] += [(in_page_words(line[4:], known), located.get(line[4:]))]  # type: ignore[operator]

    buttons, fields = {}, {}
    for option, value in mentions(message, known):
        if option.name not in offered:
            continue
        if option.kind.shape == "flag":
            on = bool(submission.options.get(option.name))
            buttons[option.name, "" if on else "on"] = f"Turn {'off' if on else 'on'} “{option.label}”"
        elif value is not None and value != submission.options.get(option.name):
            buttons[option.name, value] = f"{option.label}: {caption(option, value)}"
        elif value is None:
            fields[option.name] = offered[option.name]
    html = fill("problem", blocks=blocks, buttons=buttons, fields=list(fields.values()))
    return {"html": html, "places": [[place.row, place.column] for place in located.values()]}
