"""What an action sends back: JSON with HTML for the page to put in place, or a file."""

from itertools import groupby
from typing import Any, NamedTuple

import msgspec

from coincide.api import COMMANDS
from coincide.messages import Refusal, printable
from coincide.options.base import declared
from coincide.web.controls import controls
from coincide.web.submission import Submission
from coincide.web.templating import fill
from coincide.web.wording import Mention, caption, in_page_words, mentions

_ITEM = "  - "  # starts a line of a list in a message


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
    known = declared(submission.entry.options) if submission.command in COMMANDS else {}
    message = printable(str(refusal))
    places = refusal.places if len(submission.files) < 2 else ()  # the table shows one file, or none
    located = {f"{_ITEM}{printable(place.text)}": place for place in places}
    blocks = [
        (is_list, [(in_page_words(line.removeprefix(_ITEM), known), located.get(line)) for line in lines])
        for is_list, lines in groupby(message.splitlines(), lambda line: line.startswith(_ITEM))
    ]
    html = fill("problem", blocks=blocks, **_remedies(list(mentions(message, known)), submission))
    return {"html": html, "places": [[place.row, place.column] for place in places]}


def _remedies(named: list[Mention], submission: Submission) -> dict[str, Any]:
    """A button for each option and value that would change something, and a field where the value is the user's."""
    offered = controls(submission.entry, submission.options) if named else {}
    buttons, fields = {}, {}
    for option, value in (each for each in named if each.option.name in offered):
        now = submission.options.get(option.name)
        proposed = submission.sheet_names() if option.name == "sheet" else [value] if value else []
        if option.kind.shape == "flag":
            buttons[option.name, "" if now else "on"] = f"Turn {'off' if now else 'on'} “{option.label}”"
        elif not proposed:
            fields[option.name] = offered[option.name]
        buttons |= {(option.name, each): f"{option.label}: {caption(option, each)}" for each in proposed if each != now}
    return {"buttons": buttons, "fields": list(fields.values())}
