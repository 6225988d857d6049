"""The pages themselves. None holds anything that the user entered: the browser puts that back."""

from collections.abc import Mapping
from functools import cache

from coincide.api import COMMANDS
from coincide.reading.sessions.opening import SESSION_ENDINGS
from coincide.record import PLANNED
from coincide.web import wizard
from coincide.web.catalog import SHELVES, WORKSHEETS
from coincide.web.controls import READING_FOLDS, controls
from coincide.web.planning import plan_controls
from coincide.web.records import FORMS
from coincide.web.templating import fill


@cache
def start() -> str:
    """The guide, and every worksheet."""
    shelves = {shelf: {name: each for name, each in WORKSHEETS.items() if each.shelf == shelf} for shelf in SHELVES}
    return fill("start", questions=wizard.QUESTIONS, shelves=shelves)


def suggestion(answers: Mapping[str, str]) -> str:
    """The worksheet that the answers lead to, or nothing while some are open."""
    found = wizard.suggest(answers)
    return fill("suggestion", suggestion=found, sheet=WORKSHEETS[found.command]) if found else ""


@cache
def worksheet(command: str, *, example: bool) -> str:
    """A command's question, data and result, empty or filled in with its example."""
    sheet, entry = WORKSHEETS[command], COMMANDS[command]
    offered = controls(entry, sheet.example.options if example else {})
    text = sheet.example.text if example else ""
    plan = plan_controls(command) if command in PLANNED else None
    values = {"controls": offered.values(), "example": example, "text": text, "plan": plan, "forms": FORMS}
    values |= {"reading_folds": READING_FOLDS, "endings": SESSION_ENDINGS}
    return fill("worksheet", sheet=sheet, entry=entry, **values)


def record() -> str:
    """Where a saved record is opened."""
    return fill("record", forms=FORMS)


def not_found() -> str:
    """For any other address."""
    return fill("not-found")
