"""What an action sends back: JSON with HTML for the page to put in place, or a file."""

from typing import Any, NamedTuple

import msgspec
from xlsxwriter.utility import xl_col_to_name

from coincide.messages import MOST_LISTED, Place, Refusal, printable, spelled
from coincide.record.refusals import NotAsPlanned
from coincide.web.catalog import WORKSHEETS
from coincide.web.remedies import Offers
from coincide.web.submission import Submission
from coincide.web.templating import fill
from coincide.web.wording import option_labels

_FROZEN = "\nThe plan is frozen, so changing an option here starts an amendment."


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
    """A refusal in the page's words, with its buttons and the cells to mark. Its remedies hold only their changes."""
    submission = submission or Submission()
    entry, offers = submission.entry if submission.command in WORKSHEETS else None, Offers(submission)
    buttons, fields = (offers.buttons(refusal), offers.fields(refusal)) if entry else ([], [])
    message = printable(spelled(refusal.message, option_labels(entry).option))
    if isinstance(refusal, NotAsPlanned) and (buttons or fields):
        message += _FROZEN
    places = refusal.places if len(submission.files) < 2 else ()  # the table shows one file, or none
    cells = {_cell(place): place for place in places[:MOST_LISTED] if place.row or place.column}
    html = fill("problem", message=message, cells=cells, buttons=buttons, fields=fields)
    return {"html": html, "kind": refusal.kind, "places": [[place.row, place.column] for place in places]}


def _cell(place: Place) -> str:
    """As the table on the page names it."""
    row = [f"row {place.row}"] if place.row else []
    return ", ".join([*row, f"column {xl_col_to_name(place.column - 1)}"] if place.column else row)
